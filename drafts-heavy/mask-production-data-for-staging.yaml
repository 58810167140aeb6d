format: 1
tier: easy
category: utility
task: >-
  Staging needs data with no personal details, as staging.tar.gz with three files. users.csv is customers.csv
  with the name replaced by "User" and the id, the email by its MD5, and no phone. usage.csv has the rows of
  readings.csv whose state is ok. traffic.csv counts the requests of site.log by second and path (time, path,
  requests).
inputs:
  customers.csv:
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
  readings.csv:
    kind: table
    size: 1500000
    small_size: 2000
    columns:
      reading: id
      meter: 1..60000
      day: 2026-01-01..2026-06-30
      litres: 0..900
      state: [ok, ok, ok, ok, ok, ok, ok, ok, ok, fault]
  site.log: {kind: log, size: 1000000, small_size: 500}
steps:
  users:
    server: duckdb
    tool: execute_query
    purpose: Mask the customers.
    arguments:
      sql: >-
        COPY (SELECT id, 'User ' || id AS name, md5(email) AS email, city, joined FROM 'customers.csv' ORDER
        BY id) TO 'users.csv'
    intended_needs: []
  usage:
    server: duckdb
    tool: execute_query
    purpose: Drop the faulty readings.
    arguments: {sql: COPY (FROM 'readings.csv' WHERE state = 'ok' ORDER BY reading) TO 'usage.csv'}
    intended_needs: []
  traffic:
    server: duckdb
    tool: execute_query
    purpose: Reduce the log to counts.
    arguments:
      sql: >-
        COPY (SELECT time, path, count(*) AS requests FROM read_csv('site.log', delim = ' ', header = false,
        names = ['time', 'level', 'method', 'path', 'status', 'took'], all_varchar = true) GROUP BY ALL ORDER
        BY 1, 2) TO 'traffic.csv'
    intended_needs: []
  bundle:
    server: shell
    tool: shell_execute
    purpose: Pack the three tables.
    arguments:
      command: [tar, -czf, staging.tar.gz, users.csv, usage.csv, traffic.csv]
      directory: '${workspace}'
      timeout: 300
    intended_needs: [users, usage, traffic]
checks:
  - file: users.csv
    sql: select count(*) from data where name = 'User ' || id and length(email) = 32
    equals: 700000
  - {file: usage.csv, sql: select distinct state from data, equals: ok}
  - {file: traffic.csv, sql: select sum(requests) from data, equals: 1000000}
  - {file: staging.tar.gz, min_bytes: 15000000}
