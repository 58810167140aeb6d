"""The name `heavy`, wherever a suite or a shipped workflow is taken, and the command that rebuilds it."""

import json
import shutil
import subprocess
import sys

import pytest

from peakbench.cli.execute_command import _case
from peakbench.core.storage import cache_folder
from peakbench.live.task import task_files
from peakbench.scoring.machines import derive_machines
from peakbench.workflow.profiles import CURVES_FILE, read_profiles
from peakbench.workflow.suite import (
    SHIPPED_SUITES,
    is_shipped,
    load_suite,
    load_workflow,
    path_named,
    workflow_files,
)
from tests.building.planting import step
from tests.catalogue.installed import installed_server
from tests.servers.support import need_sandbox
from tests.support import ROOT, peakbench

HEAVY = SHIPPED_SUITES["heavy"]


def test_a_folder_of_that_name_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert path_named("heavy") == HEAVY
    (tmp_path / "heavy").mkdir()
    shutil.copy(ROOT / "examples/refund.yaml", tmp_path / "heavy")
    assert [workflow.id for workflow in load_suite("heavy").workflows] == ["refund"]


def test_no_two_shipped_workflows_share_an_id():
    names = [file.name for folder in SHIPPED_SUITES.values() for file in workflow_files(folder)]
    assert len(set(names)) == len(names)


def test_its_workflows_are_shipped_ones_with_machines_of_their_own():
    suite = load_suite("heavy")
    first = suite.workflows[0]
    assert is_shipped(first) and not is_shipped(first.model_copy(update={"task": "Another."}))
    assert task_files(["heavy"])[0] == path_named(first.id)
    own, other = (
        derive_machines(each.workflows)["small"].over(first.quotas) for each in (suite, load_suite())
    )
    assert _case(first, None, "small").capacity == own
    assert _case(first, None, "peakbench:small").capacity == other


@pytest.mark.slow
def test_a_run_of_it_resumes_and_is_reported(tmp_path):
    for _ in range(2):
        peakbench("run", "heavy", "--limit", "1", "--out", "run", cwd=tmp_path)
    assert "1 workflow" in peakbench("report", "run", cwd=tmp_path).stdout
    assert json.loads((tmp_path / "run/run.json").read_text())["suite"] == "heavy"
    about = json.loads(peakbench("suite", "heavy", "--json", cwd=tmp_path).stdout)
    assert about["with_the_first_suite"]["servers"] >= max(about["origins"]["servers"], 31)


def executed_workflows():
    """CI runs the workflows whose servers it installs anyway, and the full check runs the rest."""
    in_ci = {"medium-format-print-master", "first-responder-coverage-pack"}
    for file in workflow_files(HEAVY):
        yield pytest.param(file.stem, marks=pytest.mark.slow if file.stem in in_ci else pytest.mark.full)


@pytest.mark.parametrize("name", list(executed_workflows()))
def test_a_workflow_of_it_runs_for_real_and_passes_its_checks(name, tmp_path):
    need_sandbox()
    for server in load_workflow(path_named(name)).servers:
        installed_server(server)
    done = peakbench("execute", name, "--policy", "asap", "--out", tmp_path, "--json")
    assert json.loads(done.stdout)["passed"]


@pytest.mark.full
def test_a_rebuild_skips_what_is_built_even_without_its_cache(tmp_path):
    installed_server("files")
    read = step("read_text_file", path="${workspace}/app.log")
    draft = {"inputs": {"app.log": {"kind": "log", "small_size": 5}}, "steps": {"read": read}}
    (tmp_path / "drafts/curves").mkdir(parents=True)
    curve = read | {"inputs": {"app.log": {"kind": "log"}}, "sizes": [10, 100]}
    (tmp_path / "drafts/curves/files.json").write_text(json.dumps([curve]))

    def rebuild(**drafts):
        for name, content in drafts.items():
            (tmp_path / f"drafts/{name}.json").write_text(json.dumps(content))
        where = ["--drafts", tmp_path / "drafts", "--out", tmp_path / "out"]
        command = [sys.executable, "-m", "benchmarks.rebuild_heavy", *where]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert "2 built" in rebuild(a=draft, b=draft | {"task": "Read it."})
    assert (
        len(read_profiles(tmp_path / "out" / CURVES_FILE).servers["files"].tools["read_text_file"].inputs)
        == 2
    )
    shutil.rmtree(cache_folder("build-1"))
    said = rebuild(b=draft | {"task": "Read it again."})
    assert "1 of 2 workflows are already built" in said and "b: measured" in said and "a: " not in said
    assert "Curves of cost against size: tools 1" in peakbench("suite", tmp_path / "out").stdout
