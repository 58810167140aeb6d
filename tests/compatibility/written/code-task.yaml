format: 1
task: Round the total once.
inputs:
  .: {repository: ../shop, commit: HEAD~1}
  notes: {folder: notes}
setup: python3 -m venv .venv
checks:
  - run: .venv/bin/python -m unittest
    changes: src
    files:
      tests: {repository: ../shop, commit: HEAD, path: tests}
    output: {matches: ^OK$}
    timeout_s: 60
  - unchanged: [tests]
  - answer: {contains: rounded}
patch: rounding.patch
answer: It is rounded.
