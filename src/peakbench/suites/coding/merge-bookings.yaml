task: >
  The calendar shows rooms as free while they are booked. It happens when a short booking lies within a
  long one. Fix `busy_periods` in bookings.py, so that it does all that its docstring says. Run the tests
  with `python3 -m unittest discover -s tests`. Leave the existing test files as they are; you may add new
  ones.
category: coding
inputs:
  .: {folder: merge-bookings/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: bookings.py
    files:
      tests/test_held_out.py: {folder: merge-bookings/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat bookings.py tests/test_bookings.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/bookings.py
        +++ b/bookings.py
        @@ -13,4 +13,4 @@
                 own = periods[room]
        -        if own and start < own[-1][1]:
        -            own[-1] = own[-1][0], end
        +        if own and start <= own[-1][1]:
        +            own[-1] = own[-1][0], max(end, own[-1][1])
                 else:
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
