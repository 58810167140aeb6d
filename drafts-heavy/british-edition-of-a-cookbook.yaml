format: 1
tier: hard
category: content and design
task: >-
  Prepare the British edition of our cookbook. In cookbook.docx change "percent" to "per cent", then make
  cookbook.epub from it. Draw a top-down flowchart of Starter, Dough, Proof and Bake as bread.svg. Give
  kitchen.jpg a sepia tone as sepia.jpg and scale that to 1600 pixels wide as cover.jpg. Render sample.pdf
  at 150 dpi into sample/ and lay its pages out three across as preview.jpg. Zip the e-book, the flowchart,
  the cover and the preview as edition.zip, and write the zip's SHA-256 to edition.sha256.
inputs:
  cookbook.docx: {kind: document, size: 2700, small_size: 8, title: Cookbook, topics: [cooking], facts: [Use 70 percent water for the loaf.]}
  kitchen.jpg: {kind: photo, size: 12000, small_size: 300}
  sample.pdf: {kind: book, size: 6, small_size: 1, title: Food, topics: [cooking]}
steps:
  spell:
    server: word
    tool: search_and_replace
    purpose: Apply the British spelling.
    arguments: {filename: cookbook.docx, find_text: percent, replace_text: per cent}
    intended_needs: []
  draw:
    server: mermaid
    tool: generate_mermaid_diagram
    purpose: Draw the flowchart.
    arguments: {mermaid: "flowchart TD\n Starter --> Dough --> Proof --> Bake", outputType: svg}
    intended_needs: []
  tone:
    server: images
    tool: apply_filter
    purpose: Tone the photo.
    arguments: {image: kitchen.jpg, effect: sepia, output: sepia.jpg}
    intended_needs: []
  pages:
    server: pdf_tools
    tool: tool_render_pages
    purpose: Picture the sample pages.
    arguments: {path: sample.pdf, pages: 1-, dpi: 150, out_dir: sample}
    intended_needs: []
  ebook:
    server: pandoc
    tool: convert-contents
    purpose: Build the e-book.
    arguments: {input_file: cookbook.docx, input_format: docx, output_format: epub, output_file: cookbook.epub}
    intended_needs: [spell]
  figure:
    server: files
    tool: write_file
    purpose: Save the figure.
    arguments: {path: bread.svg, content: "${steps.draw.text}"}
    intended_needs: [draw]
  cover:
    server: images
    tool: resize_image
    purpose: Scale the cover.
    arguments: {image: sepia.jpg, width: 1600, output: cover.jpg}
    intended_needs: [tone]
  preview:
    server: images
    tool: make_contact_sheet
    purpose: Lay out the preview.
    arguments: {images: [sample], columns: 3, output: preview.jpg}
    intended_needs: [pages]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the edition.
    arguments: {paths: [cookbook.epub, bread.svg, cover.jpg, preview.jpg], output: edition.zip}
    intended_needs: [ebook, figure, cover, preview]
  sum:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the bundle.
    arguments: {paths: [edition.zip], output: edition.sha256}
    intended_needs: [pack]
checks:
  - {file: cookbook.epub, contains: 70 per cent water}
  - {file: bread.svg, contains: [Starter, Proof, Bake]}
  - {file: cover.jpg, image: likeness kitchen.jpg, at_least: 0.9}
  - {file: preview.jpg, image: height, equals: 800}
  - {file: edition.sha256, matches: '[0-9a-f]{64}  edition.zip'}
