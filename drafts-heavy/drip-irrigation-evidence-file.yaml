format: 1
tier: hard
category: research and knowledge
task: >-
  Assemble the evidence on drip irrigation for the minister. Save the first 100 literature hits as
  hits.jsonl, label them "crop yield" or "soil and water" in labelled.csv, and put the top paper's citation
  in top.bib. Save the papers per year as years.csv. Record the top paper in my knowledge graph under its
  id, with its title as the observation. Save the text of the farm census,
  http://127.0.0.1:8750/files/share/census.pdf, as census.txt. Turn the consultants' study.pdf into
  study.docx. Zip the labels, the citation and the census text as evidence.zip.
quotas: search_api=3/2s
inputs:
  share/census.pdf: {kind: book, size: 1300, small_size: 2, title: Farm census, topics: [farming], facts: [One farm in nine irrigates by drip.]}
  study.pdf: {kind: book, size: 36, small_size: 1, title: Study, topics: [farming], facts: [Payback takes seven seasons.]}
steps:
  hits:
    server: literature
    tool: search_papers
    purpose: Retrieve the papers.
    arguments: {query: drip irrigation, limit: 100, output: hits.jsonl}
    intended_needs: []
  census:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the census.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/share/census.pdf"}], include_full_text: true}
    intended_needs: []
  study:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the study.
    arguments: {uri: "file://${workspace}/study.pdf"}
    intended_needs: []
  yearly:
    server: literature
    tool: publication_trend
    purpose: Count the papers by year.
    arguments: {query: drip irrigation, output: years.csv}
    intended_needs: []
  label:
    server: embeddings
    tool: classify_texts
    purpose: Label the abstracts.
    arguments: {source: hits.jsonl, labels: [crop yield, soil and water], output: labelled.csv}
    intended_needs: [hits]
  cite:
    server: literature
    tool: export_bibtex
    purpose: Write the leading paper's citation.
    arguments: {paper_ids: ["${steps.hits.data.top.0.id}"], output: top.bib}
    intended_needs: [hits]
  record:
    server: memory
    tool: create_entities
    purpose: Remember the leading paper.
    arguments: {entities: [{name: "${steps.hits.data.top.0.id}", entityType: paper, observations: ["${steps.hits.data.top.0.title}"]}]}
    intended_needs: [hits]
  text:
    server: files
    tool: write_file
    purpose: Write the census's text.
    arguments: {path: census.txt, content: "${steps.census.data.results.0.data.full_text}"}
    intended_needs: [census]
  editable:
    server: pandoc
    tool: convert-contents
    purpose: Make the study editable.
    arguments: {contents: "${steps.study.text}", output_format: docx, output_file: study.docx}
    intended_needs: [study]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the evidence.
    arguments: {paths: [labelled.csv, top.bib, census.txt], output: evidence.zip}
    intended_needs: [label, cite, text]
checks:
  - {file: labelled.csv, sql: select count(distinct label) from data, equals: 2}
  - {file: years.csv, contains: '2020'}
  - {file: memory.jsonl, contains: drip irrigation}
  - {file: study.docx, contains: seven seasons}
  - {file: evidence.zip, contains: [labelled.csv, '@article', One farm in nine]}
