task: >
  The analytics team sees too many visits: somebody who clicks steadily for two hours is counted several
  times. A visit should end only after more than 30 minutes without a click. Fix visits.py. Run the tests
  with `python3 -m unittest discover -s tests`. Leave the existing test files as they are; you may add new
  ones.
category: coding
inputs:
  .: {folder: split-visits/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: visits.py
    files:
      tests/test_held_out.py: {folder: split-visits/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat visits.py tests/test_visits.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/visits.py
        +++ b/visits.py
        @@ -12,3 +12,3 @@
                 own = by_user[click["user"]]
        -        if not own or click["at"] - own[-1][0]["at"] >= PAUSE_S:
        +        if not own or click["at"] - own[-1][-1]["at"] > PAUSE_S:
                     own.append([])
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
