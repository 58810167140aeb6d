format: 1
tier: easy
category: finance and market data
task: >-
  Our card dashboard is slow. Add three summary tables to data.db: card_totals (card, payments, spent), merchant_reach
  (merchant, cards) with the number of different cards seen, and daily_reach (day, category, cards) likewise.
  Then put a compact copy of the whole database in dashboard.db.
inputs:
  data.db:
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
    table: payments
steps:
  totals:
    server: sqlite
    tool: create_table
    purpose: Store what each card spent.
    arguments:
      query: >-
        CREATE TABLE card_totals AS SELECT card, count(*) AS payments, round(sum(amount), 2) AS spent FROM payments
        GROUP BY card
    intended_needs: []
  reach:
    server: sqlite
    tool: create_table
    purpose: Store how many cards each merchant saw.
    arguments:
      query: >-
        CREATE TABLE merchant_reach AS SELECT merchant, count(DISTINCT card) AS cards FROM payments GROUP BY merchant
    intended_needs: []
  daily:
    server: sqlite
    tool: create_table
    purpose: Store how many cards were used each day.
    arguments:
      query: >-
        CREATE TABLE daily_reach AS SELECT day, category, count(DISTINCT card) AS cards FROM payments GROUP BY
        day, category
    intended_needs: []
  copy:
    server: sqlite
    tool: write_query
    purpose: Write the dashboard's database.
    arguments: {query: VACUUM INTO 'dashboard.db'}
    intended_needs: [totals, reach, daily]
checks:
  - file: dashboard.db
    sql: select count(*), max(payments) from card_totals
    equals:
      - [199993, 26]
  - file: dashboard.db
    sql: select count(*), max(cards) from merchant_reach
    equals:
      - [8000, 310]
  - file: dashboard.db
    sql: select count(*), max(cards) from daily_reach
    equals:
      - [1086, 1973]
