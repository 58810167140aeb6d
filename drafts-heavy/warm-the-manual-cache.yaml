format: 1
tier: medium
category: utility
task: >-
  Our support site's cache is empty after the restart. Put the full text of
  http://127.0.0.1:8750/files/manuals/boiler.pdf and http://127.0.0.1:8750/files/manuals/pump.pdf in the Redis
  hash "manuals", as the fields boiler and pump. Then read both fields back into served.txt, in that order, so
  that I can see what visitors will get.
inputs:
  manuals/boiler.pdf:
    kind: book
    size: 1400
    small_size: 2
    seed: 0
    topics: [support]
    facts: [Bleed the boiler each autumn.]
  manuals/pump.pdf:
    kind: book
    size: 1000
    small_size: 2
    seed: 1
    topics: [support]
    facts: [Never run the pump dry.]
steps:
  boiler:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the boiler's manual.
    arguments: {sources: [{url: 'http://127.0.0.1:8750/files/manuals/boiler.pdf'}], include_full_text: true}
    intended_needs: []
  pump:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the pump's manual.
    arguments: {sources: [{url: 'http://127.0.0.1:8750/files/manuals/pump.pdf'}], include_full_text: true}
    intended_needs: []
  cache_boiler:
    server: redis
    tool: hset
    purpose: Cache the boiler's text.
    arguments: {name: manuals, key: boiler, value: '${steps.boiler.data.results.0.data.full_text}'}
    intended_needs: [boiler]
  cache_pump:
    server: redis
    tool: hset
    purpose: Cache the pump's text.
    arguments: {name: manuals, key: pump, value: '${steps.pump.data.results.0.data.full_text}'}
    intended_needs: [pump]
  test_boiler:
    server: redis
    tool: hget
    purpose: Read the boiler's text back.
    arguments: {name: manuals, key: boiler}
    intended_needs: [cache_boiler]
  test_pump:
    server: redis
    tool: hget
    purpose: Read the pump's text back.
    arguments: {name: manuals, key: pump}
    intended_needs: [cache_pump]
  save:
    server: files
    tool: write_file
    purpose: Record what the cache serves.
    arguments:
      path: served.txt
      content: |
        ${steps.test_boiler.text}

        ${steps.test_pump.text}
    intended_needs: [test_boiler, test_pump]
checks:
  - {file: served.txt, in_order: [Bleed the boiler, run the pump dry], min_bytes: 5000000}
