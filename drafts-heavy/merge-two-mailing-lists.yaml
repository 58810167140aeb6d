format: 1
tier: medium
category: utility
task: >-
  Merge shop.csv and club.csv into merged.csv, with one row for each phone number: the one that joined first,
  and on a tie the lowest id and email. Compress it to merged.csv.bz2, and put that file's SHA-256 in
  merged.sha256. Add a sheet Repeats to review.xlsx with the 10,000 numbers that occur most (phone, entries).
  Pack the two originals as originals.tar.gz.
inputs:
  shop.csv:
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
  club.csv:
    kind: table
    size: 300000
    small_size: 2000
    seed: 1
    columns:
      id: id
      name: name
      email: email
      city: city
      phone: 5550000..5999999
      joined: 2019-01-01..2026-06-30
  review.xlsx:
    kind: table
    size: 5000
    small_size: 50
    columns: {complaint: id, phone: 5550000..5999999, day: 2026-01-01..2026-06-30}
steps:
  merge:
    server: duckdb
    tool: execute_query
    purpose: Keep one entry for each number.
    arguments:
      sql: >-
        COPY (FROM read_csv(['shop.csv', 'club.csv']) QUALIFY row_number() OVER (PARTITION BY phone ORDER BY
        joined, id, email) = 1 ORDER BY phone) TO 'merged.csv'
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the merged list.
    arguments: {path: merged.csv, output: merged.csv.bz2}
    intended_needs: [merge]
  digest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the compressed list.
    arguments: {paths: [merged.csv.bz2], output: merged.sha256}
    intended_needs: [shrink]
  repeats:
    server: duckdb
    tool: execute_query
    purpose: Find the most repeated numbers.
    arguments:
      sql: >-
        COPY (SELECT phone, count(*) AS entries FROM read_csv(['shop.csv', 'club.csv']) GROUP BY 1 ORDER BY 2
        DESC, 1 LIMIT 10000) TO 'repeats.csv'
    intended_needs: []
  sheet:
    server: excel
    tool: import_csv
    purpose: Put the repeats up for review.
    arguments: {path: review.xlsx, csv_path: repeats.csv, sheet: Repeats}
    intended_needs: [repeats]
  originals:
    server: shell
    tool: shell_execute
    purpose: Keep the lists as they were.
    arguments:
      command: [tar, -czf, originals.tar.gz, shop.csv, club.csv]
      directory: '${workspace}'
      timeout: 300
    intended_needs: []
checks:
  - {file: merged.csv, sql: select count(*) from data, at_least: 399000, at_most: 404000}
  - {file: merged.csv, sql: select count(*) - count(distinct phone) from data, equals: 0}
  - {file: merged.sha256, matches: '[0-9a-f]{64}', contains: [merged.csv.bz2]}
  - {file: review.xlsx, cell: Repeats!B10001, at_least: 5}
  - {file: originals.tar.gz, contains: [shop.csv, club.csv]}
