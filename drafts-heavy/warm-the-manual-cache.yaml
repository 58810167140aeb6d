format: 1
tier: medium
category: utility
task: >-
  Our support site's cache is empty after the restart. Put the full text of
  http://127.0.0.1:8750/files/manuals/boiler.pdf and http://127.0.0.1:8750/files/manuals/pump.pdf in the Redis
  hash "manuals", as the fields boiler and pump. Then read the hash back and save it as manuals.json, so that
  the next warm-up is quicker.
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
  back:
    server: redis
    tool: hgetall
    purpose: Read what the cache now holds.
    arguments: {name: manuals}
    intended_needs: [cache_boiler, cache_pump]
  save:
    server: files
    tool: write_file
    purpose: Keep the snapshot.
    arguments: {path: manuals.json, content: '${steps.back.text}'}
    intended_needs: [back]
checks:
  - {file: manuals.json, json: boiler, contains: Bleed the boiler}
  - {file: manuals.json, json: pump, contains: run the pump dry}
