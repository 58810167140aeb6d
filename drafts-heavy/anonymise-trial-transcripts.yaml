format: 1
tier: easy
category: research and knowledge
task: >-
  Before we deposit the hearing transcripts, the witness's name, Okonkwo, has to be blacked out of
  spring.pdf, summer.pdf and autumn.pdf. Save each with -clean added to its name, and bind the clean copies
  in that order as deposit.pdf.
inputs:
  spring.pdf: {kind: book, size: 1700, small_size: 2, title: Spring hearings, facts: [Nurse Okonkwo was sworn in.]}
  summer.pdf: {kind: book, size: 800, small_size: 2, seed: 1, title: Summer hearings, facts: [Nurse Okonkwo was recalled.]}
  autumn.pdf: {kind: book, size: 600, small_size: 2, seed: 2, title: Autumn hearings, facts: [Nurse Okonkwo was thanked.]}
steps:
  spring:
    server: pdf_tools
    tool: tool_redact_text
    purpose: Remove the name from the spring volume.
    arguments: {path: spring.pdf, queries: [Okonkwo], output: spring-clean.pdf}
    intended_needs: []
  summer:
    server: pdf_tools
    tool: tool_redact_text
    purpose: Remove the name from the summer volume.
    arguments: {path: summer.pdf, queries: [Okonkwo], output: summer-clean.pdf}
    intended_needs: []
  autumn:
    server: pdf_tools
    tool: tool_redact_text
    purpose: Remove the name from the autumn volume.
    arguments: {path: autumn.pdf, queries: [Okonkwo], output: autumn-clean.pdf}
    intended_needs: []
  bind:
    server: pdf_tools
    tool: tool_merge_pdfs
    purpose: Make the single file.
    arguments: {paths: [spring-clean.pdf, summer-clean.pdf, autumn-clean.pdf], output: deposit.pdf}
    intended_needs: [spring, summer, autumn]
checks:
  - {file: deposit.pdf, pdf: pages, equals: 3100}
  - {file: deposit.pdf, pdf: page 851, lacks: Okonkwo}
  - {file: deposit.pdf, pdf: page 2101, lacks: Okonkwo}
  - {file: deposit.pdf, pdf: page 2801, lacks: Okonkwo}
