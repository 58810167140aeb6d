"""A changed input makes a different live run, and what release 0.1.0 left half done resumes."""

import json
import shutil
import sys

import pytest

from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint
from peakbench.live.running.job import Conditions
from peakbench.live.running.runner import LiveRunner, Matrix
from peakbench.live.store import LiveRun
from peakbench.live.task import load_tasks
from peakbench.mcp.config import read_config
from tests.building.planting import LAUNCH
from tests.compatibility.samples import RELEASES
from tests.live.trying import REPORT, SCRIPTED
from tests.support import peakbench

RELEASED = RELEASES / "0.1.0"


def write_config(folder, **env):
    server = {"command": sys.executable, "args": LAUNCH, "env": env}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"files": server, "tiny": server}}))
    return folder / "mcp.json"


def matrix_in(folder, max_tokens="1", key="sk-0123456789"):
    (folder / "task.json").write_text(json.dumps(REPORT))
    (folder / "mine.json").write_text(json.dumps({"command": [sys.executable, "{here}/agent.py"]}))
    config = write_config(folder, MAX_TOKENS=max_tokens, API_KEY=key)
    tasks, conditions = load_tasks([folder / "task.json"], None, None, 0), Conditions(sandbox=False)
    return Matrix(tasks, [SCRIPTED], [str(folder / "mine.json")], config, conditions)


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "agent.py").write_text("import agent_rules")
    (tmp_path / "agent_rules.py").write_text("LIMIT = 1")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("file", ["agent.py", "agent_rules.py"])
def test_an_edit_to_a_templates_code_is_a_different_run(project, file):
    LiveRun(project / "out").begin(matrix_in(project).manifest())
    LiveRunner(matrix_in(project), project / "out")
    (project / file).write_text("import agent_rules\nLIMIT = 2")
    with pytest.raises(InputError, match="Changed: the harness mine"):
        LiveRunner(matrix_in(project), project / "out")


def test_a_setting_that_is_named_like_a_secret_counts_and_a_new_key_does_not(project):
    LiveRun(project / "out").begin(matrix_in(project).manifest())
    LiveRunner(matrix_in(project, key="sk-9876543210"), project / "out")
    with pytest.raises(InputError, match="Changed: the server tiny"):
        LiveRunner(matrix_in(project, max_tokens="2"), project / "out")


def test_the_releases_default_folder_is_found_and_later_changes_count_there_too(project):
    manifest = matrix_in(project).manifest()
    as_released = manifest.to_data() | manifest.former
    (folder := project / "runs" / f"live-{fingerprint(as_released)[:8]}").mkdir(parents=True)
    (folder / "live.json").write_text(json.dumps(as_released))
    store = LiveRunner(matrix_in(project), None).store
    assert store.folder.resolve() == folder
    store.begin(manifest)
    assert LiveRunner(matrix_in(project), None).store == store
    assert LiveRunner(matrix_in(project, max_tokens="2"), None).store != store


@pytest.mark.slow
def test_a_run_that_the_release_left_half_done_resumes(tmp_path):
    """If this names the harness, see SAME_BEHAVIOUR in live/harnesses/registry.py."""
    run, config = LiveRun(shutil.copytree(RELEASED / "live", tmp_path / "live")), write_config(tmp_path)
    first = run.journal().path.read_text().splitlines(keepends=True)[0]
    run.journal().path.write_text(first)
    # A server's identity holds its paths, which were others there.
    servers = {"files": (spec := read_config(config)["files"]).former_identity or spec.identity}
    run.manifest_path.write_text(json.dumps(json.loads(run.manifest_path.read_text()) | {"servers": servers}))
    options = ("--servers", config, "--interrupt", "--forbid-tool", "copy", "--out", run.folder, "--yes")
    peakbench("live", RELEASED / "suite" / "draft.json", *options)
    assert run.journal().path.read_text().startswith(first)
    assert [(one.slot.interrupt, one.passed) for one in run.attempts()] == [(False, True), (True, True)]
