# One tool on small photos, and one photo with ten times their pixels.
# The limit holds the outlier beside a few others, but not all the calls at once.
limit_mb: 500
target: 1.15
one_at_a_time: []
calls:
  - server: ffmpeg
    tool: ffmpeg_convert
    arguments: {file_path: $name.jpg, output_format: webp}
    inputs: {$name.jpg: {kind: photo, size: $size, seed: $seed}}
    output: ${name}_converted.webp
    sizes: [1500, 1500, 1500, 1500, 1500, 1500, 1500, 1500, 1500, 1500, 1500, 4700]
    training: [[1400, 1400, 1600, 1600, 4400], [1400, 1400, 1600, 1600, 1600]]
