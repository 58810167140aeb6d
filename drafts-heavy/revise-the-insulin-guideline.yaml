format: 1
tier: medium
category: research and knowledge
task: >-
  Our committee is revising its insulin guideline. Convert the published guideline.html to guideline.md, and
  make the working copy guideline.docx from that. Index the members' comments.jsonl as comments.index, and
  save the three comments nearest to "dosing during fasting" as fasting.json. Save the first 100 papers on
  "diabetes care" as papers.csv, and the references of the top one as references.csv.
quotas: search_api=3/2s
inputs:
  guideline.html: {kind: document, size: 2600, small_size: 8, title: Insulin guideline, topics: [health], facts: [Review the dose every three months.]}
  comments.jsonl: {kind: corpus, size: 170, small_size: 8, topics: [health], facts: [Patients who fast in Ramadan need a lower dose.]}
steps:
  source:
    server: pandoc
    tool: convert-contents
    purpose: Make the Markdown source.
    arguments: {input_file: guideline.html, input_format: html, output_format: markdown, output_file: guideline.md}
    intended_needs: []
  index:
    server: embeddings
    tool: build_index
    purpose: Index the comments.
    arguments: {source: comments.jsonl, output: comments.index}
    intended_needs: []
  papers:
    server: literature
    tool: search_papers
    purpose: Retrieve the papers.
    arguments: {query: diabetes care, limit: 100, output: papers.csv}
    intended_needs: []
  copy:
    server: pandoc
    tool: convert-contents
    purpose: Make the working copy.
    arguments: {input_file: guideline.md, output_format: docx, output_file: guideline.docx}
    intended_needs: [source]
  fasting:
    server: embeddings
    tool: search_index
    purpose: Find the comments on fasting.
    arguments: {index: comments.index, query: dosing during fasting, output: fasting.json}
    intended_needs: [index]
  cited:
    server: literature
    tool: list_references
    purpose: List what the leading paper cites.
    arguments: {paper_id: "${steps.papers.data.top.0.id}", output: references.csv}
    intended_needs: [papers]
checks:
  - {file: guideline.docx, contains: every three months}
  - {file: fasting.json, contains: Ramadan}
  - {file: papers.csv, sql: select count(*) from data, at_least: 20}
  - {file: references.csv, sql: select count(*) from data, at_least: 1}
