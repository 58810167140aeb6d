format: 1
tier: medium
category: development
task: >-
  We are scoping a rewrite. In scope.md, give the number of unused exports that Knip finds in `web`, the
  source of legacyDiscount from the symbol index of `web` (it is in legacy.js), and Vulture's list of unused
  code in `api`.
inputs:
  web/cart: {kind: javascript, size: 20000, small_size: 20}
  web/search: {kind: javascript, size: 10000, small_size: 20}
  web/package.json: "{\"name\": \"shop\", \"type\": \"module\", \"knip\": {\"entry\": [\"**/*.js\"], \"includeEntryExports\": true}}\n"
  web/legacy.js: |
    export function legacyDiscount(total) {
      return total * 0.85;
    }
  api: {kind: python, size: 10000, small_size: 20, seed: 1}
steps:
  project:
    server: codeindex
    tool: set_project_path
    purpose: Choose the front end for indexing.
    arguments: {path: '${workspace}/web'}
    intended_needs: []
  index:
    server: codeindex
    tool: build_deep_index
    purpose: Extract every symbol.
    arguments: {}
    intended_needs: [project]
  body:
    server: codeindex
    tool: get_symbol_body
    purpose: Get the old discount rule's source.
    arguments: {file_path: legacy.js, symbol_name: legacyDiscount}
    intended_needs: [index]
  exports:
    server: knip
    tool: knip-run
    purpose: Count the exports that nothing imports.
    arguments: {cwd: '${workspace}/web'}
    intended_needs: []
  python:
    server: pychecks
    tool: run_vulture_check
    purpose: List the service's unused functions.
    arguments: {target_directories: [api]}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the scoping note.
    arguments:
      path: "scope.md"
      content: |
        # Scope

        Unused exports: ${steps.exports.data.counters.exports}

        ${steps.body.data.code}

        ${steps.python.text}
    intended_needs: [body, exports, python]
checks:
  - {file: scope.md, contains: [total * 0.85, unused function, '30001']}
