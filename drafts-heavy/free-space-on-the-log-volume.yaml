format: 1
tier: medium
category: utility
task: >-
  The log volume is nearly full. Compress logs/old.log to old.log.bz2, and keep logs/new.log as new.parquet
  (time, level, method, path, status, took), with the SHA-256 of both results in archives.sha256. Write the
  ERROR lines of both logs to errors.csv, with the same columns. In space.md give the number of 503 answers in
  logs/old.log, and the bytes of old.log.bz2. Delete nothing yet.
inputs:
  logs/old.log: {kind: log, size: 1000000, small_size: 500}
  logs/new.log: {kind: log, size: 2000000, small_size: 500}
steps:
  old:
    server: archives
    tool: compress_file
    purpose: Compress the older log.
    arguments: {path: logs/old.log, output: old.log.bz2}
    intended_needs: []
  new:
    server: duckdb
    tool: execute_query
    purpose: Keep the newer log in a form that can be queried.
    arguments:
      sql: >-
        COPY (FROM read_csv('logs/new.log', delim = ' ', header = false, names = ['time', 'level', 'method',
        'path', 'status', 'took'], all_varchar = true) ORDER BY ALL) TO 'new.parquet' (COMPRESSION zstd)
    intended_needs: []
  errors:
    server: duckdb
    tool: execute_query
    purpose: Keep the failures at hand.
    arguments:
      sql: >-
        COPY (FROM read_csv('logs/*.log', delim = ' ', header = false, names = ['time', 'level', 'method',
        'path', 'status', 'took'], all_varchar = true) WHERE level = 'ERROR' ORDER BY ALL) TO 'errors.csv'
    intended_needs: []
  busy:
    server: ripgrep
    tool: count-matches
    purpose: Count the refusals under load.
    arguments: {pattern: ' 503 ', path: logs/old.log}
    intended_needs: []
  digest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the archives.
    arguments: {paths: [old.log.bz2, new.parquet], output: archives.sha256}
    intended_needs: [old, new]
  note:
    server: files
    tool: write_file
    purpose: Write the note.
    arguments:
      path: space.md
      content: |
        503 answers: ${steps.busy.text}

        Bytes of old.log.bz2: ${steps.old.data.bytes}
    intended_needs: [busy, old]
checks:
  - {file: old.log.bz2, min_bytes: 1000000}
  - {file: new.parquet, sql: select count(*) from data, equals: 2000000}
  - {file: errors.csv, sql: select count(*) from data where level = 'ERROR', at_least: 59000, at_most: 61000}
  - {file: archives.sha256, matches: '[0-9a-f]{64}', contains: [old.log.bz2, new.parquet]}
  - {file: space.md, near: 5000, within: 250}
