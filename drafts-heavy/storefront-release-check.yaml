format: 1
tier: medium
category: development
task: >-
  Check last night's release. In release.md, give how many pictures on http://127.0.0.1:8750/files/shop.html
  lack alt text once Puppeteer has rendered it, how many lines of access.log have status 500, how many
  different paths that log holds, and the first 800 characters of http://127.0.0.1:8750/files/changes.html.
inputs:
  shop.html: {kind: storefront, size: 2000, small_size: 5}
  changes.html: {kind: document, size: 5000, small_size: 10, title: Release notes, topics: [software]}
  access.log: {kind: log, size: 1000000, small_size: 500}
steps:
  open:
    server: puppeteer
    tool: puppeteer_navigate
    purpose: Render the shop.
    arguments: {url: http://127.0.0.1:8750/files/shop.html}
    intended_needs: []
  pictures:
    server: puppeteer
    tool: puppeteer_evaluate
    purpose: Count the undescribed pictures.
    arguments: {script: "document.querySelectorAll('img:not([alt])').length + ' pictures lack alt text'"}
    intended_needs: [open]
  errors:
    server: ripgrep
    tool: count-matches
    purpose: Count the failed requests.
    arguments: {pattern: \s500\s, path: access.log}
    intended_needs: []
  paths:
    server: runner
    tool: run-code
    purpose: Count the distinct endpoints.
    arguments:
      languageId: "javascript"
      code: |
        const text = require("fs").readFileSync("access.log", "utf8");
        const requests = text.trim().split("\n").map((line) => line.split(" "));
        console.log(new Set(requests.map((fields) => fields[3])).size + " paths");
    intended_needs: []
  notes:
    server: fetch
    tool: fetch
    purpose: Read what was shipped.
    arguments: {url: http://127.0.0.1:8750/files/changes.html, max_length: 800}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the morning report.
    arguments:
      path: "release.md"
      content: |
        ${steps.pictures.text}

        Status 500: ${steps.errors.text}

        ${steps.paths.text}

        ${steps.notes.text}
    intended_needs: [pictures, errors, paths, notes]
checks:
  - {file: release.md, contains: [20 pictures lack, changes.html]}
