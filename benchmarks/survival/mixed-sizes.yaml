# One tool whose memory follows its input, on photos of many sizes.
# The limit holds a large photo beside a small one, but not the two large ones together.
limit_mb: 500
target: 0.75
one_at_a_time: []
calls:
  - server: ffmpeg
    tool: ffmpeg_convert
    arguments: {file_path: $name.jpg, output_format: webp}
    inputs: {$name.jpg: {kind: photo, size: $size, seed: $seed}}
    output: ${name}_converted.webp
    sizes: [1200, 1500, 1500, 1800, 1800, 2100, 2100, 2400, 2400, 4300, 4500]
    training: [[1000, 1600, 2000, 2600, 4000], [1300, 1700, 2200, 3000, 4700]]
