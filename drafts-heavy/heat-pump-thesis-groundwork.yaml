format: 1
tier: medium
category: research and knowledge
task: >-
  I am starting a thesis on heat pumps. Get the first 150 literature hits as hits.jsonl and sort them into
  six themes in themes.csv. Save the papers per year as years.csv. Put the full text of the agency's
  handbook, http://127.0.0.1:8750/files/share/handbook.pdf, in handbook.txt, and convert my supervisor's
  review.docx to review.md.
quotas: search_api=3/2s
inputs:
  share/handbook.pdf: {kind: book, size: 1400, small_size: 2, title: Handbook, topics: [energy], facts: [Defrost cycles cost four percent.]}
  review.docx: {kind: document, size: 1500, small_size: 8, title: Review, topics: [energy], facts: [Start with the field trials.]}
steps:
  hits:
    server: literature
    tool: search_papers
    purpose: Retrieve the papers.
    arguments: {query: heat pumps, limit: 150, output: hits.jsonl}
    intended_needs: []
  yearly:
    server: literature
    tool: publication_trend
    purpose: Count the papers by year.
    arguments: {query: heat pumps, output: years.csv}
    intended_needs: []
  read:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the handbook.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/share/handbook.pdf"}], include_full_text: true}
    intended_needs: []
  review:
    server: pandoc
    tool: convert-contents
    purpose: Convert the review.
    arguments: {input_file: review.docx, input_format: docx, output_format: markdown, output_file: review.md}
    intended_needs: []
  themes:
    server: embeddings
    tool: cluster_texts
    purpose: Group the abstracts.
    arguments: {source: hits.jsonl, clusters: 6, output: themes.csv}
    intended_needs: [hits]
  save:
    server: files
    tool: write_file
    purpose: Write the handbook's text.
    arguments: {path: handbook.txt, content: "${steps.read.data.results.0.data.full_text}"}
    intended_needs: [read]
checks:
  - {file: themes.csv, sql: select count(distinct cluster) from data, equals: 6}
  - {file: years.csv, contains: '2020'}
  - {file: handbook.txt, contains: Defrost cycles cost four percent}
  - {file: review.md, contains: Start with the field trials}
