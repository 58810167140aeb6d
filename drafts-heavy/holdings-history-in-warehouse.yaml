format: 1
tier: easy
category: finance and market data
task: >-
  In warehouse.duckdb, load trades.csv as the table trades, and derive a table holdings that gives for each trade
  the shares that the account then holds in that ticker (trade, account, ticker, held). The custodian needs holdings
  as holdings.csv, in order of trade, and as holdings.csv.bz2.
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
  load:
    server: warehouse
    tool: query
    purpose: Bring the trades into the warehouse.
    arguments: {query: CREATE TABLE trades AS FROM 'trades.csv'}
    intended_needs: []
  derive:
    server: warehouse
    tool: query
    purpose: Work out each running position.
    arguments:
      query: >-
        CREATE TABLE holdings AS SELECT trade, account, ticker, sum(if(side = 'buy', shares, -shares)) OVER (PARTITION
        BY account, ticker ORDER BY day, trade)::int AS held FROM trades
    intended_needs: [load]
  export:
    server: warehouse
    tool: query
    purpose: Write the positions as text.
    arguments: {query: COPY (FROM holdings ORDER BY trade) TO 'holdings.csv'}
    intended_needs: [derive]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the custodian's file.
    arguments: {path: holdings.csv, output: holdings.csv.bz2}
    intended_needs: [export]
checks:
  - file: holdings.csv
    sql: select count(*), max(held) from data
    equals:
      - [2000000, 5639]
  - {file: holdings.csv.bz2, contains: [held], min_bytes: 7000000}
