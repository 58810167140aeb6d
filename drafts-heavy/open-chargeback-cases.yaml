format: 1
tier: medium
category: finance and market data
task: >-
  Every travel payment over 400 in payments.csv becomes a case for the chargeback team. Load the cases into MongoDB
  (risk.cases, with the payment as _id), and from there write the number of cases in each city to workload.json.
  The card scheme wants history.csv, with all payments of the cards concerned, and a copy as history.csv.bz2.
  Also write merchants.csv, with the number of different cards that each merchant saw (merchant, cards).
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
  flag:
    server: duckdb
    tool: execute_query
    purpose: Write the cases as documents.
    arguments:
      sql: >-
        COPY (SELECT list({_id: payment, day: day::text, card: card, merchant: merchant, city: city, amount: amount}
        ORDER BY payment) AS cases FROM 'payments.csv' WHERE category = 'travel' AND amount > 400) TO 'cases.json'
    intended_needs: []
  read:
    server: files
    tool: read_text_file
    purpose: Read the documents.
    arguments: {path: cases.json}
    intended_needs: [flag]
  load:
    server: mongodb
    tool: insert-many
    purpose: Open the cases.
    arguments: {connectionId: preconfigured, database: risk, collection: cases, documents: '${steps.read.data.cases}'}
    intended_needs: [read]
  count:
    server: mongodb
    tool: aggregate
    purpose: Count the cases in each city.
    arguments:
      connectionId: preconfigured
      database: risk
      collection: cases
      pipeline:
        - $group:
            _id: $city
            cases: {$sum: 1}
        - $sort: {_id: 1}
    intended_needs: [load]
  note:
    server: files
    tool: write_file
    purpose: Save the teams' workload.
    arguments: {path: workload.json, content: '{"cities": ${steps.count.data.documents}}'}
    intended_needs: [count]
  history:
    server: duckdb
    tool: execute_query
    purpose: Extract all payments of the cards concerned.
    arguments:
      sql: >-
        COPY (FROM 'payments.csv' WHERE card IN (SELECT card FROM 'payments.csv' WHERE category = 'travel' AND
        amount > 400) ORDER BY card, payment) TO 'history.csv'
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the scheme's copy.
    arguments: {path: history.csv, output: history.csv.bz2}
    intended_needs: [history]
  merchants:
    server: duckdb
    tool: execute_query
    purpose: Measure each merchant's reach.
    arguments:
      sql: >-
        COPY (SELECT merchant, count(DISTINCT card) AS cards FROM 'payments.csv' GROUP BY 1 ORDER BY 1) TO 'merchants.csv'
    intended_needs: []
checks:
  - file: workload.json
    contains: [Amsterdam]
    near: [3621, 3714, 3747]
  - file: history.csv
    sql: select count(*), count(distinct card) from data
    equals:
      - [529028, 48635]
  - file: history.csv.bz2
    contains: [merchant]
    min_bytes: 3000000
  - file: merchants.csv
    sql: select count(*), max(cards) from data
    equals:
      - [8000, 310]
