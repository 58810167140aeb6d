format: 1
tier: medium
category: research and knowledge
task: >-
  A 1962 dissertation is scanned at http://127.0.0.1:8750/files/library/dissertation.pdf. Read its first
  page and add that text to the end of sources.docx. Split my own scan of its appendix, appendix.pdf, into
  files of eight pages in parts/, and save the modern commentary.pdf as commentary.md.
inputs:
  library/dissertation.pdf: {kind: scanned_book, size: 110, small_size: 1, title: On tidal mills, topics: [history]}
  appendix.pdf: {kind: scanned_book, size: 120, small_size: 1, seed: 1}
  commentary.pdf: {kind: book, size: 32, small_size: 1, title: Commentary, topics: [history], facts: [The mill at Eling still turns.]}
  sources.docx: {kind: document, size: 2000, small_size: 8, title: Sources, topics: [history]}
steps:
  opening:
    server: tesseract
    tool: perform_pdf_ocr
    purpose: Read the opening page.
    arguments: {input_data: "http://127.0.0.1:8750/files/library/dissertation.pdf", pages: 1}
    intended_needs: []
  split:
    server: pdf_tools
    tool: tool_split_pdf
    purpose: Divide the appendix.
    arguments: {path: appendix.pdf, every_n: 8, out_dir: parts}
    intended_needs: []
  commentary:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the commentary.
    arguments: {uri: "file://${workspace}/commentary.pdf"}
    intended_needs: []
  quote:
    server: word
    tool: add_paragraph
    purpose: Add the quotation to the sources.
    arguments: {filename: sources.docx, text: "${steps.opening.text}"}
    intended_needs: [opening]
  save:
    server: files
    tool: write_file
    purpose: Write the commentary's text.
    arguments: {path: commentary.md, content: "${steps.commentary.text}"}
    intended_needs: [commentary]
checks:
  - {file: sources.docx, contains: On tidal mills}
  - {file: parts/*.pdf, count: 3, pdf: pages, equals: 8}
  - {file: commentary.md, contains: Eling still turns}
