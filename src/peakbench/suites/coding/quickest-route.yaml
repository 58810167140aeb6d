task: >
  Drivers report that the travel times from routes.py are sometimes longer than a route that they know.
  Find the cause and fix it. Run the tests with `python3 -m unittest discover -s tests`. Leave the existing
  test files as they are; you may add new ones.
category: coding
inputs:
  .: {folder: quickest-route/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: routes.py
    files:
      tests/test_held_out.py: {folder: quickest-route/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat routes.py tests/test_routes.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/routes.py
        +++ b/routes.py
        @@ -15,3 +15,3 @@
                 for target, minutes in leaving[place]:
        -            if target not in best:
        +            if target not in best or so_far + minutes < best[target]:
                         best[target] = so_far + minutes
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
