format: 1
tier: medium
category: finance and market data
task: >-
  Run our audit tests on ledger/journal.csv. The audit file needs the journal as an SQLite database, audit.db.
  List in repeats.csv every account and amount that was posted more than once (account, amount, times). Add the
  entries over 9,000 that were posted by hand at a weekend to papers.xlsx, as a sheet Weekend, in order of entry.
  Chart how often each first digit of the amounts occurs in digits.svg, titled First digits.
inputs:
  ledger/journal.csv:
    kind: table
    size: 1400000
    small_size: 3000
    columns:
      entry: id
      day: 2026-01-01..2026-06-30
      account: 4000..4999
      source: [invoice, invoice, payroll, bank, manual]
      clerk: name
      amount: 1.00..9999.00
  papers.xlsx:
    kind: table
    size: 8000
    small_size: 50
    columns: {entry: id, day: 2026-01-01..2026-06-30, account: 4000..4999, amount: 1.00..9000.00}
steps:
  load:
    server: csv
    tool: load_csv_folder
    purpose: Load the journal into SQLite.
    arguments: {folder_path: ledger}
    intended_needs: []
  keep:
    server: csv
    tool: backup_database
    purpose: Save the database for the audit file.
    arguments: {backup_path: audit.db}
    intended_needs: [load]
  repeats:
    server: duckdb
    tool: execute_query
    purpose: Look for double postings.
    arguments:
      sql: >-
        COPY (SELECT account, amount, count(*) AS times FROM 'ledger/journal.csv' GROUP BY ALL HAVING times >
        1 ORDER BY 1, 2) TO 'repeats.csv'
    intended_needs: []
  weekend:
    server: duckdb
    tool: execute_query
    purpose: Pick out the large manual weekend entries.
    arguments:
      sql: >-
        COPY (FROM 'ledger/journal.csv' WHERE source = 'manual' AND amount > 9000 AND isodow(day) > 5 ORDER BY
        entry) TO 'weekend.csv'
    intended_needs: []
  add:
    server: excel
    tool: import_csv
    purpose: Put them in the working papers.
    arguments: {path: papers.xlsx, csv_path: weekend.csv, sheet: Weekend}
    intended_needs: [weekend]
  digits:
    server: duckdb
    tool: execute_query
    purpose: Count the first digits.
    arguments:
      sql: >-
        SELECT list({category: digit, value: n} ORDER BY digit) FROM (SELECT left(amount::text, 1) AS digit, count(*)
        AS n FROM 'ledger/journal.csv' GROUP BY 1)
    intended_needs: []
  draw:
    server: charts
    tool: generate_bar_chart
    purpose: Draw the counts.
    arguments: {title: First digits, data: '${steps.digits.data.rows.0.0}', outputType: svg}
    intended_needs: [digits]
  save:
    server: files
    tool: write_file
    purpose: Save the chart.
    arguments: {path: digits.svg, content: '${steps.draw.text}'}
    intended_needs: [draw]
checks:
  - {file: audit.db, sql: select count(*) from journal, equals: 1400000}
  - file: repeats.csv
    sql: select count(*), max(times) from data
    equals:
      - [991, 2]
  - file: papers.xlsx
    cell: Weekend!F2
    near: [9770.8]
  - file: digits.svg
    contains: [First digits, '150,000']
