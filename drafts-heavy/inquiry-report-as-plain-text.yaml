format: 1
tier: easy
category: research and knowledge
task: >-
  I want to grep the whole public inquiry. Its main report is at
  http://127.0.0.1:8750/files/share/report.pdf, and I have annex-a.pdf and annex-b.pdf here. Put the full
  text of all three, in that order, in inquiry.txt.
inputs:
  share/report.pdf: {kind: book, size: 1400, small_size: 2, facts: [The sluice gate failed at 03:40.]}
  annex-a.pdf: {kind: book, size: 600, small_size: 2, seed: 1, facts: [No engineer was on call that night.]}
  annex-b.pdf: {kind: book, size: 400, small_size: 2, seed: 2, facts: [The alarm had been silenced in May.]}
steps:
  report:
    server: pdf_reader
    tool: read_pdf
    purpose: Read the main report.
    arguments: {sources: [{url: "http://127.0.0.1:8750/files/share/report.pdf"}], include_full_text: true}
    intended_needs: []
  first:
    server: pdf_reader
    tool: read_pdf
    purpose: Read annex A.
    arguments: {sources: [{path: annex-a.pdf}], include_full_text: true}
    intended_needs: []
  second:
    server: pdf_reader
    tool: read_pdf
    purpose: Read annex B.
    arguments: {sources: [{path: annex-b.pdf}], include_full_text: true}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the text file.
    arguments: {path: inquiry.txt, content: "${steps.report.data.results.0.data.full_text}\n\n${steps.first.data.results.0.data.full_text}\n\n${steps.second.data.results.0.data.full_text}"}
    intended_needs: [report, first, second]
checks:
  - {file: inquiry.txt, in_order: [sluice gate failed, No engineer was on call, alarm had been silenced]}
