format: 1
tier: easy
category: research and knowledge
task: >-
  I need the tender papers as one Markdown file for a language model. Convert specification.pdf,
  conditions.pdf and questions.docx, and join them in that order in tender.md.
inputs:
  specification.pdf: {kind: book, size: 50, small_size: 1, title: Specification, topics: [energy], facts: [The array must deliver 12 megawatts.]}
  conditions.pdf: {kind: book, size: 24, small_size: 1, seed: 1, title: Conditions, topics: [finance], facts: [Bids close on 30 September.]}
  questions.docx: {kind: document, size: 5000, small_size: 8, title: Questions, topics: [support], facts: [Site visits are on Fridays.]}
steps:
  specification:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the specification.
    arguments: {uri: "file://${workspace}/specification.pdf"}
    intended_needs: []
  conditions:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the conditions.
    arguments: {uri: "file://${workspace}/conditions.pdf"}
    intended_needs: []
  questions:
    server: markitdown
    tool: convert_to_markdown
    purpose: Read the bidders' questions.
    arguments: {uri: "file://${workspace}/questions.docx"}
    intended_needs: []
  join:
    server: files
    tool: write_file
    purpose: Write the combined file.
    arguments: {path: tender.md, content: "${steps.specification.text}\n\n${steps.conditions.text}\n\n${steps.questions.text}"}
    intended_needs: [specification, conditions, questions]
checks:
  - {file: tender.md, in_order: [12 megawatts, 30 September, Site visits are on Fridays]}
