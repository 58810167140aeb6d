format: 1
tier: easy
category: development
task: >-
  A screen reader stalls on http://127.0.0.1:8750/files/shop.html. For the bug report, save the page's
  accessibility tree from Chrome DevTools as tree.txt, with a gzipped copy tree.txt.gz, and compress the day's
  access.log to access.log.bz2.
inputs:
  shop.html: {kind: storefront, size: 2400, small_size: 5}
  access.log: {kind: log, size: 1000000, small_size: 500}
steps:
  open:
    server: devtools
    tool: new_page
    purpose: Load the shop in a tab.
    arguments: {url: http://127.0.0.1:8750/files/shop.html}
    intended_needs: []
  tree:
    server: devtools
    tool: take_snapshot
    purpose: Record what assistive software is given.
    arguments: {pageId: 2, filePath: '${workspace}/tree.txt'}
    intended_needs: [open]
  shrink:
    server: archives
    tool: compress_file
    purpose: Make the tree small enough to attach.
    arguments: {path: tree.txt, output: tree.txt.gz}
    intended_needs: [tree]
  log:
    server: archives
    tool: compress_file
    purpose: Shrink the day's requests.
    arguments: {path: access.log, output: access.log.bz2}
    intended_needs: []
checks:
  - {file: tree.txt, contains: [RootWebArea, button "Add"], min_bytes: 2000000}
  - {file: tree.txt.gz, min_bytes: 100000}
  - {file: access.log.bz2, min_bytes: 1000000}
