format: 1
tier: medium
category: development
task: >-
  In the repository `shop`, src/vat.py returns the VAT as a string: `str(cents * 21 // 100)` should be `cents
  * 21 // 100`. Fix it and commit that file as "Return VAT as a number". For the reviewer, put in review.md
  the test suite's and mypy's (not strict, on shop/src) verdicts on the fixed code, and how many tokens the
  fixed shop/src takes when packed for a model.
inputs:
  shop: {kind: repository, size: 5500, small_size: 20}
  shop/src/vat.py: |
    def vat(cents: int) -> int:
        return str(cents * 21 // 100)
  tests/test_shop.py: |
    import importlib
    from pathlib import Path

    import pytest

    MODULES = [importlib.import_module(f"shop.src.{path.stem}") for path in sorted(Path("shop/src").glob("*.py"))]
    HELPERS = [getattr(m, name) for m in MODULES for name in dir(m) if name.startswith(("total", "filter", "group"))]


    @pytest.mark.parametrize("helper", HELPERS)
    def test_no_records_give_nothing(helper):
        assert not helper([])


    def test_vat():
        assert importlib.import_module("shop.src.vat").vat(1000) == 210
steps:
  fix:
    server: files
    tool: edit_file
    purpose: Correct the return value.
    arguments: {path: shop/src/vat.py, edits: [{oldText: str(cents * 21 // 100), newText: cents * 21 // 100}]}
    intended_needs: []
  test:
    server: pychecks
    tool: run_pytest_check
    purpose: Run the unit tests.
    arguments: {}
    intended_needs: [fix]
  types:
    server: pychecks
    tool: run_mypy_check
    purpose: Look for type errors.
    arguments: {target_directories: [shop/src], strict: false}
    intended_needs: [fix]
  pack:
    server: repomix
    tool: pack_codebase
    purpose: Measure the source in tokens.
    arguments: {directory: '${workspace}/shop/src', includePatterns: '*.py'}
    intended_needs: [fix]
  stage:
    server: git
    tool: git_add
    purpose: Put the file in the index.
    arguments: {repo_path: shop, files: [src/vat.py]}
    intended_needs: [fix]
  commit:
    server: git
    tool: git_commit
    purpose: Record the correction.
    arguments: {repo_path: shop, message: Return VAT as a number}
    intended_needs: [stage]
  note:
    server: files
    tool: write_file
    purpose: Write the reviewer's note.
    arguments:
      path: "review.md"
      content: |
        ${steps.test.text}

        ${steps.types.text}

        Tokens: ${steps.pack.data.totalTokens}
    intended_needs: [test, types, pack]
checks:
  - {file: shop, git: HEAD:src/vat.py, contains: return cents * 21 // 100}
  - {file: shop, git: log, contains: Return VAT as a number}
  - {file: review.md, contains: [Passed, No type errors], lacks: Failed}
