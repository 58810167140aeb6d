format: 1
tier: medium
category: research and knowledge
task: >-
  Write one note in my vault, seminar/comets.md, from this week's three readings, under the headings Paper,
  Lecture and Catalogue: all of paper.pdf, the scanned lecture sheet at
  http://127.0.0.1:8750/files/course/sheet.png, and the first two pages of the catalogue at
  http://127.0.0.1:8750/files/course/catalogue.pdf. Also turn the course reader, reader.md, into
  reader.epub.
inputs:
  paper.pdf: {kind: book, size: 50, small_size: 1, title: Comet tails, topics: [astronomy], facts: [The tail points away from the Sun.]}
  course/sheet.png: {kind: scan, size: 7, small_size: 1, topics: [astronomy], text: Halley returns in 2061.}
  course/catalogue.pdf: {kind: book, size: 1400, small_size: 2, title: Catalogue of comets, topics: [astronomy]}
  reader.md: {kind: document, size: 1200, small_size: 8, title: Course reader, topics: [astronomy], facts: [The Oort cloud has never been seen.]}
steps:
  paper:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the paper.
    arguments: {uri: "file://${workspace}/paper.pdf"}
    intended_needs: []
  sheet:
    server: tesseract
    tool: perform_ocr
    purpose: Read the lecture sheet.
    arguments: {input_data: "http://127.0.0.1:8750/files/course/sheet.png"}
    intended_needs: []
  catalogue:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the catalogue's opening.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/course/catalogue.pdf", pages: 1-2}]}
    intended_needs: []
  reader:
    server: pandoc
    tool: convert-contents
    purpose: Make the e-book.
    arguments: {input_file: reader.md, output_format: epub, output_file: reader.epub}
    intended_needs: []
  note:
    server: vault
    tool: write
    purpose: File the seminar note.
    arguments: {path: seminar/comets.md, content: "# Paper\n\n${steps.paper.text}\n\n# Lecture\n\n${steps.sheet.text}\n\n# Catalogue\n\n${steps.catalogue.data.results.0.data.page_texts.0.text}\n\n${steps.catalogue.data.results.0.data.page_texts.1.text}"}
    intended_needs: [paper, sheet, catalogue]
checks:
  - {file: seminar/comets.md, in_order: [away from the Sun, Halley returns, 'Catalogue of comets, page 2']}
  - {file: reader.epub, contains: Oort cloud}
