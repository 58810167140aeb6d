format: 1
tier: easy
category: finance and market data
task: >-
  The exchange publishes the half year's trades at http://127.0.0.1:8750/files/trades.csv. The quants want them
  as tape.parquet, sorted by ticker, day and trade, and each ticker's volume-weighted price, to the cent, as vwap.csv.
  Compliance wants all sales as sales.csv, and a copy as sales.csv.xz at the quickest level.
inputs:
  trades.csv:
    kind: table
    size: 2000000
    small_size: 3000
    columns:
      trade: id
      day: 2026-01-01..2026-06-30
      account: 1..50000
      ticker: [ALDR, BRCH, CEDR, DOGW, ELMS, FIRS, GUMS, HAZL, IVYS, JUNI, KAPK, LARC]
      side: [buy, sell]
      shares: 1..900
      price: 5.00..400.00
steps:
  tape:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Convert the published trades to Parquet.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('tape.parquet', Parquet) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/trades.csv', CSVWithNames) ORDER BY ticker, day, trade
    intended_needs: []
  vwap:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Work out the average price paid for each share.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('vwap.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        ticker, round(sum(shares * price) / sum(shares), 2) AS vwap FROM url('http://127.0.0.1:8750/files/trades.csv',
        CSVWithNames) GROUP BY 1 ORDER BY 1
    intended_needs: []
  sales:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Extract the sell orders.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('sales.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/trades.csv', CSVWithNames) WHERE side = 'sell' ORDER BY trade
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress compliance's copy.
    arguments: {path: sales.csv, output: sales.csv.xz, level: 1}
    intended_needs: [sales]
checks:
  - file: tape.parquet
    sql: select count(*), max(price) from data
    equals:
      - [2000000, 400.0]
  - {file: vwap.csv, near: [202.95, 202.22]}
  - {file: sales.csv.xz, contains: [ticker, sell], min_bytes: 7000000}
