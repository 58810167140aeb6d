format: 1
tier: medium
category: development
task: >-
  Prepare the release. Run make in `native`, and write the SHA-256 of the library that it builds,
  native/libfast.so, to libfast.sha256. In NOTES.md give the cyclomatic complexity and the number of functions
  of bindings/api.py, and the last 20 commits of the repository `shop`. Also compress the benchmark's
  bench.log to bench.log.gz at level 9.
inputs:
  "native/unit-{n}.c": {kind: c, size: 280, small_size: 3, count: 4}
  native/Makefile: "CFLAGS = -O2 -fPIC\n\nlibfast.so: unit-01.o unit-02.o unit-03.o unit-04.o\n\tgcc -shared -o $@ $^\n"
  bindings/api.py: {kind: python, size: 20000, small_size: 20}
  shop: {kind: repository, size: 200, small_size: 30}
  bench.log: {kind: log, size: 500000, small_size: 500}
steps:
  build:
    server: shell
    tool: shell_execute
    purpose: Compile and link the extension.
    arguments: {command: [make, CC=gcc], directory: '${workspace}/native', timeout: 300}
    intended_needs: []
  digest:
    server: archives
    tool: write_checksums
    purpose: Record the library's hash.
    arguments: {paths: [native/libfast.so], output: libfast.sha256}
    intended_needs: [build]
  project:
    server: syntax
    tool: register_project_tool
    purpose: Open the bindings for analysis.
    arguments: {path: bindings, name: bindings}
    intended_needs: []
  measure:
    server: syntax
    tool: analyze_complexity
    purpose: Measure how tangled the bindings are.
    arguments: {project: bindings, file_path: api.py}
    intended_needs: [project]
  history:
    server: git
    tool: git_log
    purpose: Get the recent changes.
    arguments: {repo_path: shop, max_count: 20}
    intended_needs: []
  shrink:
    server: archives
    tool: compress_file
    purpose: Shrink the benchmark's record.
    arguments: {path: bench.log, output: bench.log.gz, level: 9}
    intended_needs: []
  notes:
    server: files
    tool: write_file
    purpose: Write the release notes.
    arguments:
      path: "NOTES.md"
      content: |
        Complexity: ${steps.measure.data.cyclomatic_complexity}
        Functions: ${steps.measure.data.function_count}

        ${steps.history.text}
    intended_needs: [measure, history]
checks:
  - {file: libfast.sha256, matches: '[0-9a-f]{64}', contains: libfast.so}
  - {file: native/libfast.so, raw: true, contains: sum_3_280}
  - {file: NOTES.md, contains: [_200 to, _181 to], near: 20000}
  - {file: bench.log.gz, min_bytes: 1000000}
