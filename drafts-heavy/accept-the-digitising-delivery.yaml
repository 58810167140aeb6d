format: 1
tier: hard
category: utility
task: >-
  The digitising firm has delivered to http://127.0.0.1:8750/files/delivery/. Download tape.wav, convert it to
  MP3, and put the download's SHA-256 in tape.sha256. Save the text of register.pdf as register.txt, and
  compress that to register.txt.xz. They also sent cards.csv and map.jpg by post. Keep the cards as
  cards.parquet, list the phone numbers on more than one card in doubles.csv (phone, cards), and pack
  cards.csv as cards.tar.gz. Make map-small.jpg, 2,000 pixels wide. In accepted.md give the first 1,500
  characters of their report.html, and the number of lines of register.txt that mention a ferryman.
inputs:
  delivery/tape.wav: {kind: sound, size: 700, small_size: 2, seed: 1}
  delivery/register.pdf:
    kind: book
    size: 1200
    small_size: 2
    seed: 4
    topics: [history]
    facts: [The ferryman was buried on Friday.]
  delivery/report.html:
    kind: document
    size: 3000
    small_size: 6
    seed: 1
    title: Delivery report
    topics: [support]
    facts: [Two reels were too brittle to play.]
  cards.csv:
    kind: table
    size: 700000
    small_size: 2000
    columns:
      id: id
      name: name
      email: email
      city: city
      phone: 5550000..5999999
      joined: 2019-01-01..2026-06-30
  map.jpg: {kind: photo, size: 8000, small_size: 200}
steps:
  tape:
    server: moviepy
    tool: download_video
    purpose: Download the recording.
    arguments: {url: 'http://127.0.0.1:8750/files/delivery/tape.wav', save_path: tape.wav, yt_dlp_options: ''}
    intended_needs: []
  listen:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Make a listening copy.
    arguments: {file_path: tape.wav, output_format: mp3}
    intended_needs: [tape]
  digest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the recording.
    arguments: {paths: [tape.wav], output: tape.sha256}
    intended_needs: [tape]
  register:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the register.
    arguments:
      sources: [{url: 'http://127.0.0.1:8750/files/delivery/register.pdf'}]
      include_full_text: true
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Save the register's text.
    arguments: {path: register.txt, content: '${steps.register.data.results.0.data.full_text}'}
    intended_needs: [register]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the text.
    arguments: {path: register.txt, output: register.txt.xz}
    intended_needs: [save]
  spot:
    server: ripgrep
    tool: count-matches
    purpose: Look for an entry that must be there.
    arguments: {pattern: ferryman, path: register.txt}
    intended_needs: [save]
  cards:
    server: duckdb
    tool: execute_query
    purpose: Convert the index cards.
    arguments: {sql: 'COPY (FROM ''cards.csv'' ORDER BY name, id) TO ''cards.parquet'''}
    intended_needs: []
  doubles:
    server: duckdb
    tool: execute_query
    purpose: Find cards that may have been typed twice.
    arguments:
      sql: >-
        COPY (SELECT phone, count(*) AS cards FROM 'cards.csv' GROUP BY 1 HAVING count(*) > 1 ORDER BY 1) TO
        'doubles.csv'
    intended_needs: []
  original:
    server: shell
    tool: shell_execute
    purpose: Keep the cards as delivered.
    arguments: {command: [tar, -czf, cards.tar.gz, cards.csv], directory: '${workspace}', timeout: 300}
    intended_needs: []
  map:
    server: images
    tool: resize_image
    purpose: Make a viewing copy of the map.
    arguments: {image: map.jpg, width: 2000, output: map-small.jpg}
    intended_needs: []
  report:
    server: fetch
    tool: fetch
    purpose: Read the firm's report.
    arguments: {url: 'http://127.0.0.1:8750/files/delivery/report.html', max_length: 1500}
    intended_needs: []
  accept:
    server: files
    tool: write_file
    purpose: Write the acceptance note.
    arguments:
      path: accepted.md
      content: |
        Lines with a ferryman: ${steps.spot.text}

        ${steps.report.text}
    intended_needs: [spot, report]
checks:
  - {file: tape*.mp3, media: duration, near: 700, within: 1}
  - {file: tape.sha256, matches: '[0-9a-f]{64}', contains: [tape.wav]}
  - {file: register.txt.xz, contains: [ferryman was buried]}
  - {file: cards.parquet, sql: select count(*) from data, equals: 700000}
  - {file: doubles.csv, sql: select min(cards) from data, equals: 2}
  - {file: cards.tar.gz, contains: [cards.csv, example.org]}
  - {file: map-small.jpg, image: width, equals: 2000}
  - {file: accepted.md, contains: report.html, near: 1, min_bytes: 1500}
