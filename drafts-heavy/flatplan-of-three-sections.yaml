format: 1
tier: easy
category: content and design
task: >-
  The magazine's three sections have come back from layout as features.pdf, travel.pdf and food.pdf. Render
  every page at 150 dpi into pages/, and lay all the pages out seven across as flatplan.jpg for the wall.
inputs:
  features.pdf: {kind: book, size: 15, small_size: 1, title: Features}
  travel.pdf: {kind: book, size: 7, small_size: 1, title: Travel, topics: [travel]}
  food.pdf: {kind: book, size: 6, small_size: 1, title: Food, topics: [cooking]}
steps:
  features:
    server: pdf_tools
    tool: tool_render_pages
    purpose: Picture the features' pages.
    arguments: {path: features.pdf, pages: 1-, dpi: 150, out_dir: pages}
    intended_needs: []
  travel:
    server: pdf_tools
    tool: tool_render_pages
    purpose: Picture the travel pages.
    arguments: {path: travel.pdf, pages: 1-, dpi: 150, out_dir: pages}
    intended_needs: []
  food:
    server: pdf_tools
    tool: tool_render_pages
    purpose: Picture the food pages.
    arguments: {path: food.pdf, pages: 1-, dpi: 150, out_dir: pages}
    intended_needs: []
  plan:
    server: images
    tool: make_contact_sheet
    purpose: Lay out the overview.
    arguments: {images: [pages], columns: 7, output: flatplan.jpg}
    intended_needs: [features, travel, food]
checks:
  - {file: pages/*.png, count: 28, min_width: 1200}
  - {file: flatplan.jpg, image: height, equals: 1600}
