format: 1
tier: hard
category: utility
task: >-
  The intranet goes off on Friday. From http://127.0.0.1:8750/files/intranet/ save wiki.html as Markdown in
  wiki.md (up to 999,999 characters), and the text of rules.pdf in rules.txt. Convert my minutes.html to
  minutes.docx. Keep staff.csv as staff.parquet, and count the requests for each path of site.log in
  visits.csv (path, requests). Pack site.log as log.tar.gz. Zip wiki.md, rules.txt, minutes.docx and
  visits.csv as intranet.zip, and put the SHA-256 of staff.parquet in staff.sha256.
inputs:
  intranet/wiki.html:
    kind: document
    size: 4500
    small_size: 6
    seed: 0
    title: Questions
    topics: [support]
    facts: [Parcels leave within two days.]
  intranet/rules.pdf:
    kind: book
    size: 1000
    small_size: 2
    seed: 3
    topics: [support]
    facts: [Visitors sign in at the gate.]
  minutes.html:
    kind: document
    size: 1500
    small_size: 6
    seed: 2
    title: Minutes
    topics: [support]
    facts: [The canteen closes in August.]
  staff.csv:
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
  site.log: {kind: log, size: 1000000, small_size: 500}
steps:
  wiki:
    server: fetch
    tool: fetch
    purpose: Convert the wiki.
    arguments: {url: 'http://127.0.0.1:8750/files/intranet/wiki.html', max_length: 999999}
    intended_needs: []
  keep_wiki:
    server: files
    tool: write_file
    purpose: Save the wiki.
    arguments: {path: wiki.md, content: '${steps.wiki.text}'}
    intended_needs: [wiki]
  rules:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the house rules.
    arguments: {sources: [{url: 'http://127.0.0.1:8750/files/intranet/rules.pdf'}], include_full_text: true}
    intended_needs: []
  keep_rules:
    server: files
    tool: write_file
    purpose: Save the rules.
    arguments: {path: rules.txt, content: '${steps.rules.data.results.0.data.full_text}'}
    intended_needs: [rules]
  minutes:
    server: pandoc
    tool: convert-contents
    purpose: Make the minutes editable.
    arguments: {input_file: minutes.html, input_format: html, output_format: docx, output_file: minutes.docx}
    intended_needs: []
  staff:
    server: duckdb
    tool: execute_query
    purpose: Archive the directory.
    arguments: {sql: 'COPY (FROM ''staff.csv'' ORDER BY name, id) TO ''staff.parquet'''}
    intended_needs: []
  visits:
    server: duckdb
    tool: execute_query
    purpose: Record which pages were used.
    arguments:
      sql: >-
        COPY (SELECT path, count(*) AS requests FROM read_csv('site.log', delim = ' ', header = false, names =
        ['time', 'level', 'method', 'path', 'status', 'took'], all_varchar = true) GROUP BY 1 ORDER BY 1) TO
        'visits.csv'
    intended_needs: []
  log:
    server: shell
    tool: shell_execute
    purpose: Archive the log.
    arguments: {command: [tar, -czf, log.tar.gz, site.log], directory: '${workspace}', timeout: 300}
    intended_needs: []
  bundle:
    server: archives
    tool: create_zip
    purpose: Pack what people may still want.
    arguments: {paths: [wiki.md, rules.txt, minutes.docx, visits.csv], output: intranet.zip}
    intended_needs: [keep_wiki, keep_rules, minutes, visits]
  digest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the directory.
    arguments: {paths: [staff.parquet], output: staff.sha256}
    intended_needs: [staff]
checks:
  - {file: intranet.zip, contains: [intranet/wiki.html, Visitors sign in, minutes.docx, visits.csv]}
  - {file: minutes.docx, contains: [canteen closes]}
  - {file: visits.csv, sql: select sum(requests) from data, equals: 1000000}
  - {file: staff.parquet, sql: select count(*) from data, equals: 700000}
  - {file: log.tar.gz, contains: [site.log, POST /checkout]}
  - {file: staff.sha256, matches: '[0-9a-f]{64}', contains: [staff.parquet]}
