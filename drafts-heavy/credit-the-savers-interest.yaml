format: 1
tier: medium
category: finance and market data
task: >-
  Each account in savings.csv earns half a year's interest at its rate, in percent a year. Write all accounts
  with a column interest, to the cent, as credited.csv, and compress a copy for the tax office as credited.csv.gz.
  For the deposit guarantee, uncovered.csv should list the customers whose balances add up to more than 100,000
  (customer, total). Note in cost.txt what the interest costs us in all.
inputs:
  savings.csv:
    kind: table
    size: 1600000
    small_size: 3000
    columns:
      account: id
      customer: 1..900000
      product: [easy, easy, notice, fixed]
      balance: 10.00..60000.00
      rate: 0.50..4.25
      opened: 2012-01-01..2025-12-31
steps:
  accrue:
    server: polars
    tool: add_column
    purpose: Work out each account's interest.
    arguments: {file_path: savings.csv, sheet_name: Sheet1, column_name: interest, expression: 'ROUND(balance
        * rate / 200, 2)'}
    intended_needs: []
  export:
    server: polars
    tool: export_data
    purpose: Write the credited accounts.
    arguments: {file_path: savings.csv, sheet_name: Sheet1, output_path: credited.csv, format: csv}
    intended_needs: [accrue]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the tax office's copy.
    arguments: {path: credited.csv, output: credited.csv.gz}
    intended_needs: [export]
  uncovered:
    server: duckdb
    tool: execute_query
    purpose: Find the customers above the guarantee.
    arguments:
      sql: >-
        COPY (SELECT customer, sum(balance::decimal(9, 2)) AS total FROM 'savings.csv' GROUP BY 1 HAVING total
        > 100000 ORDER BY 1) TO 'uncovered.csv'
    intended_needs: []
  total:
    server: duckdb
    tool: execute_query
    purpose: Add up the interest.
    arguments: {sql: 'SELECT sum(interest::decimal(9, 2))::text FROM ''credited.csv'''}
    intended_needs: [export]
  note:
    server: files
    tool: write_file
    purpose: Record the cost.
    arguments: {path: cost.txt, content: 'Interest for the half year: ${steps.total.data.rows.0.0}'}
    intended_needs: [total]
checks:
  - file: credited.csv
    sql: select sum(interest) from data
    near: [570080998]
    within: 50
  - file: credited.csv.gz
    contains: [interest]
    min_bytes: 7000000
  - file: cost.txt
    near: [570080998]
    within: 50
  - file: uncovered.csv
    sql: select count(*), max(customer) from data
    equals:
      - [141277, 899994]
