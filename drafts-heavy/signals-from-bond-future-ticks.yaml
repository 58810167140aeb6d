format: 1
tier: medium
category: finance and market data
task: >-
  The bond future's ticks are at http://127.0.0.1:8750/files/ticks.csv. Make bars of ten ticks each, and keep
  them as bars.csv (bar, open, high, low, close, volume). Over all bars, compute the 14-bar RSI and average true
  range, and write the latest of each to signals.txt. Surveillance wants the ticks of more than 100 lots as large.csv,
  and a copy as large.csv.xz.
inputs:
  ticks.csv:
    kind: table
    size: 2000000
    small_size: 3000
    columns:
      tick: id
      price: 131.20..131.90
      lots: 1..250
      venue: [floor, screen, screen, block]
      broker: 100..999
steps:
  bars:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Store the bars.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('bars.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        intDiv(tick - 1, 10) AS bar, argMin(price, tick) AS open, max(price) AS high, min(price) AS low, argMax(price,
        tick) AS close, sum(lots) AS volume FROM url('http://127.0.0.1:8750/files/ticks.csv', CSVWithNames) GROUP
        BY 1 ORDER BY 1
    intended_needs: []
  series:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Fetch the highs, lows and closes in order.
    arguments:
      query: >-
        SELECT groupArray(high) AS highs, groupArray(low) AS lows, groupArray(close) AS closes FROM (SELECT intDiv(tick
        - 1, 10) AS bar, argMin(price, tick) AS open, max(price) AS high, min(price) AS low, argMax(price, tick)
        AS close, sum(lots) AS volume FROM url('http://127.0.0.1:8750/files/ticks.csv', CSVWithNames) GROUP BY
        1 ORDER BY 1)
    intended_needs: []
  large:
    server: clickhouse
    tool: run_chdb_select_query
    purpose: Extract the large ticks.
    arguments:
      query: >-
        INSERT INTO FUNCTION file('large.csv', CSVWithNames) SETTINGS engine_file_truncate_on_insert = 1 SELECT
        * FROM url('http://127.0.0.1:8750/files/ticks.csv', CSVWithNames) WHERE lots > 100 ORDER BY tick
    intended_needs: []
  strength:
    server: indicators
    tool: talib_compute_indicator
    purpose: Compute the relative strength index.
    arguments:
      indicator: RSI
      inputs: {close: '${steps.series.data.0.closes}'}
    intended_needs: [series]
  range:
    server: indicators
    tool: talib_compute_indicator
    purpose: Compute the average true range.
    arguments:
      indicator: ATR
      inputs: {high: '${steps.series.data.0.highs}', low: '${steps.series.data.0.lows}', close: '${steps.series.data.0.closes}'}
    intended_needs: [series]
  note:
    server: files
    tool: write_file
    purpose: Write down the latest readings.
    arguments: {path: signals.txt, content: 'RSI ${steps.strength.data.result.real.-1}, ATR ${steps.range.data.result.real.-1}'}
    intended_needs: [strength, range]
  shrink:
    server: archives
    tool: compress_file
    purpose: Compress surveillance's copy.
    arguments: {path: large.csv, output: large.csv.xz, level: 1}
    intended_needs: [large]
checks:
  - file: bars.csv
    sql: select count(*), max(volume) from data
    equals:
      - [200000, 2200]
  - file: signals.txt
    near: [53.231, 0.603]
    within: 0.01
  - file: large.csv
    sql: select count(*), min(lots) from data
    equals:
      - [1201073, 101]
  - file: large.csv.xz
    contains: [broker]
    min_bytes: 3000000
