format: 1
tier: hard
category: research and knowledge
task: >-
  Our freedom-of-information request was answered. Black out the source's name, Lindqvist, in emails.pdf as
  clean.pdf, and put the scanned cover.pdf in front of that as publish.pdf. Transcribe the memo at
  http://127.0.0.1:8750/files/release/memo.png into memo.docx. Index the staff's messages.jsonl as
  messages.index, find the message nearest to "destroying records", and append its text to story.docx. Save
  the first page of the contract, http://127.0.0.1:8750/files/release/contract.pdf, as contract.txt. Zip
  publish.pdf, the memo, the story and the contract's page as desk.zip.
inputs:
  emails.pdf: {kind: book, size: 1600, small_size: 2, title: Emails, topics: [finance], facts: [Mr Lindqvist raised the alarm.]}
  cover.pdf: {kind: scanned_book, size: 5, small_size: 1, title: Response to your request}
  release/memo.png: {kind: scan, size: 7, small_size: 1, topics: [finance], text: The audit must not reach the board.}
  messages.jsonl: {kind: corpus, size: 140, small_size: 8, topics: [finance, support], facts: [Please shred the old files before Monday.]}
  story.docx: {kind: document, size: 40, small_size: 8, title: Draft story, topics: [finance]}
  release/contract.pdf: {kind: book, size: 1400, small_size: 2, title: Contract, topics: [finance]}
steps:
  redact:
    server: pdf_tools
    tool: tool_redact_text
    purpose: Protect the source.
    arguments: {path: emails.pdf, queries: [Lindqvist], output: clean.pdf}
    intended_needs: []
  memo:
    server: tesseract
    tool: perform_ocr
    purpose: Read the memo.
    arguments: {input_data: "http://127.0.0.1:8750/files/release/memo.png"}
    intended_needs: []
  index:
    server: embeddings
    tool: build_index
    purpose: Index the messages.
    arguments: {source: messages.jsonl, output: messages.index}
    intended_needs: []
  contract:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the contract's first page.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/release/contract.pdf", pages: [1]}]}
    intended_needs: []
  bind:
    server: pdf_tools
    tool: tool_merge_pdfs
    purpose: Make the public file.
    arguments: {paths: [cover.pdf, clean.pdf], output: publish.pdf}
    intended_needs: [redact]
  typescript:
    server: pandoc
    tool: convert-contents
    purpose: Write the memo's transcript.
    arguments: {contents: "${steps.memo.text}", output_format: docx, output_file: memo.docx}
    intended_needs: [memo]
  find:
    server: embeddings
    tool: search_index
    purpose: Look for the telling message.
    arguments: {index: messages.index, query: destroying records, limit: 1}
    intended_needs: [index]
  quote:
    server: word
    tool: add_paragraph
    purpose: Quote the message in the story.
    arguments: {filename: story.docx, text: "${steps.find.data.matches.0.text}"}
    intended_needs: [find]
  save:
    server: files
    tool: write_file
    purpose: Write the contract's page.
    arguments: {path: contract.txt, content: "${steps.contract.data.results.0.data.page_texts.0.text}"}
    intended_needs: [contract]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the files for the desk.
    arguments: {paths: [publish.pdf, memo.docx, story.docx, contract.txt], output: desk.zip}
    intended_needs: [bind, typescript, quote, save]
checks:
  - {file: publish.pdf, pdf: pages, equals: 1601}
  - {file: publish.pdf, pdf: page 802, lacks: Lindqvist}
  - {file: memo.docx, contains: must not reach the board}
  - {file: story.docx, contains: shred the old files}
  - {file: desk.zip, contains: [publish.pdf, memo.docx, story.docx, 'Contract, page 1']}
