format: 1
tier: easy
category: development
task: >-
  We are choosing a job queue. Fetch the vendors' one-page manuals alder.html, birch.html and cedar.html from
  http://127.0.0.1:8750/files/ and put the first 1,500 characters of each, as Markdown, in queues.md.
inputs:
  alder.html: {kind: document, size: 5000, small_size: 10, title: Alder manual, topics: [software], seed: 0}
  birch.html: {kind: document, size: 2500, small_size: 10, title: Birch manual, topics: [software], seed: 1}
  cedar.html: {kind: document, size: 2300, small_size: 10, title: Cedar manual, topics: [software], seed: 2}
steps:
  alder:
    server: fetch
    tool: fetch
    purpose: Read the opening of Alder's manual.
    arguments: {url: http://127.0.0.1:8750/files/alder.html, max_length: 1500}
    intended_needs: []
  birch:
    server: fetch
    tool: fetch
    purpose: Read the opening of Birch's manual.
    arguments: {url: http://127.0.0.1:8750/files/birch.html, max_length: 1500}
    intended_needs: []
  cedar:
    server: fetch
    tool: fetch
    purpose: Read the opening of Cedar's manual.
    arguments: {url: http://127.0.0.1:8750/files/cedar.html, max_length: 1500}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the comparison notes.
    arguments:
      path: "queues.md"
      content: |
        ${steps.alder.text}

        ${steps.birch.text}

        ${steps.cedar.text}
    intended_needs: [alder, birch, cedar]
checks:
  - {file: queues.md, contains: [alder.html, birch.html, cedar.html], min_bytes: 4500}
