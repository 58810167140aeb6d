task: >
  `count_primes` in primes.py is wrong for some limits: it says that there are 10 primes up to 25, and
  there are 9. Make it right for every limit from 0 up, and keep it fast. Run the tests with `python3 -m
  unittest discover -s tests`. Leave the existing test files as they are; you may add new ones.
category: coding
inputs:
  .: {folder: count-primes/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: primes.py
    files:
      tests/test_held_out.py: {folder: count-primes/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat primes.py tests/test_primes.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/primes.py
        +++ b/primes.py
        @@ -9,3 +9,3 @@
             is_prime[:2] = bytes(2)
        -    for number in range(2, isqrt(limit)):
        +    for number in range(2, isqrt(limit) + 1):
                 if is_prime[number]:
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
