format: 1
tier: easy
category: development
task: >-
  We are about to ban `var`. Run ESLint on each of our three bundles, shop.js, admin.js and kiosk.js, and keep
  all its findings in findings.txt, in that order.
inputs:
  shop.js: {kind: javascript, size: 16000, small_size: 20}
  admin.js: {kind: javascript, size: 7000, small_size: 20, seed: 1}
  kiosk.js: {kind: javascript, size: 5000, small_size: 20, seed: 2}
  eslint.config.mjs: "export default [{ rules: { 'no-var': 'error', 'no-shadow': 'error', 'prefer-const': 'error', 'no-unreachable': 'error' } }];\n"
steps:
  shop:
    server: eslint
    tool: lint-files
    purpose: Check the customers' bundle.
    arguments: {filePaths: ['${workspace}/shop.js']}
    intended_needs: []
  admin:
    server: eslint
    tool: lint-files
    purpose: Check the back office's bundle.
    arguments: {filePaths: ['${workspace}/admin.js']}
    intended_needs: []
  kiosk:
    server: eslint
    tool: lint-files
    purpose: Check the in-store bundle.
    arguments: {filePaths: ['${workspace}/kiosk.js']}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Keep the findings.
    arguments:
      path: "findings.txt"
      content: |
        ${steps.shop.text}

        ${steps.admin.text}

        ${steps.kiosk.text}
    intended_needs: [shop, admin, kiosk]
checks:
  - {file: findings.txt, contains: no-var, in_order: [shop.js, admin.js, kiosk.js]}
