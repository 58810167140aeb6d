format: 1
tier: medium
category: finance and market data
task: >-
  Work out the half year's provisions on loans.csv in PostgreSQL: 45% of the balance of a loan more than 90 days
  late, 12% if more than 30, and otherwise 1%, each to the cent. The auditors want every loan with its provision
  in provisions.csv, and as provisions.csv.gz. List the 8,000 borrowers with the greatest balance more than 30
  days late (borrower, late) in watchlist.csv. Draw the balance by grade as a pie chart titled Loan book, in grades.svg.
inputs:
  loans.csv:
    kind: table
    size: 1000000
    small_size: 3000
    columns:
      loan: id
      borrower: 1..400000
      grade: [A, A, B, B, B, C, C, D]
      balance: 500.00..90000.00
      rate: 2.10..14.90
      months: 6..120
      days_late: [0, 0, 0, 0, 0, 0, 0, 15, 45, 120]
      city: city
steps:
  provide:
    server: postgres
    tool: execute_sql
    purpose: Compute each loan's provision.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE TEMP TABLE loans (loan int, borrower int, grade text, balance numeric, rate numeric,
        months int, days_late int, city text) ON COMMIT DROP; COPY loans FROM '${workspace}/loans.csv' CSV HEADER;
        COPY (SELECT *, round(balance * CASE WHEN days_late > 90 THEN 0.45 WHEN days_late > 30 THEN 0.12 ELSE
        0.01 END, 2) AS provision FROM loans) TO '${workspace}/provisions.csv' CSV HEADER; END $$
    intended_needs: []
  watch:
    server: duckdb
    tool: execute_query
    purpose: Rank the borrowers in arrears.
    arguments:
      sql: >-
        COPY (SELECT borrower, round(sum(balance), 2) AS late FROM 'loans.csv' WHERE days_late > 30 GROUP BY 1
        ORDER BY 2 DESC, 1 LIMIT 8000) TO 'watchlist.csv'
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the auditors' copy.
    arguments: {path: provisions.csv, output: provisions.csv.gz}
    intended_needs: [provide]
  grades:
    server: duckdb
    tool: execute_query
    purpose: Total the balances by grade.
    arguments:
      sql: >-
        SELECT list({category: 'Grade ' || grade, value: total} ORDER BY grade) FROM (SELECT grade, round(sum(balance))
        AS total FROM 'loans.csv' GROUP BY 1)
    intended_needs: []
  draw:
    server: charts
    tool: generate_pie_chart
    purpose: Draw the grades' shares.
    arguments: {title: Loan book, data: '${steps.grades.data.rows.0.0}', outputType: svg}
    intended_needs: [grades]
  save:
    server: files
    tool: write_file
    purpose: Save the chart.
    arguments: {path: grades.svg, content: '${steps.draw.text}'}
    intended_needs: [draw]
checks:
  - file: provisions.csv
    sql: select sum(provision) from data
    near: [2941840281]
    within: 100
  - file: provisions.csv.gz
    contains: [provision]
    min_bytes: 7000000
  - file: watchlist.csv
    sql: select max(late) from data
    near: [326338.83]
  - file: grades.svg
    contains: [Loan book, Grade D]
