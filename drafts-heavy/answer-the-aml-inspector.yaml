format: 1
tier: easy
category: finance and market data
task: >-
  The money-laundering inspector asks for three extracts of payments.csv, in inspection.zip. running.csv has the
  travel and leisure payments, each with its card's running total of these (running). roaming.csv has the cards
  used in ten cities or more (card, cities). round.csv has all payments of a whole amount.
inputs:
  payments.csv:
    kind: table
    size: 2000000
    small_size: 3000
    columns:
      payment: id
      day: 2026-01-01..2026-06-30
      card: 1..200000
      merchant: 1..8000
      city: city
      category: [food, fuel, travel, health, home, leisure]
      amount: 0.50..480.00
steps:
  running:
    server: duckdb
    tool: execute_query
    purpose: Follow what each card spent on travel and leisure.
    arguments:
      sql: >-
        COPY (SELECT *, round(sum(amount) OVER (PARTITION BY card ORDER BY day, payment), 2) AS running FROM 'payments.csv'
        WHERE category IN ('travel', 'leisure') ORDER BY payment) TO 'running.csv'
    intended_needs: []
  roaming:
    server: duckdb
    tool: execute_query
    purpose: Find the cards that turn up in many places.
    arguments:
      sql: >-
        COPY (SELECT card, count(DISTINCT city) AS cities, list(DISTINCT city ORDER BY city) AS places FROM 'payments.csv'
        GROUP BY 1 HAVING cities >= 10 ORDER BY 1) TO 'roaming.csv'
    intended_needs: []
  whole:
    server: duckdb
    tool: execute_query
    purpose: Pick out the round sums.
    arguments:
      sql: >-
        COPY (FROM 'payments.csv' WHERE amount = floor(amount) ORDER BY payment) TO 'round.csv'
    intended_needs: []
  bundle:
    server: archives
    tool: create_zip
    purpose: Pack the extracts.
    arguments: {paths: [running.csv, roaming.csv, round.csv], output: inspection.zip}
    intended_needs: [running, roaming, whole]
checks:
  - file: running.csv
    sql: select count(*), max(running) from data
    equals:
      - [666101, 4150.59]
  - file: roaming.csv
    sql: select count(*), max(cities) from data
    equals:
      - [25334, 15]
  - file: inspection.zip
    contains: [running.csv, roaming.csv, round.csv]
    min_bytes: 7000000
