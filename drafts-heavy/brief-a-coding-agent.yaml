format: 1
tier: hard
category: development
task: >-
  Get our code ready for a coding agent. Generate a skill named shop-api from `api` with Repomix, and zip
  api/.claude as skill.zip. Write AGENTS.md with the test suite's verdict, the number of functions in
  schema/models.py, and the source of legacyDiscount from the symbol index of `web` (in legacy.js). Add an
  entity "Shop schema" of type module to the knowledge graph, with that number of functions as an observation.
inputs:
  api: {kind: python, size: 20000, small_size: 20}
  web: {kind: javascript, size: 20000, small_size: 20}
  web/legacy.js: |
    export function legacyDiscount(total) {
      return total * 0.85;
    }
  schema/models.py: {kind: python, size: 20000, small_size: 20}
  lib: {kind: python, size: 3000, small_size: 20}
  tests/test_lib.py: |
    import importlib
    from pathlib import Path

    import pytest

    MODULES = [importlib.import_module(f"lib.{path.stem}") for path in sorted(Path("lib").glob("*.py"))]
    HELPERS = [getattr(m, name) for m in MODULES for name in dir(m) if name.startswith(("total", "filter", "group"))]


    @pytest.mark.parametrize("helper", HELPERS)
    def test_no_records_give_nothing(helper):
        assert not helper([])
steps:
  skill:
    server: repomix
    tool: generate_skill
    purpose: Turn the service into reference material.
    arguments: {directory: '${workspace}/api', skillName: shop-api}
    intended_needs: []
  bundle:
    server: archives
    tool: create_zip
    purpose: Bundle the skill for sharing.
    arguments: {paths: [api/.claude], output: skill.zip}
    intended_needs: [skill]
  test:
    server: pychecks
    tool: run_pytest_check
    purpose: Run the unit tests.
    arguments: {}
    intended_needs: []
  register:
    server: syntax
    tool: register_project_tool
    purpose: Open the schema for analysis.
    arguments: {path: schema, name: schema}
    intended_needs: []
  measure:
    server: syntax
    tool: analyze_complexity
    purpose: Count the schema's functions.
    arguments: {project: schema, file_path: models.py}
    intended_needs: [register]
  remember:
    server: memory
    tool: create_entities
    purpose: Enter the schema in the knowledge graph.
    arguments: {entities: [{name: Shop schema, entityType: module, observations: ['Functions: ${steps.measure.data.function_count}']}]}
    intended_needs: [measure]
  project:
    server: codeindex
    tool: set_project_path
    purpose: Choose the front end for indexing.
    arguments: {path: '${workspace}/web'}
    intended_needs: []
  index:
    server: codeindex
    tool: build_deep_index
    purpose: Extract every symbol.
    arguments: {}
    intended_needs: [project]
  body:
    server: codeindex
    tool: get_symbol_body
    purpose: Get the old discount rule's source.
    arguments: {file_path: legacy.js, symbol_name: legacyDiscount}
    intended_needs: [index]
  guide:
    server: files
    tool: write_file
    purpose: Write the agent's briefing.
    arguments:
      path: "AGENTS.md"
      content: |
        # Shop

        ${steps.test.text}

        Schema functions: ${steps.measure.data.function_count}

        ${steps.body.data.code}
    intended_needs: [test, measure, body]
checks:
  - {file: skill.zip, contains: [SKILL.md, shop-api, _20000(]}
  - {file: AGENTS.md, contains: ['Passed: 2245', total * 0.85], near: 20000}
  - {file: memory.jsonl, contains: Shop schema, near: 20000}
