format: 1
tier: medium
category: research and knowledge
task: >-
  Keep two pages of the old lab notebook in my Qdrant memory. They are scanned at
  http://127.0.0.1:8750/files/scans/method.png and http://127.0.0.1:8750/files/scans/result.png. Store their
  text as one memory, method first. Also give protocol.png a text layer, as protocol.pdf, and note that
  file's SHA-256 in protocol.sha256.
inputs:
  scans/method.png: {kind: scan, size: 11, small_size: 1, topics: [health], text: The samples were frozen overnight.}
  scans/result.png: {kind: scan, size: 7, small_size: 1, seed: 1, topics: [health], text: Nine of twelve cultures survived.}
  protocol.png: {kind: scan, size: 4, small_size: 1, seed: 2, topics: [health], text: Wear gloves at the bench.}
steps:
  method:
    server: tesseract
    tool: perform_ocr
    purpose: Read the page on the method.
    arguments: {input_data: "http://127.0.0.1:8750/files/scans/method.png"}
    intended_needs: []
  result:
    server: tesseract
    tool: perform_ocr
    purpose: Read the page on the result.
    arguments: {input_data: "http://127.0.0.1:8750/files/scans/result.png"}
    intended_needs: []
  protocol:
    server: ocr
    tool: make_searchable_pdf
    purpose: Make the protocol searchable.
    arguments: {image: protocol.png, output: protocol.pdf}
    intended_needs: []
  remember:
    server: qdrant
    tool: qdrant-store
    purpose: Store the notebook's text.
    arguments: {information: "${steps.method.text}\n\n${steps.result.text}"}
    intended_needs: [method, result]
  sum:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the protocol.
    arguments: {paths: [protocol.pdf], output: protocol.sha256}
    intended_needs: [protocol]
checks:
  - {file: qdrant/collection/notes/storage.sqlite, sql: "select count(*) from points where instr(point, cast('frozen overnight' as blob)) and instr(point, cast('cultures survived' as blob))", equals: 1}
  - {file: protocol.pdf, contains: gloves}
  - {file: protocol.sha256, matches: '[0-9a-f]{64}  protocol.pdf'}
