- server: postgres
  tool: execute_sql
  arguments:
    sql: >-
      DO $$ BEGIN CREATE TEMP TABLE loans (loan int, borrower int, grade text, balance numeric, rate numeric,
      months int, days_late int, city text) ON COMMIT DROP; COPY loans FROM '${workspace}/loans-${size}.csv' CSV
      HEADER; COPY (SELECT * FROM loans ORDER BY rate, loan) TO '${workspace}/by-rate-${size}.csv' CSV HEADER;
      END $$
  inputs:
    loans-${size}.csv:
      kind: table
      columns:
        loan: id
        borrower: 1..400000
        grade: [A, A, B, B, B, C, C, D]
        balance: 500.00..90000.00
        rate: 2.10..14.90
        months: 6..120
        days_late: [0, 0, 0, 0, 0, 0, 0, 15, 45, 120]
        city: city
  sizes: [62500, 125000, 250000, 500000, 1000000]
- server: mysql
  tool: execute_sql
  arguments:
    query: >-
      SELECT city, count(*) FROM JSON_TABLE(CONVERT(LOAD_FILE('${workspace}/orders-${size}.json') USING utf8mb4),
      '$[*]' COLUMNS (city varchar(20) PATH '$.city')) AS orders GROUP BY 1 ORDER BY 1
  inputs:
    orders-${size}.json:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [25000, 50000, 100000, 200000, 400000]
- server: clickhouse
  tool: run_chdb_select_query
  arguments:
    query: >-
      SELECT city, uniqExact(card, merchant) AS pairs, quantileExact(0.99)(amount) AS p99 FROM file('payments-${size}.csv')
      GROUP BY 1 ORDER BY 1
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: duckdb
  tool: execute_query
  arguments:
    sql: >-
      SELECT max(running) FROM (SELECT sum(amount) OVER (PARTITION BY card ORDER BY day, payment) AS running FROM
      'payments-${size}.csv')
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: polars
  tool: compute_percentiles
  arguments:
    file_path: payments-${size}.csv
    sheet_name: Sheet1
    column: amount
    quantiles: [0.5, 0.99]
    group_by: [city]
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: polars
  tool: export_data
  arguments:
    file_path: payments-${size}.csv
    sheet_name: Sheet1
    output_path: payments-${size}.parquet
    format: parquet
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: polars
  tool: run_query
  arguments:
    file_path: payments-${size}.csv
    sheet_name: Sheet1
    sql: >-
      SELECT count(*) AS pairs FROM (SELECT DISTINCT card, merchant, day, city FROM data) AS pairs
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: polars
  tool: pivot_data
  arguments:
    file_path: payments-${size}.csv
    sheet_name: Sheet1
    index: [card]
    'on': city
    values: amount
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: polars
  tool: sort_data
  arguments:
    file_path: payments-${size}.csv
    sheet_name: Sheet1
    by: [city, day, amount]
  inputs:
    payments-${size}.csv:
      kind: table
      columns:
        payment: id
        day: 2026-01-01..2026-06-30
        card: 1..200000
        merchant: 1..8000
        city: city
        category: [food, fuel, travel, health, home, leisure]
        amount: 0.50..480.00
  sizes: [250000, 500000, 1000000, 2000000, 4000000]
- server: csv
  tool: load_csv_folder
  arguments: {folder_path: 'crm-${size}'}
  inputs:
    crm-${size}/contacts.csv:
      kind: table
      columns:
        contact: id
        name: name
        email: email
        city: city
        phone: 5550000..5999999
        joined: 2019-01-01..2026-06-30
  sizes: [62500, 125000, 250000, 500000, 1000000]
- server: archives
  tool: compress_file
  arguments: {path: 'loans-${size}.csv', output: 'loans-${size}.csv.gz'}
  inputs:
    loans-${size}.csv:
      kind: table
      columns:
        loan: id
        borrower: 1..400000
        grade: [A, A, B, B, B, C, C, D]
        balance: 500.00..90000.00
        rate: 2.10..14.90
        months: 6..120
        days_late: [0, 0, 0, 0, 0, 0, 0, 15, 45, 120]
        city: city
  sizes: [62500, 125000, 250000, 500000, 1000000]
- server: archives
  tool: create_zip
  arguments: {paths: ['web-${size}.log'], output: 'web-${size}.zip'}
  inputs: {'web-${size}.log': {kind: log}}
  sizes: [187500, 375000, 750000, 1500000, 3000000]
- server: files
  tool: read_text_file
  arguments: {path: '${workspace}/web-${size}.log'}
  inputs: {'web-${size}.log': {kind: log}}
  sizes: [50000, 100000, 200000, 400000, 800000]
- server: portfolio
  tool: summarize_assets
  arguments: {prices: 'prices-${size}.csv', output: 'assets-${size}.csv'}
  inputs:
    prices-${size}.csv:
      kind: prices
      names: [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20, F21,
        F22, F23, F24, F25, F26, F27, F28, F29, F30, F31, F32, F33, F34, F35, F36, F37, F38, F39, F40, F41, F42,
        F43, F44, F45, F46, F47, F48, F49, F50, F51, F52, F53, F54, F55, F56, F57, F58, F59, F60, F61, F62, F63,
        F64, F65, F66, F67, F68, F69, F70, F71, F72, F73, F74, F75, F76, F77, F78, F79, F80, F81, F82, F83, F84,
        F85, F86, F87, F88, F89, F90, F91, F92, F93, F94, F95, F96, F97, F98, F99, F100, F101, F102, F103, F104,
        F105, F106, F107, F108, F109, F110, F111, F112, F113, F114, F115, F116, F117, F118, F119, F120, F121,
        F122, F123, F124, F125, F126, F127, F128, F129, F130, F131, F132, F133, F134, F135, F136, F137, F138,
        F139, F140, F141, F142, F143, F144, F145, F146, F147, F148, F149, F150, F151, F152, F153, F154, F155,
        F156, F157, F158, F159, F160, F161, F162, F163, F164, F165, F166, F167, F168, F169, F170, F171, F172,
        F173, F174, F175, F176, F177, F178, F179, F180, F181, F182, F183, F184, F185, F186, F187, F188, F189,
        F190, F191, F192, F193, F194, F195, F196, F197, F198, F199, F200]
  sizes: [1000, 2000, 4000, 8000, 16000]
- server: portfolio
  tool: backtest
  arguments: {prices: 'prices-${size}.csv', output: 'values-${size}.csv'}
  inputs:
    prices-${size}.csv:
      kind: prices
      names: [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20, F21,
        F22, F23, F24, F25, F26, F27, F28, F29, F30, F31, F32, F33, F34, F35, F36, F37, F38, F39, F40, F41, F42,
        F43, F44, F45, F46, F47, F48, F49, F50, F51, F52, F53, F54, F55, F56, F57, F58, F59, F60, F61, F62, F63,
        F64, F65, F66, F67, F68, F69, F70, F71, F72, F73, F74, F75, F76, F77, F78, F79, F80, F81, F82, F83, F84,
        F85, F86, F87, F88, F89, F90, F91, F92, F93, F94, F95, F96, F97, F98, F99, F100, F101, F102, F103, F104,
        F105, F106, F107, F108, F109, F110, F111, F112, F113, F114, F115, F116, F117, F118, F119, F120, F121,
        F122, F123, F124, F125, F126, F127, F128, F129, F130, F131, F132, F133, F134, F135, F136, F137, F138,
        F139, F140, F141, F142, F143, F144, F145, F146, F147, F148, F149, F150, F151, F152, F153, F154, F155,
        F156, F157, F158, F159, F160, F161, F162, F163, F164, F165, F166, F167, F168, F169, F170, F171, F172,
        F173, F174, F175, F176, F177, F178, F179, F180, F181, F182, F183, F184, F185, F186, F187, F188, F189,
        F190, F191, F192, F193, F194, F195, F196, F197, F198, F199, F200]
  sizes: [1000, 2000, 4000, 8000, 16000]
- server: excel
  tool: export_csv
  arguments:
    path: ledger-${size}.xlsx
    sheet: Sheet1
    csv_path: ledger-${size}.csv
    overwrite: true
  inputs:
    ledger-${size}.xlsx:
      kind: table
      columns:
        entry: id
        day: 2026-01-01..2026-06-30
        account: 4000..4999
        centre: [sales, support, plant, office]
        amount: 1.00..9000.00
  sizes: [1200, 2400, 4800, 9600, 19200]
- server: excel
  tool: format_range
  arguments:
    path: ledger-${size}.xlsx
    sheet: Sheet1
    range: A1:E1
    style: {bold: true}
  inputs:
    ledger-${size}.xlsx:
      kind: table
      columns:
        entry: id
        day: 2026-01-01..2026-06-30
        account: 4000..4999
        centre: [sales, support, plant, office]
        amount: 1.00..9000.00
  sizes: [1200, 2400, 4800, 9600, 19200]
