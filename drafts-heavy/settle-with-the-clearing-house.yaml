format: 1
tier: easy
category: finance and market data
task: >-
  The clearing house publishes our trades at http://127.0.0.1:8750/files/trades.csv. Settlement needs netting.csv,
  with the shares that each account bought less those it sold, for each day on which it traded (day, account,
  net). Margining needs positions.csv, the same for each account and ticker (account, ticker, net). The block
  desk needs blocks.csv, with every trade worth over 100,000. Send all three as settlement.zip.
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
  netting:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Net each account's day.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('netting.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        day, account, sum(if(side = 'buy', shares, -shares)) AS net FROM url('http://127.0.0.1:8750/files/trades.csv',
        CSVWithNames) GROUP BY 1, 2 ORDER BY 1, 2
    intended_needs: []
  positions:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Net each account's holdings.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('positions.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        account, ticker, sum(if(side = 'buy', shares, -shares)) AS net FROM url('http://127.0.0.1:8750/files/trades.csv',
        CSVWithNames) GROUP BY 1, 2 ORDER BY 1, 2
    intended_needs: []
  blocks:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Pick out the large trades.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('blocks.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/trades.csv', CSVWithNames) WHERE shares * round(price * 100) >
        10000000 ORDER BY trade
    intended_needs: []
  send:
    server: archives
    tool: create_zip
    purpose: Pack the three files.
    arguments:
      paths: [netting.csv, positions.csv, blocks.csv]
      output: settlement.zip
    intended_needs: [netting, positions, blocks]
checks:
  - file: netting.csv
    sql: select count(*), max(net) from data
    equals:
      - [1794048, 3349]
  - file: positions.csv
    sql: select count(*), min(net) from data
    equals:
      - [578653, -7538]
  - file: blocks.csv
    sql: select count(*), min(shares) from data
    equals:
      - [743148, 251]
  - file: settlement.zip
    contains: [netting.csv, positions.csv, blocks.csv]
    min_bytes: 7000000
