format: 1
tier: hard
category: development
task: >-
  We may buy this company's code. Write diligence.md with: the tokens of `web` packed for a model, and what
  one reading costs at 3 dollars a million; its unused exports by Knip; Pylint's report on `billing`; how many
  TODO lines bundle.js has; and the last 5 commits of `shop`. Make a Word version, diligence.docx. Keep
  ESLint's findings for bundle.js apart in eslint.txt, and zip that with the Word file as dataroom.zip.
inputs:
  web: {kind: javascript, size: 20000, small_size: 20}
  web/package.json: "{\"name\": \"shop\", \"type\": \"module\", \"knip\": {\"entry\": [\"**/*.js\"], \"includeEntryExports\": true}}\n"
  billing: {kind: python, size: 1600, small_size: 20, seed: 1}
  bundle.js: {kind: javascript, size: 7000, small_size: 20, seed: 1}
  eslint.config.mjs: "export default [{ rules: { 'no-var': 'error', 'no-shadow': 'error', 'prefer-const': 'error', 'no-unreachable': 'error' } }];\n"
  shop: {kind: repository, size: 200, small_size: 30}
steps:
  pack:
    server: repomix
    tool: pack_codebase
    purpose: Measure the front end in tokens.
    arguments: {directory: '${workspace}/web'}
    intended_needs: []
  price:
    server: calculator
    tool: calculate
    purpose: Price one reading by a model.
    arguments: {expression: '${steps.pack.data.totalTokens} * 3 / 1000000'}
    intended_needs: [pack]
  unused:
    server: knip
    tool: knip-run
    purpose: Count the exports that nothing imports.
    arguments: {cwd: '${workspace}/web'}
    intended_needs: []
  python:
    server: pychecks
    tool: run_pylint_check
    purpose: Review the billing code.
    arguments: {target_directories: [billing]}
    intended_needs: []
  todo:
    server: ripgrep
    tool: count-matches
    purpose: Count the unfinished spots.
    arguments: {pattern: TODO, path: bundle.js}
    intended_needs: []
  history:
    server: git
    tool: git_log
    purpose: See what was done lately.
    arguments: {repo_path: shop, max_count: 5}
    intended_needs: []
  lint:
    server: eslint
    tool: lint-files
    purpose: Check the bundle against the style rules.
    arguments: {filePaths: ['${workspace}/bundle.js']}
    intended_needs: []
  findings:
    server: files
    tool: write_file
    purpose: Keep the style findings.
    arguments: {path: eslint.txt, content: '${steps.lint.text}'}
    intended_needs: [lint]
  report:
    server: files
    tool: write_file
    purpose: Write the assessment.
    arguments:
      path: "diligence.md"
      content: |
        # Due diligence

        - Tokens: ${steps.pack.data.totalTokens}
        - Dollars a reading: ${steps.price.text}
        - Unused exports: ${steps.unused.data.counters.exports}
        - TODO lines: ${steps.todo.text}

        ```
        ${steps.python.text}
        ```

        ```
        ${steps.history.text}
        ```
    intended_needs: [price, unused, python, todo, history]
  word:
    server: pandoc
    tool: convert-contents
    purpose: Make the lawyers' copy.
    arguments: {input_file: diligence.md, output_format: docx, output_file: diligence.docx}
    intended_needs: [report]
  bundle:
    server: archives
    tool: create_zip
    purpose: Bundle the papers for the data room.
    arguments: {paths: [diligence.docx, eslint.txt], output: dataroom.zip}
    intended_needs: [word, findings]
checks:
  - {file: diligence.docx, contains: [W0718, _200 to], near: 20000}
  - {file: dataroom.zip, contains: [diligence.docx, eslint.txt, no-var]}
