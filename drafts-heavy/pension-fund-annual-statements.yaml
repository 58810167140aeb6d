format: 1
tier: hard
category: finance and market data
task: >-
  Close the pension fund's half year. Load contributions.csv into warehouse.duckdb as the table contributions,
  and export statements.csv, with each contribution and its member's running total (running), in order of contribution.
  The printer takes it as statements.csv.gz. Add the 8,000 employers who paid most (employer, paid) to trustees.xlsx
  as a sheet Employers. The fund holds ALDR, BRCH, CEDR and DOGW equally: download ten years (2,520 days) of their
  prices to prices.csv, project a pot of 20,000 with 300 a month over 30 years on 100,000 paths into projection.csv,
  and chart its yearly median in pot.svg, titled Typical pot.
inputs:
  contributions.csv:
    kind: table
    size: 1200000
    small_size: 3000
    columns: {contribution: id, day: 2026-01-01..2026-06-30, member: 1..250000, employer: 1..20000, amount: 40.00..900.00}
  trustees.xlsx:
    kind: table
    size: 8000
    small_size: 50
    columns: {entry: id, day: 2026-01-01..2026-06-30, account: 4000..4999, amount: 1.00..9000.00}
steps:
  load:
    server: warehouse
    tool: query
    purpose: Bring the contributions into the warehouse.
    arguments: {query: CREATE TABLE contributions AS FROM 'contributions.csv'}
    intended_needs: []
  statements:
    server: warehouse
    tool: query
    purpose: Write each member's running total.
    arguments:
      query: >-
        COPY (SELECT *, round(sum(amount) OVER (PARTITION BY member ORDER BY day, contribution), 2) AS running
        FROM contributions ORDER BY contribution) TO 'statements.csv'
    intended_needs: [load]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the printer's file.
    arguments: {path: statements.csv, output: statements.csv.gz}
    intended_needs: [statements]
  employers:
    server: duckdb
    tool: execute_query
    purpose: Rank the employers by what they paid.
    arguments:
      sql: >-
        COPY (SELECT employer, round(sum(amount), 2) AS paid FROM 'contributions.csv' GROUP BY 1 ORDER BY 2 DESC,
        1 LIMIT 8000) TO 'employers.csv'
    intended_needs: []
  add:
    server: excel
    tool: import_csv
    purpose: Put the employers in the workbook.
    arguments: {path: trustees.xlsx, csv_path: employers.csv, sheet: Employers}
    intended_needs: [employers]
  prices:
    server: markets
    tool: download_prices
    purpose: Get the holdings' price history.
    arguments:
      tickers: [ALDR, BRCH, CEDR, DOGW]
      days: 2520
      output: prices.csv
    intended_needs: []
  project:
    server: portfolio
    tool: simulate_growth
    purpose: Project a typical member's pot.
    arguments: {prices: prices.csv, initial: 20000, monthly_deposit: 300, years: 30, paths: 100000, output: projection.csv}
    intended_needs: [prices]
  points:
    server: duckdb
    tool: execute_query
    purpose: Read the yearly medians.
    arguments: {sql: 'SELECT list({time: year::text, value: median} ORDER BY year) FROM ''projection.csv'''}
    intended_needs: [project]
  draw:
    server: charts
    tool: generate_line_chart
    purpose: Draw the pot's growth.
    arguments: {title: Typical pot, data: '${steps.points.data.rows.0.0}', outputType: svg}
    intended_needs: [points]
  save:
    server: files
    tool: write_file
    purpose: Save the chart.
    arguments: {path: pot.svg, content: '${steps.draw.text}'}
    intended_needs: [draw]
checks:
  - {file: warehouse.duckdb, sql: select count(*) from contributions, equals: 1200000}
  - file: statements.csv
    sql: select count(*), max(running) from data
    equals:
      - [1200000, 9492.71]
  - file: statements.csv.gz
    contains: [running]
    min_bytes: 7000000
  - file: trustees.xlsx
    cell: Employers!B2
    near: [45031.74]
  - {file: prices.csv, sql: select count(DOGW) from data, equals: 2520}
  - {file: projection.csv, sql: select max(year) from data, equals: 30}
  - file: pot.svg
    contains: [Typical pot]
