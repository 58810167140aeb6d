format: 1
tier: medium
category: utility
task: >-
  Move the service handbook at http://127.0.0.1:8750/files/manuals/handbook.pdf into MongoDB, one document for
  each page (page, text), in the collection pages of the database support. Give it a text index. As a test,
  search it for "thermocouple", and save the pages found in found.txt.
inputs:
  manuals/handbook.pdf:
    kind: book
    size: 1500
    small_size: 2
    seed: 2
    topics: [support]
    facts: [Replace the thermocouple if the flame dies.]
steps:
  read:
    server: pdf_reader
    tool: read_pdf
    purpose: Get the text of each page.
    arguments: {sources: [{url: 'http://127.0.0.1:8750/files/manuals/handbook.pdf', pages: 1-1500}]}
    intended_needs: []
  insert:
    server: mongodb
    tool: insert-many
    purpose: Store the pages.
    arguments:
      connectionId: preconfigured
      database: support
      collection: pages
      documents: '${steps.read.data.results.0.data.page_texts}'
    intended_needs: [read]
  index:
    server: mongodb
    tool: create-index
    purpose: Index the pages' words.
    arguments:
      connectionId: preconfigured
      database: support
      collection: pages
      name: words
      definition: [{type: classic, keys: {text: text}}]
    intended_needs: []
  find:
    server: mongodb
    tool: find
    purpose: Try a search.
    arguments:
      connectionId: preconfigured
      database: support
      collection: pages
      filter: {$text: {$search: thermocouple}}
      projection: {_id: 0}
    intended_needs: [insert, index]
  save:
    server: files
    tool: write_file
    purpose: Keep the test's result.
    arguments: {path: found.txt, content: '${steps.find.data.documents} '}
    intended_needs: [find]
checks:
  - {file: found.txt, contains: [thermocouple, page]}
