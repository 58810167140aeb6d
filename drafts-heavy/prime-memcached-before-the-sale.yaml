format: 1
tier: medium
category: utility
task: >-
  The sale opens tomorrow. Fetch http://127.0.0.1:8750/files/help/faq.html and
  http://127.0.0.1:8750/files/help/terms.html as Markdown, up to 999,999 characters each, and keep them in
  Memcached for a day, under the keys faq and terms. Read both keys back into primed.txt. Also compress
  today's site.log to site.log.gz at level 9, to make room.
inputs:
  help/faq.html:
    kind: document
    size: 4500
    small_size: 6
    seed: 0
    title: Questions
    topics: [support]
    facts: [Parcels leave within two days.]
  help/terms.html:
    kind: document
    size: 3000
    small_size: 6
    seed: 1
    title: Terms
    topics: [support]
    facts: [Vouchers expire after a year.]
  site.log: {kind: log, size: 500000, small_size: 500}
steps:
  faq:
    server: fetch
    tool: fetch
    purpose: Convert the questions page.
    arguments: {url: 'http://127.0.0.1:8750/files/help/faq.html', max_length: 999999}
    intended_needs: []
  terms:
    server: fetch
    tool: fetch
    purpose: Convert the terms.
    arguments: {url: 'http://127.0.0.1:8750/files/help/terms.html', max_length: 999999}
    intended_needs: []
  cache_faq:
    server: memcached
    tool: cache_set
    purpose: Cache the questions.
    arguments: {key: faq, value: '${steps.faq.text}', expire: 86400}
    intended_needs: [faq]
  cache_terms:
    server: memcached
    tool: cache_set
    purpose: Cache the terms.
    arguments: {key: terms, value: '${steps.terms.text}', expire: 86400}
    intended_needs: [terms]
  back:
    server: memcached
    tool: cache_get_many
    purpose: See what the cache serves.
    arguments: {keys: [faq, terms]}
    intended_needs: [cache_faq, cache_terms]
  save:
    server: files
    tool: write_file
    purpose: Record what was served.
    arguments: {path: primed.txt, content: '${steps.back.text}'}
    intended_needs: [back]
  room:
    server: archives
    tool: compress_file
    purpose: Shrink the day's log.
    arguments: {path: site.log, output: site.log.gz, level: 9}
    intended_needs: []
checks:
  - {file: primed.txt, contains: [faq.html, terms.html, Vouchers expire after], min_bytes: 2000000}
  - {file: site.log.gz, contains: [POST /checkout], min_bytes: 1000000}
