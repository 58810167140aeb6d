format: 1
tier: easy
category: research and knowledge
task: >-
  minutes.pdf is a scan with no text in it. Give it a text layer as searchable.pdf, find where the word
  "bandstand" occurs, and write "Page " and the page's number to where.txt.
inputs:
  minutes.pdf: {kind: scanned_book, size: 18, small_size: 1, title: Council minutes, topics: [history], facts: [The council voted to sell the bandstand today.]}
steps:
  layer:
    server: pdf_tools
    tool: tool_ocr_pdf
    purpose: Make the scan searchable.
    arguments: {path: minutes.pdf, output: searchable.pdf}
    intended_needs: []
  find:
    server: pdf_tools
    tool: tool_locate_text
    purpose: Look for the word.
    arguments: {path: searchable.pdf, query: bandstand}
    intended_needs: [layer]
  note:
    server: files
    tool: write_file
    purpose: Record the page.
    arguments: {path: where.txt, content: "Page ${steps.find.data.matches.0.page}"}
    intended_needs: [find]
checks:
  - {file: searchable.pdf, contains: bandstand}
  - {file: where.txt, equals: Page 2}
