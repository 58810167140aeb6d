format: 1
tier: easy
category: research and knowledge
task: >-
  Add two standards to my notes vault in full: the wiring rules at
  http://127.0.0.1:8750/files/share/wiring.pdf as standards/wiring.md, and my copy of metering.pdf as
  standards/metering.md. Tag both notes "standard" in their front matter.
inputs:
  share/wiring.pdf: {kind: book, size: 1300, small_size: 2, title: Wiring rules, topics: [energy], facts: [Earth rods are tested every five years.]}
  metering.pdf: {kind: book, size: 800, small_size: 2, seed: 1, title: Metering code, topics: [energy], facts: [Meters are sealed by the installer.]}
steps:
  wiring:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the wiring rules.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/share/wiring.pdf"}], include_full_text: true}
    intended_needs: []
  metering:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the metering code.
    arguments: {sources: [{path: metering.pdf}], include_full_text: true}
    intended_needs: []
  wiring_note:
    server: vault
    tool: write
    purpose: File the wiring note.
    arguments: {path: standards/wiring.md, content: "${steps.wiring.data.results.0.data.full_text}", frontmatter: {tags: [standard]}}
    intended_needs: [wiring]
  metering_note:
    server: vault
    tool: write
    purpose: File the metering note.
    arguments: {path: standards/metering.md, content: "${steps.metering.data.results.0.data.full_text}", frontmatter: {tags: [standard]}}
    intended_needs: [metering]
checks:
  - {file: standards/wiring.md, in_order: [tags, standard, Earth rods are tested]}
  - {file: standards/metering.md, in_order: [tags, standard, Meters are sealed]}
