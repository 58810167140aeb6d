format: 1
tier: easy
category: research and knowledge
task: >-
  The county archive shows three typed letters from an emigrant at
  http://127.0.0.1:8750/files/archive/march.png, and as june.png and october.png beside it. Transcribe them
  into letters.docx, each under its month as a heading.
inputs:
  archive/march.png: {kind: scan, size: 11, small_size: 1, topics: [travel], text: We landed at Halifax on Tuesday.}
  archive/june.png: {kind: scan, size: 7, small_size: 1, seed: 1, topics: [farming], text: The farm has forty acres.}
  archive/october.png: {kind: scan, size: 7, small_size: 1, seed: 2, topics: [history], text: Send the winter coats soon.}
steps:
  march:
    server: tesseract
    tool: perform_ocr
    purpose: Read the March letter.
    arguments: {input_data: "http://127.0.0.1:8750/files/archive/march.png"}
    intended_needs: []
  june:
    server: tesseract
    tool: perform_ocr
    purpose: Read the June letter.
    arguments: {input_data: "http://127.0.0.1:8750/files/archive/june.png"}
    intended_needs: []
  october:
    server: tesseract
    tool: perform_ocr
    purpose: Read the October letter.
    arguments: {input_data: "http://127.0.0.1:8750/files/archive/october.png"}
    intended_needs: []
  typescript:
    server: pandoc
    tool: convert-contents
    purpose: Write the Word file.
    arguments: {contents: "# March\n\n${steps.march.text}\n\n# June\n\n${steps.june.text}\n\n# October\n\n${steps.october.text}", output_format: docx, output_file: letters.docx}
    intended_needs: [march, june, october]
checks:
  - {file: letters.docx, in_order: [March, landed at Halifax, June, forty acres, October, winter coats]}
