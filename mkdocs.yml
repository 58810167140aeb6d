site_name: PeakBench
site_description: Does an LLM agent know what depends on what, and does it stay within budget?
strict: true

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            heading_level: 3
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Start:
      - Overview: index.md
      - Tutorial: tutorial.md
  - Benchmark an agent:
      - running.md
      - models.md
      - python.md
      - episodes.md
      - report.md
      - ci.md
  - Make your own suite:
      - profiling.md
      - building.md
      - synthesizing.md
      - importing.md
  - Run on real servers:
      - executing.md
      - gate.md
      - machine.md
      - live.md
      - your-code.md
      - harnesses.md
      - templates.md
      - comparing.md
      - records.md
      - cluster.md
  - Concepts:
      - concepts.md
      - metrics.md
      - episode-rules.md
      - accounting.md
      - admission.md
      - suite.md
      - heavy.md
      - paper.md
      - architecture.md
  - Help:
      - glossary.md
      - troubleshooting.md
  - Reference:
      - commands.md
      - api.md
      - workflows.md
      - inputs.md
      - catalogue.md
      - toolbox.md
      - formats.md
      - limits.md
      - speed.md
