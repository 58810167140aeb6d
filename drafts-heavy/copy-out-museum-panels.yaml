format: 1
tier: easy
category: research and knowledge
task: >-
  I photographed a wall panel and a case label at the museum, as panel.jpg and label.jpg. Read both with the
  neural OCR, and put the panel's text and then the label's in visit.txt.
inputs:
  panel.jpg: {kind: scan, size: 4, small_size: 1, topics: [history], text: The hoard was found in 1911.}
  label.jpg: {kind: scan, text: "Silver brooch from Whitby\nLent by the county museum"}
steps:
  panel:
    server: rapidocr
    tool: ocr_by_path
    purpose: Read the wall panel.
    arguments: {path: panel.jpg}
    intended_needs: []
  label:
    server: rapidocr
    tool: ocr_by_path
    purpose: Read the case label.
    arguments: {path: label.jpg}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the notes.
    arguments: {path: visit.txt, content: "${steps.panel.text}\n\n${steps.label.text}"}
    intended_needs: [panel, label]
checks:
  - {file: visit.txt, in_order: [hoard, '1911', brooch, Whitby]}
