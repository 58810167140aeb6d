format: 1
tier: medium
category: content and design
task: >-
  handbook.md links to two pictures that do not exist yet. process.svg is a left-to-right flowchart of Mash,
  Boil, Ferment and Bottle, and cover.jpg is brewery.jpg sharpened. Make both, then build handbook.epub with
  them in it. The trade also wants recipes.docx as recipes.odt.
inputs:
  handbook.md: {kind: document, size: 2400, small_size: 8, title: Brewing handbook, topics: [cooking], facts: ["![Cover](cover.jpg)", "![Process](process.svg)"]}
  brewery.jpg: {kind: photo, size: 8000, small_size: 300}
  recipes.docx: {kind: document, size: 1500, small_size: 8, title: Recipes, topics: [cooking], facts: [The porter rests for six weeks.]}
steps:
  draw:
    server: mermaid
    tool: generate_mermaid_diagram
    purpose: Draw the flowchart.
    arguments: {mermaid: "flowchart LR\n Mash --> Boil --> Ferment --> Bottle", outputType: svg}
    intended_needs: []
  cover:
    server: images
    tool: apply_filter
    purpose: Prepare the cover picture.
    arguments: {image: brewery.jpg, effect: sharpen, output: cover.jpg}
    intended_needs: []
  recipes:
    server: pandoc
    tool: convert-contents
    purpose: Convert the recipes.
    arguments: {input_file: recipes.docx, input_format: docx, output_format: odt, output_file: recipes.odt}
    intended_needs: []
  figure:
    server: files
    tool: write_file
    purpose: Save the figure.
    arguments: {path: process.svg, content: "${steps.draw.text}"}
    intended_needs: [draw]
  bind:
    server: pandoc
    tool: convert-contents
    purpose: Build the e-book.
    arguments: {input_file: handbook.md, output_format: epub, output_file: handbook.epub}
    intended_needs: [figure, cover]
checks:
  - {file: process.svg, contains: [Mash, Ferment, Bottle]}
  - {file: handbook.epub, raw: true, contains: [Brewing handbook, .svg, .jpg]}
  - {file: cover.jpg, image: likeness brewery.jpg, at_least: 0.95}
  - {file: recipes.odt, contains: porter rests for six weeks}
