import inspect
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import peakbench as package
from peakbench.cli.main import make_app
from tests.docs.reference import every_command
from tests.evaluation.suites import BEST, REFUND, TIGHT, write_suite
from tests.support import ROOT, json_lines, peakbench


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("asap", {"latency_s": 4, "cva": 1, "solved": None, "optimality_gap": None}),
        ("serial", {"latency_s": 7, "cva": 0}),
        (
            "optimal",
            {"latency_s": 6, "strict_mru": 0.570833, "proven": True, "lower_bound_s": 6, "solved": True},
        ),
    ],
)
def test_schedule(policy, expected):
    result = json.loads(
        peakbench("schedule", REFUND, "--policy", policy, "--capacity", TIGHT, "--json").stdout
    )
    assert {name: result[name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert (result["capacity"], len(result["delays"])) == ({"cpu": 2, "memory_mb": 4000}, 4)


def test_the_timeline_marks_overload_and_keeps_names_as_text(tmp_path):
    steps = {name: {"duration_s": 1, "demand": {"cpu": 1}} for name in ("[bold]a", "b\x1b[2J")}
    (tmp_path / "w.json").write_text(json.dumps({"steps": steps}))
    drawn = peakbench("schedule", tmp_path / "w.json", "--policy", "asap", "--capacity", "cpu=1").stdout
    assert "[bold]a |█" in drawn
    assert "!!!| peak 2 of 1 core" in drawn
    assert "\x1b" not in drawn


@pytest.mark.parametrize(
    ("name", "text", "parts"),
    [
        ("a.json", BEST, {"planning": "exact", "scheduling": "solved"}),
        ("a.yaml", "requested_delay: {fraud: 2}", {"scheduling": "solved"}),
        ("a.json", '{"fraud": 2}', {"scheduling": "solved"}),
        ("a.txt", "Wait: {delays: {fraud: 2}}", {"scheduling": "solved"}),
        ("a.txt", "{fraud: 'order', decide: ['history', 'fraud']}", {"planning": "exact"}),
    ],
)
def test_score_gives_each_part_that_the_answer_has(tmp_path, name, text, parts):
    (tmp_path / name).write_text(text)
    scores = json.loads(peakbench("score", REFUND, tmp_path / name, "--capacity", TIGHT, "--json").stdout)
    assert {part: scores[part][parts[part]] for part in scores} == dict.fromkeys(parts, True)


@pytest.mark.slow
def test_a_run_of_the_baselines_is_reported_without_its_suite(tmp_path):
    suite = write_suite(tmp_path / "suite", 3)
    machines = json.loads(peakbench("suite", suite, "--json").stdout)["machines"]
    shown = peakbench("run", suite, "--limit", 2, cwd=tmp_path).stdout
    (folder,) = (tmp_path / "runs").iterdir()
    assert f"peakbench report runs/{folder.name}" in shown
    suite.rename(tmp_path / "gone")
    rows = json_lines(peakbench("report", folder, "--rows").stdout)
    assert len(rows) == 2 * (3 + 8 * 3)
    assert {(row["setting"], row["machine"]) for row in rows} == {
        ("plan", None),
        *(("policy", name) for name in machines),
    }
    assert all(row["solved"] for row in rows if row["agent"] == "optimal")
    assert json.loads(peakbench("report", folder, "--json").stdout)["runs"][0]["machines"] == machines


def test_with_no_search_an_unproven_list_schedule_stands_in():
    steps = {
        name: {"duration_s": seconds, "demand": {"cpu": 1}}
        for name, seconds in zip("abcde", (3, 3, 2, 2, 2), strict=True)
    }
    workflow = package.Workflow(steps=steps)
    for time_limit_s, expected in ((None, (6, True)), (0, (7, False))):
        score = package.score_schedule(workflow, {}, "cpu=2", time_limit_s=time_limit_s)
        assert (score.optimal_latency_s, score.proven, score.lower_bound_s) == (*expected, 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "missing"], "missing: No such file"),
        (["schedule", "missing"], "missing: there is no such file, folder or shipped workflow"),
        (["run", REFUND, "--capacity", "memory=4000"], "did you mean 'memory_mb'"),
        (["run", REFUND, "--base-url", "http://localhost:1"], "need a --model"),
        (["run", REFUND, "--time-limit", "inf"], "finite"),
        (["profile", "mcp.json", "--out", "p.json", "--model", "any", "--timeout", "inf"], "finite"),
        (["build", REFUND, "--stop-after", "inf"], "finite"),
        (["schedule", REFUND, "--policy", "cap-0"], "whole number from 1"),
        (["report", "."], "no run is stored here"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(tmp_path, arguments, message):
    done = peakbench(*arguments, cwd=tmp_path, status=2)
    assert message in done.stderr
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


def test_the_example_scheduler_runs(tmp_path):
    report = package.run(REFUND, agents=[str(ROOT / "examples" / "my_scheduler.py")], out=tmp_path)
    assert {(row["status"], row["valid"]) for row in report.rows()} == {("scored", True)}


def test_help_imports_nothing_heavy():
    program = "import sys; from peakbench.cli.main import make_app; make_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pydantic", "numpy", "rich", "asyncio", "mcp", "ortools"} & set(loaded)


def test_every_public_name_can_be_imported():
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__


@pytest.mark.parametrize("name", package.__all__)
def test_every_public_name_documents_its_arguments(name):
    thing = getattr(package, name)
    assert thing.__doc__ and not thing.__doc__.startswith(f"{name}(")
    if inspect.isfunction(thing):
        assert [one for one in inspect.signature(thing).parameters if f" {one}: " not in thing.__doc__] == []


def test_the_suggested_run_of_a_model_is_on_the_same_suite(tmp_path):
    (tmp_path / "my suite.yaml").write_text("steps: {only: {tool: look}}")
    assert "peakbench run 'my suite.yaml' --model" in peakbench("run", "my suite.yaml", cwd=tmp_path).stdout


@pytest.mark.parametrize("words", [("--verbose", "suite", REFUND), ("suite", REFUND, "--verbose")])
def test_verbose_logs_on_standard_error_from_either_side_of_the_command(words):
    done = peakbench(*words, "--json")
    assert done.stderr.count(f"peakbench.core.documents: reading {REFUND}") == 1
    assert json.loads(done.stdout)


def test_every_command_takes_verbose():
    for words, _ in every_command():
        assert "--verbose" in CliRunner().invoke(make_app(), [*words, "--help"]).output, words
