limit_mb: 500
target: 0.75
one_at_a_time: [images, pandoc]
calls:
  - server: images
    tool: apply_filter
    arguments: {image: $name.jpg, output: $name-out.jpg, effect: sharpen}
    inputs: {$name.jpg: {kind: photo, size: $size, seed: $seed}}
    output: $name-out.jpg
    sizes: [1200, 2000, 3000, 6000]
    training: [[1000], [1400]]
  - server: pandoc
    tool: convert-contents
    arguments: {input_file: $name.md, output_format: docx, output_file: $name.docx}
    inputs: {$name.md: {kind: document, size: $size, seed: $seed}}
    output: $name.docx
    sizes: [10, 40, 150, 600, 1500]
    training: [[700], [500]]
  - server: images
    tool: extract_palette
    arguments: {image: $name.jpg}
    inputs: {$name.jpg: {kind: photo, size: $size, seed: $seed}}
    sizes: [2000, 5000]
    training: [[1000], [1400]]
