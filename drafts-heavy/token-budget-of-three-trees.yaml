format: 1
tier: easy
category: development
task: >-
  Which of our code fits in a model's context? Pack `web` with its function bodies compressed away, and `api`
  and `jobs` in full. Write each pack's number of tokens in budget.md.
inputs:
  web: {kind: javascript, size: 20000, small_size: 20}
  api: {kind: python, size: 20000, small_size: 20}
  jobs: {kind: python, size: 10000, small_size: 20, seed: 1}
steps:
  web:
    server: repomix
    tool: pack_codebase
    purpose: Pack the front end's signatures.
    arguments: {directory: '${workspace}/web', compress: true}
    intended_needs: []
  api:
    server: repomix
    tool: pack_codebase
    purpose: Pack the service.
    arguments: {directory: '${workspace}/api'}
    intended_needs: []
  jobs:
    server: repomix
    tool: pack_codebase
    purpose: Pack the batch code.
    arguments: {directory: '${workspace}/jobs'}
    intended_needs: []
  note:
    server: files
    tool: write_file
    purpose: Write down the three sizes.
    arguments:
      path: "budget.md"
      content: |
        # Tokens

        - web: ${steps.web.data.totalTokens}
        - api: ${steps.api.data.totalTokens}
        - jobs: ${steps.jobs.data.totalTokens}
    intended_needs: [web, api, jobs]
checks:
  - {file: budget.md, contains: [web, api, jobs]}
