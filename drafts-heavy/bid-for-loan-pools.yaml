format: 1
tier: medium
category: finance and market data
task: >-
  A bank is selling the loans in tape.csv in pools, at the asking prices in pools.csv (millions). We value a loan
  at its balance times (120 - days_late) / 120, and a pool at the sum, in whole thousands. Choose the pools worth
  most for 900 million, and note their total worth in bid.txt. Put their loans in bought.csv, with a copy as bought.csv.xz
  for the servicer. Credit also wants borrowers.csv: each borrower on the whole tape, with the number of pools
  that they appear in (borrower, pools).
inputs:
  tape.csv:
    kind: table
    size: 1500000
    small_size: 3000
    columns:
      loan: id
      pool: 1..60
      borrower: 1..600000
      balance: 500.00..4000.00
      rate: 2.10..14.90
      days_late: [0, 0, 0, 15, 45, 90]
      city: city
  pools.csv:
    kind: table
    size: 60
    small_size: 4
    columns: {pool: id, ask: 28..60}
steps:
  value:
    server: duckdb
    tool: execute_query
    purpose: Value each pool.
    arguments:
      sql: >-
        SELECT list({name: pool::text, value: worth, weight: ask} ORDER BY pool) FROM (SELECT pool, ask, round(sum(balance
        * (120 - days_late) / 120) / 1000)::int AS worth FROM 'tape.csv' JOIN 'pools.csv' USING (pool) GROUP BY
        ALL)
    intended_needs: []
  borrowers:
    server: duckdb
    tool: execute_query
    purpose: Find who owes money in several pools.
    arguments:
      sql: >-
        COPY (SELECT borrower, count(DISTINCT pool) AS pools, list(DISTINCT pool ORDER BY pool) AS which FROM
        'tape.csv' GROUP BY 1 ORDER BY 1) TO 'borrowers.csv'
    intended_needs: []
  choose:
    server: optimizer
    tool: solve_knapsack_problem_tool
    purpose: Pick the best pools within the budget.
    arguments: {items: '${steps.value.data.rows.0.0}', capacity: 900}
    intended_needs: [value]
  note:
    server: files
    tool: write_file
    purpose: Record what the chosen pools are worth.
    arguments: {path: bid.txt, content: 'The chosen pools are worth ${steps.choose.data.total_value} thousand.'}
    intended_needs: [choose]
  bought:
    server: duckdb
    tool: execute_query
    purpose: Extract the loans of the chosen pools.
    arguments:
      sql: >-
        COPY (FROM 'tape.csv' WHERE pool IN (SELECT unnest(json_extract_string('${steps.choose.data.selected_items}',
        '$[*].name'))::int) ORDER BY loan) TO 'bought.csv'
    intended_needs: [choose]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the servicer's copy.
    arguments: {path: bought.csv, output: bought.csv.xz, level: 1}
    intended_needs: [bought]
checks:
  - file: bid.txt
    near: [1117460]
  - file: bought.csv
    sql: select sum(balance * (120 - days_late) / 120) / 1000 from data
    near: [1117460]
    within: 15
  - file: borrowers.csv
    sql: select count(*), max(pools) from data
    equals:
      - [550991, 12]
  - file: bought.csv.xz
    contains: [days_late]
    min_bytes: 3000000
