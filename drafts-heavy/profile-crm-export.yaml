format: 1
tier: easy
category: utility
task: >-
  Before we import crm/contacts.csv anywhere, I want to know what is in it. Save a summary of its columns, with
  the number of different values in each, as profile.txt.
inputs:
  crm/contacts.csv:
    kind: table
    size: 1000000
    small_size: 3000
    columns:
      contact: id
      name: name
      email: email
      city: city
      phone: 5550000..5999999
      joined: 2019-01-01..2026-06-30
steps:
  load:
    server: csv
    tool: load_csv_folder
    purpose: Read the export.
    arguments: {folder_path: crm}
    intended_needs: []
  profile:
    server: csv
    tool: get_data_summary
    purpose: Describe each column.
    arguments: {table_name: contacts}
    intended_needs: [load]
  note:
    server: files
    tool: write_file
    purpose: Write the findings down.
    arguments: {path: profile.txt, content: '${steps.profile.text}'}
    intended_needs: [profile]
checks:
  - {file: profile.txt, contains: [phone], near: [401255, 320]}
