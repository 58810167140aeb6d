format: 1
tier: easy
category: finance and market data
task: >-
  Load loans.csv into MySQL, as our servicing system would hold it, and give the collection agency defaults.csv:
  all columns of every loan that is more than 90 days late, the largest balance first.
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
  table:
    server: mysql
    tool: execute_sql
    purpose: Define the table of loans.
    arguments:
      query: >-
        CREATE TABLE loans (loan int PRIMARY KEY, borrower int, grade char(1), balance decimal(9, 2), rate decimal(4,
        2), months int, days_late int, city varchar(20))
    intended_needs: []
  fill:
    server: mysql
    tool: execute_sql
    purpose: Import the loan book.
    arguments:
      query: >-
        LOAD DATA INFILE '${workspace}/loans.csv' INTO TABLE loans FIELDS TERMINATED BY ',' IGNORE 1 LINES
    intended_needs: [table]
  late:
    server: mysql
    tool: execute_sql
    purpose: Fetch the loans in default.
    arguments: {query: 'SELECT * FROM loans WHERE days_late > 90 ORDER BY balance DESC, loan'}
    intended_needs: [fill]
  hand:
    server: files
    tool: write_file
    purpose: Write the agency's file.
    arguments: {path: defaults.csv, content: '${steps.late.text}'}
    intended_needs: [late]
checks:
  - file: defaults.csv
    sql: select count(*), min(days_late) from data
    equals:
      - [100052, 120]
