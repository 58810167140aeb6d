format: 1
tier: medium
category: research and knowledge
task: >-
  Prepare the parish gazette for the history society's site. Join the scans 1951.pdf and 1952.pdf as
  gazette.pdf, optimise that for fast web view as web.pdf, and write the web copy's SHA-256 to web.sha256.
  Extract the page images of index.pdf into index/. Transcribe the editor's foreword,
  http://127.0.0.1:8750/files/archive/foreword.png, into foreword.txt.
inputs:
  1951.pdf: {kind: scanned_book, size: 120, small_size: 1, seed: 1}
  1952.pdf: {kind: scanned_book, size: 40, small_size: 1, seed: 2}
  index.pdf: {kind: scanned_book, size: 40, small_size: 1, seed: 3, title: Index}
  archive/foreword.png: {kind: scan, size: 7, small_size: 1, topics: [history], text: Our first issue cost twopence.}
steps:
  join:
    server: pdf_tools
    tool: tool_merge_pdfs
    purpose: Bind the two years.
    arguments: {paths: [1951.pdf, 1952.pdf], output: gazette.pdf}
    intended_needs: []
  plates:
    server: pdf_tools
    tool: tool_extract_images
    purpose: Save the index's page images.
    arguments: {path: index.pdf, out_dir: index}
    intended_needs: []
  foreword:
    server: tesseract
    tool: perform_ocr
    purpose: Read the foreword.
    arguments: {input_data: "http://127.0.0.1:8750/files/archive/foreword.png"}
    intended_needs: []
  web:
    server: pdf_tools
    tool: tool_linearize
    purpose: Make the web copy.
    arguments: {path: gazette.pdf, output: web.pdf}
    intended_needs: [join]
  sum:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the web copy.
    arguments: {paths: [web.pdf], output: web.sha256}
    intended_needs: [web]
  save:
    server: files
    tool: write_file
    purpose: Write the transcript.
    arguments: {path: foreword.txt, content: "${steps.foreword.text}"}
    intended_needs: [foreword]
checks:
  - {file: web.pdf, pdf: pages, equals: 32}
  - {file: web.sha256, matches: '[0-9a-f]{64}  web.pdf'}
  - {file: index/*.png, count: 8, min_width: 1200}
  - {file: foreword.txt, contains: twopence}
