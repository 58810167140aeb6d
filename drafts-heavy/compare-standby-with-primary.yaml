format: 1
tier: easy
category: utility
task: >-
  Our standby has drifted. Compare http://127.0.0.1:8750/files/primary/stock.csv with
  http://127.0.0.1:8750/files/standby/stock.csv by sku. Write the primary's rows that the standby lacks to
  missing.csv, and the skus whose units differ to drift.csv (sku, units, standby_units). Pack both as
  repair.tar.gz. Keep the standby's rows as standby.parquet, in order of sku, before we overwrite them.
inputs:
  primary/stock.csv:
    kind: table
    size: 1800000
    small_size: 2000
    columns:
      sku: id
      depot: [north, south, east, west]
      units: 0..500
      price: 0.50..90.00
      counted: 2026-01-01..2026-06-30
  standby/stock.csv:
    kind: table
    size: 1700000
    small_size: 1800
    seed: 1
    columns:
      sku: id
      depot: [north, south, east, west]
      units: 0..500
      price: 0.50..90.00
      counted: 2026-01-01..2026-06-30
steps:
  missing:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Find the rows that never arrived.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('missing.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1
        SELECT * FROM url('http://127.0.0.1:8750/files/primary/stock.csv', CSVWithNames) WHERE sku NOT IN
        (SELECT sku FROM url('http://127.0.0.1:8750/files/standby/stock.csv', CSVWithNames)) ORDER BY sku
    intended_needs: []
  drift:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Find the counts that disagree.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('drift.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1
        SELECT a.sku AS sku, a.units AS units, b.units AS standby_units FROM
        url('http://127.0.0.1:8750/files/primary/stock.csv', CSVWithNames) AS a JOIN
        url('http://127.0.0.1:8750/files/standby/stock.csv', CSVWithNames) AS b ON a.sku = b.sku WHERE a.units
        != b.units ORDER BY 1
    intended_needs: []
  keep:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Preserve the standby's present rows.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('standby.parquet', Parquet) SETTINGS engine_file_truncate_on_insert = 1
        SELECT * FROM url('http://127.0.0.1:8750/files/standby/stock.csv', CSVWithNames) ORDER BY sku
    intended_needs: []
  bundle:
    server: shell
    tool: shell_execute
    purpose: Pack the repair files.
    arguments:
      command: [tar, -czf, repair.tar.gz, missing.csv, drift.csv]
      directory: '${workspace}'
      timeout: 300
    intended_needs: [missing, drift]
checks:
  - {file: missing.csv, sql: 'select count(*), min(sku) from data', equals: [[100000, 1700001]]}
  - {file: drift.csv, sql: select count(*) from data where units <> standby_units, at_least: 1690000}
  - {file: standby.parquet, sql: select count(*) from data, equals: 1700000}
  - {file: repair.tar.gz, contains: [missing.csv, standby_units]}
