format: 1
tier: easy
category: utility
task: >-
  We are leaving our help desk software. Keep all of tickets.csv as tickets.parquet, sorted by city and
  ticket, and write each city's number of tickets to cities.csv (city, tickets). Add the texts of the tickets
  that took 4,000 minutes or more to the Chroma collection "hard-cases", with their numbers as ids.
inputs:
  tickets.csv:
    kind: table
    size: 400000
    small_size: 16000
    columns: {ticket: id, city: city, minutes: 1..4000, text: sentence}
steps:
  pick:
    server: duckdb
    tool: execute_query
    purpose: Get the tickets that took longest.
    arguments:
      sql: >-
        SELECT list(text ORDER BY ticket), list(ticket::text ORDER BY ticket) FROM 'tickets.csv' WHERE minutes
        >= 4000
    intended_needs: []
  index:
    server: chroma
    tool: chroma_add_documents
    purpose: Make the hard cases searchable by meaning.
    arguments:
      collection_name: hard-cases
      documents: '${steps.pick.data.rows.0.0}'
      ids: '${steps.pick.data.rows.0.1}'
    intended_needs: [pick]
  keep:
    server: duckdb
    tool: execute_query
    purpose: Archive every ticket.
    arguments: {sql: 'COPY (FROM ''tickets.csv'' ORDER BY city, ticket) TO ''tickets.parquet'''}
    intended_needs: []
  count:
    server: duckdb
    tool: execute_query
    purpose: Count the tickets of each city.
    arguments:
      sql: >-
        COPY (SELECT city, count(*) AS tickets FROM 'tickets.csv' GROUP BY 1 ORDER BY 1) TO 'cities.csv'
    intended_needs: []
checks:
  - {file: chroma/chroma.sqlite3, sql: select count(*) from embeddings, at_least: 70, at_most: 130}
  - {file: tickets.parquet, sql: select count(*) from data, equals: 400000}
  - {file: cities.csv, sql: select sum(tickets) from data, equals: 400000}
