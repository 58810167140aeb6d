import json
import os
import pty
import signal
import subprocess
import sys
import uuid

import pytest

from peakbench.traces import read_trace
from peakbench.workflow.suite import load_suite
from tests.catalogue.installed import installed_server
from tests.execution.executing import step, write_files
from tests.servers.support import eventually, marked, need_sandbox
from tests.support import PEAKBENCH, ROOT, peakbench

ASAP = ("--policy", "asap")


@pytest.mark.slow
def test_nothing_runs_without_consent_and_all_is_shown_but_secrets(tmp_path):
    steps = {"a": step("write", {"path": str(tmp_path / "ran"), "text": "\x1b[2K\u202e" + "x" * 500 + "end"})}
    flags = ("--api-key", "sk-after-a-flag", "db://me:sk-in-a-url@host")
    command = write_files(tmp_path, steps, *flags, inputs={"run.sh": {"text": "rm -r"}})
    shown = peakbench(*command, *ASAP, status=2, stdin=subprocess.DEVNULL).stderr
    assert all(
        part in shown for part in ("tiny_server.py", "NOT sandboxed", "tiny/write", "xend", "rm -r", "--yes")
    )
    assert not any(part in shown for part in ("sk-", "\x1b", "\u202e"))
    keyboard, terminal = pty.openpty()
    for answer, status in ((b"n\n", 2), (b"y\n", 0)):
        assert not (tmp_path / "ran").exists() and not (tmp_path / "out").exists()
        os.write(keyboard, answer)
        done = peakbench(*command, *ASAP, status=status, stdin=terminal)
    assert (tmp_path / "ran").exists() and "Every step succeeded" in done.stdout
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.slow
def test_only_an_unchanged_shipped_workflow_needs_no_consent(tmp_path):
    need_sandbox()
    workflow = min(load_suite().workflows, key=lambda one: sum(one.server_of(s).startup_s for s in one.steps))
    for name in workflow.servers:
        installed_server(name)
    options = ("--policy", "optimal", "--machine", "small", "--out", tmp_path, "--json")
    found = json.loads(peakbench("execute", workflow.id, *options, stdin=subprocess.DEVNULL).stdout)
    assert found["passed"] and found["capacity"]["memory_mb"] and found["peak"]["memory_mb"]
    (tmp_path / "same-id.json").write_text(json.dumps(workflow.to_data() | {"inputs": {"a": {"text": "b"}}}))
    refusal = peakbench("execute", tmp_path / "same-id.json", *ASAP, status=2, stdin=subprocess.DEVNULL)
    assert "add --yes" in refusal.stderr


@pytest.mark.slow
def test_an_overload_is_told_from_the_measured_load_and_not_from_the_profiles(tmp_path):
    """By their figures, `harmless` is far too big and `heavy` fits. In fact it is the other way round."""
    steps = {
        "harmless": step(demand={"memory_mb": 900}),
        "heavy": step("spike", {"mb": 300}, needs=["harmless"], demand={"memory_mb": 1}),
    }
    options = (*ASAP, "--capacity", "memory_mb=200", "--yes", "--json")
    found = json.loads(peakbench(*write_files(tmp_path, steps), *options).stdout)
    (overload,) = found["overloads"]
    assert (overload["basis"], overload["peak_steps"]) == ("measured", ["heavy"])
    assert overload["peak"] == found["peak"]["memory_mb"] > 300
    assert overload["start_s"] >= found["calls"][0]["end_s"]


def test_an_agents_reply_is_executed_and_a_failed_check_exits_with_1(tmp_path):
    command = write_files(tmp_path, {"a": step()}, checks=[{"file": "never"}])
    (tmp_path / "reply.txt").write_text('I would wait: {"delays": {"a": 0.2}}')
    found = json.loads(
        peakbench(*command, "--delays", tmp_path / "reply.txt", "--yes", "--json", status=1).stdout
    )
    assert found["failed_checks"] == ["never: no such file"]
    assert found["calls"][0]["start_s"] >= 0.199 and found["predicted"]["latency_s"] == 1.2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "one of --policy and --delays"),
        (("--policy", "asp"), "did you mean 'asap'"),
        ((*ASAP, "--machine", "tiny"), "choose from small"),
        ((*ASAP, "--enforce", "--yes"), "--enforce needs a memory capacity"),
    ],
)
def test_bad_options_leave_no_trace(tmp_path, options, message):
    assert message in peakbench(*write_files(tmp_path, {"a": step()}), *options, status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("number", "outcome"), [(signal.SIGINT, "cancelled"), (signal.SIGKILL, "unfinished")]
)
def test_an_interruption_leaves_no_process_and_a_readable_trace(tmp_path, number, outcome):
    mark = uuid.uuid4().hex
    command = write_files(tmp_path, {"a": step("wait", {"seconds": 600})}, mark)
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [*PEAKBENCH, *command, *ASAP, "--yes"], stdout=subprocess.DEVNULL, env=env
    ) as running:
        eventually(lambda: any("sent_s" in file.read_text() for file in tmp_path.glob("out/*")))
        running.send_signal(number)
    assert running.returncode == (130 if number == signal.SIGINT else -number)
    eventually(lambda: not marked(mark))
    trace = read_trace(next(tmp_path.glob("out/*")))
    assert [call.outcome for call in trace.calls] == [outcome]
    assert (trace.summary is None) == (number == signal.SIGKILL)


@pytest.mark.slow
def test_the_reality_benchmark_resumes_and_counts_overflows(tmp_path):
    servers = {"tiny": {"resident": {"memory_mb": 10}, "startup_s": 0.05}}
    write_files(tmp_path, {"a": step("spike", {"mb": 80}, demand={"memory_mb": 20})}, servers=servers)
    places = [
        "--suite",
        tmp_path / "flow.json",
        "--servers",
        tmp_path / "mcp.json",
        "--out",
        tmp_path / "out",
    ]
    command = [sys.executable, "-m", "benchmarks.reality", *places]
    first, second = (
        subprocess.run([*command, *more], cwd=ROOT, capture_output=True, text=True, check=False)
        for more in (["--stop-after", "0"], [])
    )
    assert "2 of 3 runs left" in first.stderr and second.stderr.count(" under ") == 2
    assert "| prediction | all | 0 | 0 | 3 | 0 |" in second.stdout  # The profile is wrong on purpose.
