# Three independent heavy calls on third-party servers, as an agent would fire them in one turn.
# The limit is the one at which two of these calls at once were first seen to be killed.
limit_mb: 410
target: 1.15
one_at_a_time: [pandoc]
calls:
  - server: duckdb
    tool: execute_query
    arguments:
      sql: SELECT count(*) FROM (SELECT DISTINCT hash(i), hash(i + 1) FROM range($size) AS numbers(i))
    sizes: [4000000]
    training: [[3600000], [4400000]]
  - server: ffmpeg
    tool: ffmpeg_convert
    arguments: {file_path: $name.mp4, output_format: mov, scale: "1280:720"}
    inputs: {$name.mp4: {kind: video, size: $size, seed: $seed}}
    output: ${name}_converted.mov
    sizes: [1]
    training: [[2], [1]]
  - server: pandoc
    tool: convert-contents
    arguments: {input_file: $name.md, output_format: docx, output_file: $name.docx}
    inputs: {$name.md: {kind: document, size: $size, seed: $seed}}
    output: $name.docx
    sizes: [600]
    training: [[700], [500]]
