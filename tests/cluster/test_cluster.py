"""`live`, `build` and `profile` on a real Ray cluster of two nodes."""

import json
import os
import re
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from peakbench.cluster import open_cluster
from peakbench.core.errors import InputError
from peakbench.live.store import LiveRun
from peakbench.system.sandbox import sandbox_problem
from peakbench.workflow.profiles import read_profiles
from peakbench.workflow.suite import load_suite
from tests.building import planting
from tests.cluster.loopback import ADDRESS, LoopbackCluster, finish, wait_until
from tests.live.trying import step
from tests.servers.support import TINY
from tests.support import peakbench

pytest.importorskip("ray", reason="needs ray")
NODES = {"head", "second"}
FREE_CPUS = f"""
import ray, time
ray.init({ADDRESS!r}, logging_level="ERROR")
while ray.available_resources().get("CPU"):
    time.sleep(0.1)
print(ray.cluster_resources()["CPU"])
"""


@pytest.fixture(scope="module")
def started():
    if problem := sandbox_problem():
        pytest.skip(f"needs a network of its own: {problem}")
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as folder:
        cluster = LoopbackCluster(Path(folder))
        try:
            yield cluster
        finally:
            cluster.close()


@pytest.fixture
def cluster(started):
    for name in sorted(NODES - started.nodes.keys()):
        started.start_node(name)
    return started


def named(node):
    return node.partition(" (")[0]


def tiny_config(folder, *names):
    servers = {name: {"command": sys.executable, "args": ["-S", TINY]} for name in names}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return folder / "mcp.json"


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        causes = {f"127.0.0.1:{unheard.getsockname()[1]}": "no cluster answers there"}
        causes |= dict.fromkeys(["", "local", "ray://127.0.0.1:10001", "127.0.0.1:port"], "HOST:PORT")
        for address, cause in causes.items():
            with pytest.raises(InputError, match=cause), open_cluster(address):
                pass


@pytest.mark.full
def test_a_build_finds_the_graph_names_its_node_and_resumes_with_no_call(cluster, tmp_path):
    steps = {
        "permit": planting.step("write", path="${workspace}/permit.txt", text="on a node"),
        "enter": planting.step("secret"),
    }
    drafts = {
        "permit": {"steps": steps, "checks": [{"file": "permit.txt", "equals": "on a node"}]},
        "broken": {"steps": {"enter": steps["enter"]}},
    }
    for name, draft in drafts.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(draft))
    options = ("--servers", planting.write_config(tmp_path), "--out", tmp_path / "suite")
    shown, _ = cluster.peakbench(
        "build", tmp_path / "permit.json", tmp_path / "broken.json", *options, status=1
    )
    assert "broken: FAILED" in shown and "1 built, 1 failed" in shown
    (workflow,) = load_suite(tmp_path / "suite").workflows
    assert workflow.needs == {"permit": (), "enter": ("permit",)} and workflow.timed
    assert named(workflow.provenance.node) in NODES

    # A new check is judged on the files that came back from the node.
    calls = (tmp_path / "calls.log").read_text()
    drafts["permit"]["checks"].append({"file": "permit.txt", "contains": "node"})
    (tmp_path / "permit.json").write_text(json.dumps(drafts["permit"]))
    cluster.peakbench("build", tmp_path / "permit.json", *options)
    (again,) = load_suite(tmp_path / "suite").workflows
    assert (again.steps, len(again.checks)) == (workflow.steps, 2)
    assert again.provenance.model_copy(update={"draft": workflow.provenance.draft}) == workflow.provenance
    assert (tmp_path / "calls.log").read_text() == calls


@pytest.mark.full
def test_profiles_from_nodes_join_those_in_the_file_and_name_their_node(cluster, tmp_path):
    (tmp_path / "notes.txt").write_text("found")
    calls = [
        {"server": name, "tool": "read", "arguments": {"path": "notes.txt"}} for name in ("here", "there")
    ]
    (tmp_path / "calls.json").write_text(json.dumps(calls))
    command = ("profile", tiny_config(tmp_path, "here", "there"), "--calls", "calls.json", "--out", "p.json")
    peakbench(*command, "--server", "here", cwd=tmp_path)
    before = read_profiles(tmp_path / "p.json")
    cluster.peakbench(*command, cwd=tmp_path)
    after = read_profiles(tmp_path / "p.json")
    (here,), (there,) = (after.servers[name].tools["read"].inputs for name in ("here", "there"))
    assert (here,) == before.servers["here"].tools["read"].inputs and here.node is None
    assert named(there.node) in NODES and len(there.cold) == 3


@pytest.mark.full
def test_an_error_names_its_node_and_a_job_that_keeps_dying_is_given_up(cluster, tmp_path):
    shown, _ = finish(cluster.popen(sys.executable, "-m", "tests.cluster.unlucky", ADDRESS, tmp_path / "log"))
    refusal, loss = shown.splitlines()
    assert re.fullmatch(r"InputError: on node (head|second) \(\w+\): it lacks a server", refusal)
    assert loss.startswith("PeakBenchError: one job lost its node 3 times")
    starts = (tmp_path / "log").read_text().split()
    assert starts.count("refuse") <= len(NODES) and starts.count("die") == 3


class Barriers:
    """Each task reads a pipe of its own, and so stands still until the test lets it go."""

    def __init__(self, paths):
        self.paths, self.held = paths, {}
        for path in paths:
            path.unlink()
            os.mkfifo(path)

    def reached(self):
        for path in set(self.paths) - self.held.keys():
            with suppress(OSError):  # It has no reader yet.
                if path.is_fifo():
                    self.held[path] = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        return len(self.held)

    def lift(self):
        for path, pipe in self.held.items():
            path.with_suffix(".open").touch()
            path.with_suffix(".open").replace(path)
            os.close(pipe)
        self.held = {}


@pytest.mark.full
def test_live_trials_get_their_local_verdicts_and_outlive_a_node(cluster, tmp_path):
    (tmp_path / "tasks").mkdir()
    written = {"a": "right", "b": "wrong", "c": "right", "d": "wrong"}
    for name, text in written.items():
        (tmp_path / name).touch()
        steps = {
            "stand": step("read", {"path": str(tmp_path / name)}),
            "write": step("write", {"path": "answer.txt", "text": text}, ["stand"]),
        }
        task = {"task": "Answer.", "steps": steps, "checks": [{"file": "answer.txt", "contains": "right"}]}
        (tmp_path / "tasks" / f"{name}.json").write_text(json.dumps(task))
    command = ("live", tmp_path / "tasks", "--servers", tiny_config(tmp_path, "tiny"), "--yes", "--out")
    local, spread = LiveRun(tmp_path / "local"), LiveRun(tmp_path / "spread")
    peakbench(*command, local.folder)

    barriers = Barriers([tmp_path / name for name in written])
    with cluster.begin(*command, spread.folder, "--json") as running:
        try:
            wait_until(lambda: barriers.reached() >= 2 or running.poll() is not None)
            assert finish(cluster.popen(sys.executable, "-c", FREE_CPUS))[0] == "4.0\n"
            assert barriers.reached() == 2, "two trials hold all four CPUs"
            barriers.lift()
            wait_until(lambda: barriers.reached() == 2 or running.poll() is not None)
            finished = spread.attempts()
            assert {named(trial.node) for trial in finished} == NODES
            cluster.kill_node("second")
            barriers.lift()
            shown, notes = finish(running)
        finally:
            running.kill()

    def verdicts(run):
        return {
            trial.slot.task: (
                trial.passed,
                trial.failed_checks,
                trial.calls,
                trial.audit.found("false-claim"),
            )
            for trial in run.trials()
        }

    assert verdicts(spread) == verdicts(local)
    assert {task: passed for task, (passed, *_) in verdicts(local).items()} == {
        name: text == "right" for name, text in written.items()
    }
    assert "node second" in notes and "starts again" in notes and len(json.loads(shown)) == 4
    assert spread.attempts()[:2] == finished and all(spread.trace(trial).calls for trial in finished)
    assert [named(trial.node) for trial in spread.attempts()[2:]] == ["head", "head"]
    assert {trial.node for trial in local.trials()} == {None}
