limit_mb: 500
target: 1.15
one_at_a_time: []
calls:
  - server: duckdb
    tool: execute_query
    arguments:
      sql: SELECT count(*) FROM (SELECT customer, note, list(amount) AS a FROM '$name.csv' GROUP BY ALL) WHERE len(a) > 0
    inputs:
      $name.csv: {kind: table, size: $size, seed: $seed, columns: {id: id, customer: name, note: sentence, amount: 2.50..480.00}}
    sizes: [20000, 60000, 400000]
    training: [[1], [1]]
