format: 1
tier: medium
category: content and design
task: >-
  For the back wall of our trade stand, sharpen the 96-megapixel hills.jpg as wall.jpg. The counter gets a
  15-pixel median filter of stream.jpg, for a painted look, as counter.jpg. Render every page of leaflet.pdf
  at 200 dpi into screen/ for the display, and zip both prints for the printer as prints.zip.
inputs:
  hills.jpg: {kind: photo, size: 12000, small_size: 300}
  stream.jpg: {kind: photo, size: 5000, small_size: 300, seed: 1}
  leaflet.pdf: {kind: book, size: 4, small_size: 1, title: Leaflet, topics: [travel]}
steps:
  wall:
    server: images
    tool: apply_filter
    purpose: Make the wall's print.
    arguments: {image: hills.jpg, effect: sharpen, output: wall.jpg}
    intended_needs: []
  paint:
    server: opencv
    tool: apply_filter_tool
    purpose: Give the counter's photo its painted look.
    arguments: {image_path: stream.jpg, filter_type: median, kernel_size: 15}
    intended_needs: []
  screen:
    server: pdf_tools
    tool: tool_render_pages
    purpose: Picture the leaflet's pages.
    arguments: {path: leaflet.pdf, pages: 1-, dpi: 200, out_dir: screen}
    intended_needs: []
  name:
    server: files
    tool: move_file
    purpose: Name the counter's print.
    arguments: {source: "${steps.paint.data.output_path}", destination: counter.jpg}
    intended_needs: [paint]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the prints.
    arguments: {paths: [wall.jpg, counter.jpg], output: prints.zip}
    intended_needs: [wall, name]
checks:
  - {file: wall.jpg, min_width: 12000, min_height: 8000}
  - {file: counter.jpg, image: likeness stream.jpg, at_least: 0.9}
  - {file: screen/*.png, count: 4, min_width: 1600}
  - {file: prints.zip, contains: [wall.jpg, counter.jpg]}
