format: 1
tier: easy
category: utility
task: >-
  Apply our retention rule to readings.csv, with PostgreSQL. Readings before 1 June go to cold.csv, sorted by
  meter, day and reading, and then into cold.tar.gz. The later ones go to hot.csv. For billing, keep each
  meter's litres for each month in monthly.csv (meter, month, litres, readings).
inputs:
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
steps:
  cold:
    server: postgres
    tool: execute_sql
    purpose: Set the old readings aside.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE old (reading int, meter int, day date, litres int, state text); COPY
        old FROM '${workspace}/readings.csv' CSV HEADER; COPY (SELECT * FROM old WHERE day < '2026-06-01'
        ORDER BY meter, day, reading) TO '${workspace}/cold.csv' CSV HEADER; END $$
    intended_needs: []
  store:
    server: shell
    tool: shell_execute
    purpose: Compress the old readings.
    arguments: {command: [tar, -czf, cold.tar.gz, cold.csv], directory: '${workspace}', timeout: 300}
    intended_needs: [cold]
  hot:
    server: postgres
    tool: execute_sql
    purpose: Keep the recent readings at hand.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE recent (reading int, meter int, day date, litres int, state text);
        COPY recent FROM '${workspace}/readings.csv' CSV HEADER; COPY (SELECT * FROM recent WHERE day >=
        '2026-06-01' ORDER BY reading) TO '${workspace}/hot.csv' CSV HEADER; END $$
    intended_needs: []
  monthly:
    server: postgres
    tool: execute_sql
    purpose: Total each meter's months.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE billed (reading int, meter int, day date, litres int, state text);
        COPY billed FROM '${workspace}/readings.csv' CSV HEADER; COPY (SELECT meter, date_part('month', day)
        AS month, sum(litres) AS litres, count(*) AS readings FROM billed GROUP BY 1, 2 ORDER BY 1, 2) TO
        '${workspace}/monthly.csv' CSV HEADER; END $$
    intended_needs: []
checks:
  - {file: cold.tar.gz, contains: ['2026-05-31'], lacks: '2026-06-01', min_bytes: 5000000}
  - {file: hot.csv, sql: select count(distinct day) from data, equals: 30}
  - {file: monthly.csv, sql: select sum(readings) from data, equals: 1500000}
