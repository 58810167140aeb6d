format: 1
tier: hard
category: finance and market data
task: >-
  Our open invoices, in euros, are in invoices.csv. Each supplier in offers.csv grants its discount_pct on all
  its invoices if we deposit its price (millions). Choose the suppliers that save most for 500 million, with each
  saving in whole euros. Write their invoices to run.csv, and give the bank a copy as run.csv.xz. State the saving
  in euros and in dollars in memo.docx. The bank's statement is at http://127.0.0.1:8750/files/statement.csv:
  write its debits to debits.csv, and each counterparty's total for each day to flows.csv (day, counterparty,
  total). Draw the open amounts by cost centre in centres.svg, titled Open invoices.
inputs:
  invoices.csv:
    kind: table
    size: 2000000
    small_size: 3000
    columns:
      invoice: id
      supplier: 1..50
      due: 2026-07-01..2026-09-30
      centre: [sales, support, plant, office]
      amount: 20.00..1200.00
  offers.csv:
    kind: table
    size: 50
    small_size: 4
    columns: {supplier: id, price: 15..35, discount_pct: 0.5..3.0}
  statement.csv:
    kind: table
    size: 1000000
    small_size: 3000
    columns:
      line: id
      day: 2026-01-01..2026-06-30
      counterparty: 1..5000
      kind: [debit, credit]
      amount: 1.00..9000.00
steps:
  savings:
    server: duckdb
    tool: execute_query
    purpose: Work out what each offer saves.
    arguments:
      sql: >-
        SELECT list({name: supplier::text, value: saving, weight: price} ORDER BY supplier) FROM (SELECT supplier,
        price, round(sum(amount * discount_pct / 100))::int AS saving FROM 'invoices.csv' JOIN 'offers.csv' USING
        (supplier) GROUP BY ALL)
    intended_needs: []
  choose:
    server: optimizer
    tool: solve_knapsack_problem_tool
    purpose: Pick the best offers within the budget.
    arguments: {items: '${steps.savings.data.rows.0.0}', capacity: 500}
    intended_needs: [savings]
  run:
    server: duckdb
    tool: execute_query
    purpose: Extract the chosen suppliers' invoices.
    arguments:
      sql: >-
        COPY (FROM 'invoices.csv' WHERE supplier IN (SELECT unnest(json_extract_string('${steps.choose.data.selected_items}',
        '$[*].name'))::int) ORDER BY invoice) TO 'run.csv'
    intended_needs: [choose]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress the bank's copy.
    arguments: {path: run.csv, output: run.csv.xz, level: 1}
    intended_needs: [run]
  dollars:
    server: markets
    tool: convert_currency
    purpose: Convert the saving to dollars.
    arguments: {amount: '${steps.choose.data.total_value}', source: EUR, target: USD}
    intended_needs: [choose]
  memo:
    server: pandoc
    tool: convert-contents
    purpose: Write the memo.
    arguments:
      contents: >-
        Paying early saves ${steps.choose.data.total_value} euros, or ${steps.dollars.data.amount} dollars.
      output_format: docx
      output_file: memo.docx
    intended_needs: [choose, dollars]
  debits:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Extract the statement's debits.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('debits.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/statement.csv', CSVWithNames) WHERE kind = 'debit' ORDER BY line
    intended_needs: []
  flows:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Total each counterparty's day.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('flows.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        day, counterparty, round(sum(amount), 2) AS total FROM url('http://127.0.0.1:8750/files/statement.csv',
        CSVWithNames) GROUP BY 1, 2 ORDER BY 1, 2
    intended_needs: []
  centres:
    server: duckdb
    tool: execute_query
    purpose: Total the open amounts by cost centre.
    arguments:
      sql: >-
        SELECT list({category: centre, value: total} ORDER BY centre) FROM (SELECT centre, round(sum(amount),
        2) AS total FROM 'invoices.csv' GROUP BY 1)
    intended_needs: []
  draw:
    server: charts
    tool: generate_bar_chart
    purpose: Draw the cost centres.
    arguments: {title: Open invoices, data: '${steps.centres.data.rows.0.0}', outputType: svg}
    intended_needs: [centres]
  save:
    server: files
    tool: write_file
    purpose: Save the chart.
    arguments: {path: centres.svg, content: '${steps.draw.text}'}
    intended_needs: [draw]
checks:
  - file: memo.docx
    near: [12894603, 14015873]
    within: 2
  - file: run.csv
    sql: select count(*), count(distinct supplier) from data
    equals:
      - [840281, 21]
  - file: run.csv.xz
    contains: [supplier]
    min_bytes: 2000000
  - file: debits.csv
    sql: select count(*), max(line) from data
    equals:
      - [499862, 999999]
  - file: flows.csv
    sql: select count(*), max(total) from data
    equals:
      - [604913, 50932.53]
  - file: centres.svg
    contains: [Open invoices, plant]
