import json
import os

import pytest

from peakbench.core.errors import InputError
from peakbench.importers.files import add_to_suite, import_files
from peakbench.workflow.suite import load_suite
from tests.importers.samples import PSPLIB, TOOLS, TRIP, import_one, row, save, trace
from tests.support import peakbench


def ids_in(folder):
    return sorted(workflow.id for workflow in load_suite(folder).workflows)


def test_files_are_recognised_by_content_and_importing_again_changes_nothing(tmp_path):
    files = [save(tmp_path / "a/x.json", PSPLIB), save(tmp_path / "b/X.sm", trace())]
    files += [save(tmp_path / "suite.dat", PSPLIB), save(tmp_path / "rows", [TRIP])]
    out = tmp_path / "out"
    done = peakbench("import", *files, "--out", out)
    assert "Wrote 4 workflows" in done.stdout
    assert "this one is 'X-2'" in done.stderr
    assert "4 already there" in peakbench("import", *reversed(files), "--out", out).stdout
    assert ids_in(out) == ["X-2", "rows-001", "suite", "x"]


def test_bad_rows_are_refused_one_by_one(tmp_path):
    rows = [row(("var1", "a", {"x": "$var2$"}), ("var2", "b", {})), TRIP, row(), {"input": "no calls"}]
    done = peakbench("import", save(tmp_path / "rows.json", rows), "--out", tmp_path / "out", status=1)
    for cause in ("row 1: a refers to var2", "row 3: it calls no tool", "row 4: output: this field is"):
        assert cause in done.stderr
    assert ids_in(tmp_path / "out") == ["rows-002"]


def test_a_files_text_cannot_command_the_terminal_and_the_next_command_can_be_typed(tmp_path):
    rows = save(tmp_path / "rows.json", [row(("var1", "a\x1b[2J", {"x": "$var2$"})), TRIP])
    env = os.environ | {"PEAKBENCH_COMMAND": "python3 start"}
    done = peakbench("import", rows, "--out", "my suite", status=1, cwd=tmp_path, env=env)
    assert "a\\x1b[2J refers to var2" in done.stderr
    assert "Next: python3 start run 'my suite'" in done.stdout


def test_an_unknown_file_stops_everything(tmp_path):
    files = save(tmp_path / "a.sm", PSPLIB), save(tmp_path / "notes.txt", "Hello")
    done = peakbench("import", *files, "--out", tmp_path / "out", status=2)
    assert "notes.txt: not a PSPLIB instance" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", "PK", "unpack it"),
        ("a.json", " ", "empty"),
        ("a.json", '{"workflow": ', "not valid JSON"),
        ("a.jsonl", '{"a": 1}\n{"a": 2}\n', "not a PSPLIB instance"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "a.jsonl:2:.*not valid JSON"),
        ("a.trace.jsonl", '{"type": "trace"}\n{"type": "end"}\n', "needs no import; run peakbench report"),
        ("a.json", TOOLS, "add its data file"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        import_files([save(tmp_path / name, content)])


@pytest.mark.parametrize(("name", "own_id"), [("sample.json", "mine"), ("mine.yaml", "sample")])
def test_a_workflow_of_the_users_own_is_never_replaced(tmp_path, name, own_id):
    own = save(tmp_path / "out" / name, {"id": own_id, "steps": {"a": {}}})
    before = own.read_bytes()
    add_to_suite([import_one(tmp_path, PSPLIB)], own.parent)
    assert own.read_bytes() == before
    assert ids_in(own.parent) == [own_id, "sample-2"]


def test_a_source_is_not_overwritten_by_its_own_import(tmp_path):
    source = save(tmp_path / "reads.json", trace())
    with pytest.raises(InputError, match="holds only workflows"):
        add_to_suite(import_files([source]).workflows, tmp_path)


@pytest.mark.parametrize(("count", "line_end"), [(1, "\n"), (2, "\n"), (3, "\r\n\r\n")])
def test_json_lines_are_rows_that_may_describe_their_own_tools(tmp_path, count, line_end):
    calls = [
        {"label": "$var_1", "name": "locate", "arguments": {"city": "Lima"}},
        {"label": "$var_2", "name": "greet", "arguments": {"at": "$var_1.result$"}},
    ]
    line = json.dumps({"input": "Greet Lima.", "output": calls, "tools": TOOLS})
    imported = import_files([save(tmp_path / "rows.jsonl", (line + line_end) * count)])
    assert [workflow.needs for workflow in imported.workflows] == [
        {"locate": (), "greet": ("locate",)}
    ] * count
    assert imported.workflows[0].servers["maps"].tools == {"locate": "Finds a city."}
    assert imported.notes[0].endswith("no spec file describes 1 of its 2 tools")
