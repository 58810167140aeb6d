format: 1
tier: easy
category: content and design
task: >-
  We are moving the garden encyclopedia out of Word. Convert encyclopedia.docx to encyclopedia.md, which
  becomes our source, and build encyclopedia.epub from that source. Its supplement.docx is needed as
  supplement.html, and the old web glossary.html as glossary.md.
inputs:
  encyclopedia.docx: {kind: document, size: 2200, small_size: 8, title: Garden encyclopedia, topics: [farming], facts: [Quinces ripen in late October.]}
  supplement.docx: {kind: document, size: 1800, small_size: 8, seed: 1, title: Supplement, topics: [farming], facts: [Medlars must be bletted.]}
  glossary.html: {kind: document, size: 1800, small_size: 8, seed: 2, title: Glossary, topics: [farming], facts: [A scion is a grafted shoot.]}
steps:
  source:
    server: pandoc
    tool: convert-contents
    purpose: Make the Markdown source.
    arguments: {input_file: encyclopedia.docx, input_format: docx, output_format: markdown, output_file: encyclopedia.md}
    intended_needs: []
  supplement:
    server: pandoc
    tool: convert-contents
    purpose: Make the supplement's web page.
    arguments: {input_file: supplement.docx, input_format: docx, output_format: html, output_file: supplement.html}
    intended_needs: []
  glossary:
    server: pandoc
    tool: convert-contents
    purpose: Bring the glossary into Markdown.
    arguments: {input_file: glossary.html, input_format: html, output_format: markdown, output_file: glossary.md}
    intended_needs: []
  ebook:
    server: pandoc
    tool: convert-contents
    purpose: Build the e-book.
    arguments: {input_file: encyclopedia.md, output_format: epub, output_file: encyclopedia.epub}
    intended_needs: [source]
checks:
  - {file: encyclopedia.epub, contains: Quinces ripen in late October}
  - {file: supplement.html, contains: Medlars must be bletted}
  - {file: glossary.md, contains: A scion is a grafted shoot}
