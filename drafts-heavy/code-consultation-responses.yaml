format: 1
tier: easy
category: research and knowledge
task: >-
  responses.jsonl holds the answers to our public consultation, some sent twice. Drop the near copies into
  unique.jsonl. Then code those in two ways: by the labels energy, farming and travel in labelled.csv, and
  in five groups found from the texts in groups.csv.
inputs:
  responses.jsonl: {kind: corpus, size: 220, small_size: 8, topics: [energy, farming, travel]}
steps:
  weed:
    server: embeddings
    tool: remove_duplicates
    purpose: Leave out repeated answers.
    arguments: {source: responses.jsonl, output: unique.jsonl}
    intended_needs: []
  label:
    server: embeddings
    tool: classify_texts
    purpose: Apply the fixed labels.
    arguments: {source: unique.jsonl, labels: [energy, farming, travel], output: labelled.csv}
    intended_needs: [weed]
  group:
    server: embeddings
    tool: cluster_texts
    purpose: Find the groups.
    arguments: {source: unique.jsonl, clusters: 5, output: groups.csv}
    intended_needs: [weed]
checks:
  - {file: labelled.csv, sql: select count(distinct label) from data, equals: 3}
  - {file: labelled.csv, sql: select count(*) from data, at_least: 150, at_most: 215}
  - {file: groups.csv, sql: select count(distinct cluster) from data, equals: 5}
