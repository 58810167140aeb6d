format: 1
tier: hard
category: finance and market data
task: >-
  Prepare the half year's best-execution report from the fills at http://127.0.0.1:8750/files/fills.csv. slipped.csv
  has the fills that slipped by 20 basis points or more, and goes to the regulator as slipped.csv.bz2. clients.csv
  gives each client's fills and shares at each venue (client, venue, fills, shares). A fill's slippage costs shares
  times price times slippage_bp / 10,000: add the 10,000 clients whom it cost most (client, cost) to complaints.xlsx
  as a sheet Redress. Draw the venues' shares of the volume in venues.svg, titled Volume by venue. In report.docx,
  say how many fills slipped that far.
inputs:
  fills.csv:
    kind: table
    size: 2000000
    small_size: 3000
    columns:
      fill: id
      day: 2026-01-01..2026-06-30
      client: 1..40000
      venue: [Lisbon, Oslo, Madrid, Dark]
      shares: 1..900
      price: 40.00..60.00
      slippage_bp: 0..40
  complaints.xlsx:
    kind: table
    size: 8000
    small_size: 50
    columns: {complaint: id, day: 2026-01-01..2026-06-30, client: 1..40000, claimed: 1.00..9000.00}
steps:
  slipped:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Extract the badly filled orders.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('slipped.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/fills.csv', CSVWithNames) WHERE slippage_bp >= 20 ORDER BY fill
    intended_needs: []
  clients:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Total each client's business at each venue.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('clients.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        client, venue, count() AS fills, sum(f.shares) AS shares FROM url('http://127.0.0.1:8750/files/fills.csv',
        CSVWithNames) AS f GROUP BY 1, 2 ORDER BY 1, 2
    intended_needs: []
  costs:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Rank the clients by what slippage cost them.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('redress.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        client, round(sum(shares * round(price * 100) * slippage_bp) / 1000000, 2) AS cost FROM url('http://127.0.0.1:8750/files/fills.csv',
        CSVWithNames) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10000
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the regulator's file.
    arguments: {path: slipped.csv, output: slipped.csv.bz2}
    intended_needs: [slipped]
  add:
    server: excel
    tool: import_csv
    purpose: Put the ranking in the workbook.
    arguments: {path: complaints.xlsx, csv_path: redress.csv, sheet: Redress}
    intended_needs: [costs]
  venues:
    server: duckdb
    tool: execute_query
    purpose: Total the volume by venue.
    arguments:
      sql: >-
        SELECT list({category: venue, value: volume} ORDER BY venue) FROM (SELECT venue, sum(shares)::bigint AS
        volume FROM 'clients.csv' GROUP BY 1)
    intended_needs: [clients]
  draw:
    server: charts
    tool: generate_pie_chart
    purpose: Draw the venues' shares.
    arguments: {title: Volume by venue, data: '${steps.venues.data.rows.0.0}', outputType: svg}
    intended_needs: [venues]
  save:
    server: files
    tool: write_file
    purpose: Save the chart.
    arguments: {path: venues.svg, content: '${steps.draw.text}'}
    intended_needs: [draw]
  count:
    server: duckdb
    tool: execute_query
    purpose: Count the badly filled orders.
    arguments: {sql: SELECT count(*) FROM 'slipped.csv'}
    intended_needs: [slipped]
  report:
    server: pandoc
    tool: convert-contents
    purpose: Write the report.
    arguments: {contents: 'In the half year, ${steps.count.data.rows.0.0} fills slipped by 20 basis points or
        more.', output_format: docx, output_file: report.docx}
    intended_needs: [count]
checks:
  - file: slipped.csv
    sql: select count(*), min(slippage_bp) from data
    equals:
      - [1024537, 20]
  - file: slipped.csv.bz2
    contains: [slippage_bp]
    min_bytes: 3000000
  - file: clients.csv
    sql: select count(*), max(shares) from data
    equals:
      - [160000, 16113]
  - file: complaints.xlsx
    cell: Redress!B2
    near: [4471.34]
    within: 0.02
  - file: venues.svg
    contains: [Volume by venue, Oslo]
  - file: report.docx
    near: [1024537]
