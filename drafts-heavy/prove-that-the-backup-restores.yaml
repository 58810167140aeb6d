format: 1
tier: easy
category: utility
task: >-
  Our insurer wants proof that backups restore. Back up the folder `office` as office.tar.gz, and unpack that
  into the empty folder `drill`. Write the SHA-256 of the originals to before.sha256, and of the restored
  files to after.sha256.
inputs:
  office/customers.csv:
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
  office/readings.csv:
    kind: table
    size: 1500000
    small_size: 2000
    columns:
      reading: id
      meter: 1..60000
      day: 2026-01-01..2026-06-30
      litres: 0..900
      state: [ok, ok, ok, ok, ok, ok, ok, ok, ok, fault]
  office/site.log: {kind: log, size: 1000000, small_size: 500}
  drill: {kind: folder}
steps:
  before:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the originals.
    arguments: {paths: [office], output: before.sha256}
    intended_needs: []
  backup:
    server: shell
    tool: shell_execute
    purpose: Make the backup.
    arguments: {command: [tar, -czf, office.tar.gz, office], directory: '${workspace}', timeout: 300}
    intended_needs: []
  restore:
    server: shell
    tool: shell_execute
    purpose: Restore it elsewhere.
    arguments: {command: [tar, -xzf, office.tar.gz, -C, drill], directory: '${workspace}', timeout: 300}
    intended_needs: [backup]
  after:
    server: archives
    tool: write_checksums
    purpose: Fingerprint what came back.
    arguments: {paths: [drill], output: after.sha256}
    intended_needs: [restore]
checks:
  - {file: before.sha256, matches: '[0-9a-f]{64}', contains: [office/customers.csv, office/site.log]}
  - file: after.sha256
    matches: '[0-9a-f]{64}'
    contains: [drill/office/customers.csv, drill/office/site.log]
  - {file: drill/office/readings.csv, sql: select count(*) from data, equals: 1500000}
