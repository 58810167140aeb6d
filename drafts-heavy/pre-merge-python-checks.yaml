format: 1
tier: easy
category: development
task: >-
  Before I merge: run the test suite, type-check `lib` with mypy (not strict), and run Pylint on the new
  package `billing`. Put what all three report in checks.md.
inputs:
  lib: {kind: python, size: 3000, small_size: 20}
  billing: {kind: python, size: 1600, small_size: 20, seed: 1}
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
  test:
    server: pychecks
    tool: run_pytest_check
    purpose: Run the unit tests.
    arguments: {}
    intended_needs: []
  types:
    server: pychecks
    tool: run_mypy_check
    purpose: Look for type errors in the library.
    arguments: {target_directories: [lib], strict: false}
    intended_needs: []
  lint:
    server: pychecks
    tool: run_pylint_check
    purpose: Review the new package's style.
    arguments: {target_directories: [billing]}
    intended_needs: []
  report:
    server: files
    tool: write_file
    purpose: Write the note for the pull request.
    arguments:
      path: "checks.md"
      content: |
        # Tests

        ${steps.test.text}

        # Types

        ${steps.types.text}

        # Pylint

        ${steps.lint.text}
    intended_needs: [test, types, lint]
checks:
  - {file: checks.md, contains: ['Passed: 2245', No type errors, W0718, billing/]}
