task: >
  A customer who has two invoices for the same amount and pays only one is shown as owing nothing. Each
  payment should settle one invoice of that customer and amount, the oldest first. Fix payments.py. Run the
  tests with `python3 -m unittest discover -s tests`. Leave the existing test files as they are; you may
  add new ones.
category: coding
inputs:
  .: {folder: match-payments/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: payments.py
    files:
      tests/test_held_out.py: {folder: match-payments/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat payments.py tests/test_payments.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/payments.py
        +++ b/payments.py
        @@ -5,3 +5,6 @@
             """Return the invoices that no payment settles, oldest first. Both lists may be in any order."""
        -    paid = {(payment["customer"], payment["cents"]) for payment in payments}
        +    paid = {}
        +    for payment in payments:
        +        key = payment["customer"], payment["cents"]
        +        paid[key] = paid.get(key, 0) + 1
             still_open = []
        @@ -9,3 +12,5 @@
                 key = invoice["customer"], invoice["cents"]
        -        if key not in paid:
        +        if paid.get(key):
        +            paid[key] -= 1
        +        else:
                     still_open.append(invoice)
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
