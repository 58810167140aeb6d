format: 1
tier: easy
category: content and design
task: >-
  valley.jpg is a 54-megapixel frame for the print shop. Sharpen it as sharp.jpg, and stretch the contrast
  of that copy into the lossless master.png. From the untouched frame I also want a sepia proof, sepia.jpg,
  and a blurred backdrop, backdrop.jpg, both at full size.
inputs:
  valley.jpg: {kind: photo, size: 9000, small_size: 300}
steps:
  sharpen:
    server: images
    tool: apply_filter
    purpose: Bring out the detail.
    arguments: {image: valley.jpg, effect: sharpen, output: sharp.jpg}
    intended_needs: []
  tone:
    server: images
    tool: apply_filter
    purpose: Make the brown-toned proof.
    arguments: {image: valley.jpg, effect: sepia, output: sepia.jpg}
    intended_needs: []
  soften:
    server: images
    tool: apply_filter
    purpose: Make the backdrop.
    arguments: {image: valley.jpg, effect: blur, output: backdrop.jpg}
    intended_needs: []
  master:
    server: images
    tool: apply_filter
    purpose: Make the lossless print file.
    arguments: {image: sharp.jpg, effect: autocontrast, output: master.png}
    intended_needs: [sharpen]
checks:
  - {file: master.png, image: width, equals: 9000}
  - {file: sepia.jpg, image: likeness valley.jpg, at_least: 0.9}
  - {file: backdrop.jpg, image: likeness valley.jpg, at_least: 0.9}
