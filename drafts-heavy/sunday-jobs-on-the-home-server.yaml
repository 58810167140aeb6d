format: 1
tier: hard
category: utility
task: >-
  Do the home server's Sunday jobs. Copy data.db compactly to snapshot.db, compress that to snapshot.db.gz,
  and put the result's SHA-256 in snapshot.sha256. Keep site.log as site.parquet (time, level, method, path,
  status, took). Make a copy of panorama.jpg that is 1,600 pixels wide, as preview.jpg. Convert voicemail.wav
  to MP3. Pack the repository `notes` as notes.tar.gz. In sunday.md give the number of faulty readings in
  data.db, the number of ERROR lines in site.log, and the last 3 commits of `notes`.
inputs:
  data.db:
    kind: table
    size: 1500000
    small_size: 2000
    columns:
      reading: id
      meter: 1..60000
      day: 2026-01-01..2026-06-30
      litres: 0..900
      state: [ok, ok, ok, ok, ok, ok, ok, ok, ok, fault]
    table: readings
  site.log: {kind: log, size: 1000000, small_size: 500}
  panorama.jpg: {kind: photo, size: 8000, small_size: 200}
  voicemail.wav: {kind: sound, size: 700, small_size: 2, seed: 1}
  notes: {kind: repository, size: 200, small_size: 10}
steps:
  snapshot:
    server: sqlite
    tool: write_query
    purpose: Take a consistent copy of the database.
    arguments: {query: VACUUM INTO 'snapshot.db'}
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the copy.
    arguments: {path: snapshot.db, output: snapshot.db.gz}
    intended_needs: [snapshot]
  digest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the backup.
    arguments: {paths: [snapshot.db.gz], output: snapshot.sha256}
    intended_needs: [shrink]
  faults:
    server: sqlite
    tool: read_query
    purpose: Count the faulty readings.
    arguments: {query: SELECT count(*) AS faults FROM readings WHERE state = 'fault'}
    intended_needs: []
  log:
    server: duckdb
    tool: execute_query
    purpose: Archive the week's log.
    arguments:
      sql: >-
        COPY (FROM read_csv('site.log', delim = ' ', header = false, names = ['time', 'level', 'method',
        'path', 'status', 'took'], all_varchar = true) ORDER BY ALL) TO 'site.parquet'
    intended_needs: []
  errors:
    server: ripgrep
    tool: count-matches
    purpose: Count the failed requests.
    arguments: {pattern: ERROR, path: site.log}
    intended_needs: []
  preview:
    server: images
    tool: resize_image
    purpose: Make the gallery's preview.
    arguments: {image: panorama.jpg, width: 1600, output: preview.jpg}
    intended_needs: []
  voicemail:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Shrink the messages.
    arguments: {file_path: voicemail.wav, output_format: mp3}
    intended_needs: []
  history:
    server: git
    tool: git_log
    purpose: See what changed in the notes.
    arguments: {repo_path: notes, max_count: 3}
    intended_needs: []
  notes:
    server: shell
    tool: shell_execute
    purpose: Back up the notes.
    arguments: {command: [tar, -czf, notes.tar.gz, notes], directory: '${workspace}', timeout: 300}
    intended_needs: []
  report:
    server: files
    tool: write_file
    purpose: Write the week's report.
    arguments:
      path: sunday.md
      content: |
        Faulty readings: ${steps.faults.text}

        ERROR lines: ${steps.errors.text}

        ${steps.history.text}
    intended_needs: [faults, errors, history]
checks:
  - {file: snapshot.db, sql: select count(*) from readings, equals: 1500000}
  - {file: snapshot.sha256, matches: '[0-9a-f]{64}', contains: [snapshot.db.gz]}
  - {file: site.parquet, sql: select count(*) from data, equals: 1000000}
  - {file: preview.jpg, image: likeness panorama.jpg, at_least: 0.95}
  - {file: preview.jpg, image: width, equals: 1600}
  - {file: voicemail*.mp3, media: duration, near: 700, within: 1}
  - {file: notes.tar.gz, min_bytes: 5000}
  - {file: sunday.md, contains: _200 to, near: [150000, 20000], within: 1000}
