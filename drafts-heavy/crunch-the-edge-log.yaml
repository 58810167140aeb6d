format: 1
tier: easy
category: utility
task: >-
  Yesterday's log of our edge server is at http://127.0.0.1:8750/files/edge/access.log. Turn it into
  requests.csv (time, method, path, status, ms), sorted by all five in that order, and keep a copy as
  requests.csv.xz, at level 3. Write the requests and the 99th percentile of ms for each minute to minutes.csv
  (minute, requests, p99), and the number of requests for each path and status to statuses.csv (path, status,
  requests).
inputs:
  edge/access.log: {kind: log, size: 2000000, small_size: 500}
steps:
  parse:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Split the log's lines into columns.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('requests.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1
        SELECT f[1] AS time, f[3] AS method, f[4] AS path, toUInt16(f[5]) AS status, toUInt32(replaceOne(f[6],
        'ms', '')) AS ms FROM (SELECT splitByChar(' ', line) AS f FROM
        url('http://127.0.0.1:8750/files/edge/access.log', LineAsString)) ORDER BY 1, 2, 3, 4, 5
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the table.
    arguments: {path: requests.csv, output: requests.csv.xz, level: 3}
    intended_needs: [parse]
  minutes:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Follow the load through the day.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('minutes.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1
        SELECT substring(f[1], 12, 5) AS minute, count() AS requests,
        quantileExact(0.99)(toUInt32(replaceOne(f[6], 'ms', ''))) AS p99 FROM (SELECT splitByChar(' ', line)
        AS f FROM url('http://127.0.0.1:8750/files/edge/access.log', LineAsString)) GROUP BY 1 ORDER BY 1
    intended_needs: []
  statuses:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Count each page's answers.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('statuses.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1
        SELECT f[4] AS path, f[5] AS status, count() AS requests FROM (SELECT splitByChar(' ', line) AS f FROM
        url('http://127.0.0.1:8750/files/edge/access.log', LineAsString)) GROUP BY 1, 2 ORDER BY 1, 2
    intended_needs: []
checks:
  - {file: requests.csv, sql: select count(*) from data, equals: 2000000}
  - {file: requests.csv.xz, contains: [/checkout], min_bytes: 2000000}
  - {file: minutes.csv, sql: 'select count(*), sum(requests) from data', equals: [[1440, 2000000]]}
  - {file: statuses.csv, sql: 'select count(*), sum(requests) from data', equals: [[30, 2000000]]}
