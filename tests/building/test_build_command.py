"""`peakbench build`, on a user's own config."""

import json
import sys
import tempfile

import pytest

from peakbench.workflow.suite import load_suite
from tests.building.planting import KEY, step, write_config
from tests.support import ROOT, peakbench

pytestmark = pytest.mark.slow
DRAFT = {
    "task": "Get a permit and use it.",
    "servers": ["files"],  # The list that `live` takes.
    "steps": {
        "permit": step("write", path="${workspace}/permit.txt", text="yes"),
        "enter": step("secret") | {"intended_needs": ["permit"], "demand": {"doors": 1}},
        "keep": step("remember", key="k", value="${steps.enter.text}"),
        "fetch": step("recall", key="k") | {"intended_needs": ["keep"]},
    },
    "checks": [{"file": "permit.txt", "equals": "yes"}],
}


def calls(folder):
    return [line.split() for line in (folder / "calls.log").read_text().splitlines()]


def build(folder, drafts, *options, status=0):
    (folder / "drafts").mkdir(exist_ok=True)
    for name, draft in drafts.items():
        (folder / "drafts" / f"{name}.json").write_text(json.dumps(draft))
    where = [folder / "drafts", "--servers", write_config(folder), "--out", folder / "suite"]
    return peakbench("build", *where, *options, status=status)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    return folder, build(folder, {"permit": DRAFT}), load_suite(folder / "suite").workflows[0], calls(folder)


def test_the_output_holds_the_graph_and_the_figures(built):
    _, done, workflow, _ = built
    assert workflow.needs == {"permit": (), "enter": ("permit",), "keep": ("enter",), "fetch": ("keep",)}
    assert "not intended: keep needs enter: its arguments hold ${steps.enter.text}" in done.stdout
    assert workflow.servers["files"].tools["recall"] == "Get a value from memory."
    assert 3 < workflow.servers["files"].resident["memory_mb"] < 60
    assert workflow.steps["enter"].demand["doors"] == 1
    for measured in workflow.steps.values():
        assert measured.duration_s == sorted(sample.duration_s for sample in measured.samples)[1]
        assert len(measured.samples) == 3


def test_a_step_is_timed_on_a_fresh_process_unless_it_needs_the_memory(built):
    *_, log = built
    end = max(at for at, (_, tool) in enumerate(log) if tool == "recall") + 1
    process = {tool: pid for pid, tool in log[end - 4 : end]}
    assert process["remember"] == process["recall"]
    assert len(set(process.values())) == 3


def test_the_output_holds_no_path_or_secret(built):
    folder, _, workflow, _ = built
    assert "no permit in ${workspace} or ... for key ..." in workflow.steps["enter"].evidence["permit"].detail
    text = (folder / "suite" / "permit.json").read_text()
    assert not [word for word in (KEY, str(ROOT), tempfile.gettempdir(), sys.executable) if word in text]


def test_rewording_runs_nothing_and_new_checks_are_still_judged(built):
    folder, _, workflow, log = built
    build(folder, {"permit": DRAFT | {"task": "Other words.", "checks": [{"file": "*.txt"}]}})
    (reworded,) = load_suite(folder / "suite").workflows
    assert (reworded.task, reworded.steps) == ("Other words.", workflow.steps)
    done = build(folder, {"permit": DRAFT | {"checks": [{"file": "permit.txt", "lacks": "yes"}]}}, status=1)
    assert "a check fails: permit.txt: 'yes' should not be there" in done.stdout
    assert calls(folder) == log


def test_slices_resume_and_a_failing_draft_stops_no_other(tmp_path):
    drafts = {name: {"steps": {"say": step("echo", value=name)}} for name in "ab"}
    drafts["c"] = {"steps": {"say": step("ecko")}}
    done = build(tmp_path, drafts, "--until", "recover", "--jobs", "2", status=1)
    assert "c: FAILED: step 'say': server 'files' has no tool 'ecko'; did you mean 'echo'?" in done.stdout
    (tmp_path / "drafts" / "c.json").unlink()
    assert "1 built, 0 failed, 1 left" in build(tmp_path, {}, "--stop-after", "0", status=1).stdout
    assert "2 built, 0 failed, 0 left" in build(tmp_path, {}, "--stop-after", "0").stdout
    before = len(calls(tmp_path))
    build(tmp_path, {}, "--series", "second", "--stop-after", "0", status=1)
    assert len(calls(tmp_path)) >= before + 3


def test_try_shows_results_and_a_bad_draft_is_named(tmp_path):
    early = {"steps": {"a": step("echo", value="${steps.b.text}"), "b": step("echo", value=1)}}
    done = build(tmp_path, {"permit": DRAFT, "early": early}, "--until", "try", "--json", status=2)
    assert json.loads(done.stdout)[0]["results"]["permit"] == "wrote ${workspace}/permit.txt"
    assert (
        "early.json: steps.a.arguments: ${steps.b.text} refers to a step that has not yet run" in done.stderr
    )
    assert "files: permit.txt (3 B)" in done.stderr
