format: 1
tier: easy
category: utility
task: >-
  Rehearse our move to MySQL. Load subscribers.csv into a table subscribers, with an index on phone. From it
  write shared-phones.csv, the numbers that several subscribers have (phone, count, no header), and
  reloaded.csv, all rows in order of id with no header, so that I can compare them with the source.
inputs:
  subscribers.csv:
    kind: table
    size: 700000
    small_size: 2000
    columns:
      id: id
      name: name
      email: email
      city: city
      phone: 5550000..5999999
      joined: 2019-01-01..2026-06-30
steps:
  table:
    server: mysql
    tool: execute_sql
    purpose: Define the new table.
    arguments:
      query: >-
        CREATE TABLE subscribers (id int PRIMARY KEY, name varchar(60), email varchar(80), city varchar(30),
        phone int, joined date, KEY (phone))
    intended_needs: []
  fill:
    server: mysql
    tool: execute_sql
    purpose: Import the old system's export.
    arguments:
      query: >-
        LOAD DATA INFILE '${workspace}/subscribers.csv' INTO TABLE subscribers FIELDS TERMINATED BY ',' IGNORE
        1 LINES
    intended_needs: [table]
  shared:
    server: mysql
    tool: execute_sql
    purpose: List the numbers that are not unique.
    arguments:
      query: >-
        SELECT phone, count(*) FROM subscribers GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 INTO OUTFILE
        '${workspace}/shared-phones.csv' FIELDS TERMINATED BY ','
    intended_needs: [fill]
  dump:
    server: mysql
    tool: execute_sql
    purpose: Write the rows out again.
    arguments:
      query: >-
        SELECT * FROM subscribers ORDER BY id INTO OUTFILE '${workspace}/reloaded.csv' FIELDS TERMINATED BY
        ','
    intended_needs: [fill]
checks:
  - {file: shared-phones.csv, matches: '^5\d{6},\d+\s', min_bytes: 1500000}
  - {file: reloaded.csv, sql: select count(*) from data, at_least: 699999, at_most: 700000}
