format: 1
tier: easy
category: content and design
task: >-
  mural.jpg is the 96-megapixel design for our wall. Take the grain out with a bilateral filter 9 pixels
  wide and call the result smooth.jpg. The painters also need the original's Canny edges, at thresholds of
  20 and 60, as outline.jpg.
inputs:
  mural.jpg: {kind: photo, size: 12000, small_size: 300}
steps:
  denoise:
    server: opencv
    tool: apply_filter_tool
    purpose: Remove the grain.
    arguments: {image_path: mural.jpg, filter_type: bilateral, kernel_size: 9, sigma_color: 30, sigma_space: 5}
    intended_needs: []
  trace:
    server: opencv
    tool: detect_edges_tool
    purpose: Find the outlines.
    arguments: {image_path: mural.jpg, threshold1: 20, threshold2: 60}
    intended_needs: []
  name_smooth:
    server: files
    tool: move_file
    purpose: Name the clean picture.
    arguments: {source: "${steps.denoise.data.output_path}", destination: smooth.jpg}
    intended_needs: [denoise]
  name_outline:
    server: files
    tool: move_file
    purpose: Name the line drawing.
    arguments: {source: "${steps.trace.data.output_path}", destination: outline.jpg}
    intended_needs: [trace]
checks:
  - {file: smooth.jpg, image: likeness mural.jpg, at_least: 0.95}
  - {file: outline.jpg, image: brightness, at_most: 0.3}
