format: 1
tier: easy
category: finance and market data
task: >-
  From trades.csv, add a sheet Positions to fund.xlsx with the 15,000 accounts that traded the greatest value
  (account, trades, net_shares, turnover, last_day). Also keep all trades as by-account.parquet, sorted by account
  and trade, and write each ticker's median daily turnover to liquidity.csv.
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
  fund.xlsx:
    kind: table
    size: 19000
    small_size: 200
    columns:
      entry: id
      day: 2026-01-01..2026-06-30
      account: 4000..4999
      centre: [sales, support, plant, office]
      amount: 1.00..9000.00
steps:
  rank:
    server: duckdb
    tool: execute_query
    purpose: Total the busiest accounts.
    arguments:
      sql: >-
        COPY (SELECT account, count(*) AS trades, sum(if(side = 'buy', shares, -shares)) AS net_shares, round(sum(shares
        * price), 2) AS turnover, max(day) AS last_day FROM 'trades.csv' GROUP BY 1 ORDER BY 4 DESC, 1 LIMIT 15000)
        TO 'positions.csv'
    intended_needs: []
  add:
    server: excel
    tool: import_csv
    purpose: Put the accounts in the workbook.
    arguments: {path: fund.xlsx, csv_path: positions.csv, sheet: Positions}
    intended_needs: [rank]
  keep:
    server: duckdb
    tool: execute_query
    purpose: Store the trades by account.
    arguments: {sql: 'COPY (FROM ''trades.csv'' ORDER BY account, trade) TO ''by-account.parquet'''}
    intended_needs: []
  liquid:
    server: duckdb
    tool: execute_query
    purpose: Measure how much of each share changes hands in a day.
    arguments:
      sql: >-
        COPY (SELECT ticker, round(median(value)) AS turnover FROM (SELECT ticker, day, sum(shares * price) AS
        value FROM 'trades.csv' GROUP BY ALL) GROUP BY 1 ORDER BY 1) TO 'liquidity.csv'
    intended_needs: []
checks:
  - {file: fund.xlsx, cell: Positions!D2, near: [7484225.49]}
  - file: by-account.parquet
    sql: select count(*), max(account) from data
    equals:
      - [2000000, 50000]
  - {file: liquidity.csv, near: [84207810, 84892680]}
