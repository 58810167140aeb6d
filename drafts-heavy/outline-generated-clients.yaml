format: 1
tier: easy
category: development
task: >-
  Our generated API clients are too long to read. List the top-level symbols of client_v3.py and client_v2.py
  in outline.md, newest first. Also remove client_v1.py's unused imports with Ruff.
inputs:
  client_v3.py: {kind: python, size: 9000, small_size: 20}
  client_v2.py: {kind: python, size: 6000, small_size: 20, seed: 1}
  client_v1.py: |
    import json
    import os


    def load(text):
        return json.loads(text)
steps:
  new:
    server: pychecks
    tool: list_symbols
    purpose: List what the current client defines.
    arguments: {file: client_v3.py}
    intended_needs: []
  old:
    server: pychecks
    tool: list_symbols
    purpose: List what the previous client defines.
    arguments: {file: client_v2.py}
    intended_needs: []
  clean:
    server: pychecks
    tool: run_ruff_fix
    purpose: Drop the oldest client's needless imports.
    arguments: {select: [F401], target_directories: [client_v1.py]}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the overview.
    arguments:
      path: "outline.md"
      content: |
        ${steps.new.text}

        ${steps.old.text}
    intended_needs: [new, old]
checks:
  - {file: outline.md, in_order: [client_v3.py, _9000 (line, client_v2.py, _6000 (line]}
  - {file: client_v1.py, contains: import json, lacks: import os}
