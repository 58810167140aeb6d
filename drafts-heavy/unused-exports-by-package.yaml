format: 1
tier: easy
category: development
task: >-
  Run Knip on each of our packages, `shop`, `admin` and `kiosk`, and write in unused.md how many unused
  exports each has.
inputs:
  shop/cart: {kind: javascript, size: 20000, small_size: 20}
  shop/search: {kind: javascript, size: 20000, small_size: 20, seed: 1}
  admin: {kind: javascript, size: 20000, small_size: 20}
  kiosk: {kind: javascript, size: 10000, small_size: 20}
  shop/package.json: "{\"name\": \"shop\", \"type\": \"module\", \"knip\": {\"entry\": [\"**/*.js\"], \"includeEntryExports\": true}}\n"
  admin/package.json: "{\"name\": \"shop\", \"type\": \"module\", \"knip\": {\"entry\": [\"**/*.js\"], \"includeEntryExports\": true}}\n"
  kiosk/package.json: "{\"name\": \"shop\", \"type\": \"module\", \"knip\": {\"entry\": [\"**/*.js\"], \"includeEntryExports\": true}}\n"
steps:
  shop:
    server: knip
    tool: knip-run
    purpose: Find dead code in the customers' site.
    arguments: {cwd: '${workspace}/shop'}
    intended_needs: []
  admin:
    server: knip
    tool: knip-run
    purpose: Find dead code in the back office.
    arguments: {cwd: '${workspace}/admin'}
    intended_needs: []
  kiosk:
    server: knip
    tool: knip-run
    purpose: Find dead code in the in-store app.
    arguments: {cwd: '${workspace}/kiosk'}
    intended_needs: []
  note:
    server: files
    tool: write_file
    purpose: Write down the counts.
    arguments:
      path: "unused.md"
      content: |
        # Unused exports

        - shop: ${steps.shop.data.counters.exports}
        - admin: ${steps.admin.data.counters.exports}
        - kiosk: ${steps.kiosk.data.counters.exports}
    intended_needs: [shop, admin, kiosk]
checks:
  - {file: unused.md, near: [40000, 20000, 10000]}
