format: 1
tier: easy
category: finance and market data
task: >-
  The credit committee wants three tables from loans.csv, made in PostgreSQL. exposure.csv lists every loan with
  its borrower's running total of balances, in order of loan number (loan, borrower, running). largest.csv has
  the 100 borrowers who owe most, with their debt. arrears.csv gives, for each grade, the balance that is more
  than 30 days late.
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
  exposure:
    server: postgres
    tool: execute_sql
    purpose: Add up what each borrower owes, loan by loan.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE loans_exposure (loan int, borrower int, grade text, balance numeric,
        rate numeric, months int, days_late int, city text); COPY loans_exposure FROM '${workspace}/loans.csv'
        CSV HEADER; COPY (SELECT *, sum(balance) OVER (PARTITION BY borrower ORDER BY loan) AS running FROM loans_exposure)
        TO '${workspace}/exposure.csv' CSV HEADER; END $$
    intended_needs: []
  largest:
    server: postgres
    tool: execute_sql
    purpose: Find the biggest debtors.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE loans_largest (loan int, borrower int, grade text, balance numeric,
        rate numeric, months int, days_late int, city text); COPY loans_largest FROM '${workspace}/loans.csv'
        CSV HEADER; COPY (SELECT borrower, sum(balance) AS debt FROM loans_largest GROUP BY 1 ORDER BY 2 DESC,
        1 LIMIT 100) TO '${workspace}/largest.csv' CSV HEADER; END $$
    intended_needs: []
  arrears:
    server: postgres
    tool: execute_sql
    purpose: Total the overdue balances by grade.
    arguments:
      sql: >-
        DO $$ BEGIN CREATE UNLOGGED TABLE loans_arrears (loan int, borrower int, grade text, balance numeric,
        rate numeric, months int, days_late int, city text); COPY loans_arrears FROM '${workspace}/loans.csv'
        CSV HEADER; COPY (SELECT grade, sum(balance) AS late FROM loans_arrears WHERE days_late > 30 GROUP BY
        1 ORDER BY 1) TO '${workspace}/arrears.csv' CSV HEADER; END $$
    intended_needs: []
checks:
  - file: exposure.csv
    sql: select count(*), max(running) from data
    equals:
      - [1000000, 679563.8]
  - {file: largest.csv, near: [679563.8, 511328.68]}
  - {file: arrears.csv, near: [2246028937.22, 1120110876.21]}
