"""Traces that `execute` and the gate really wrote, in a terminal, as JSON and in the page."""

import json

import pytest

from peakbench.report.page.timelines import MAX_POINTS, timeline_data
from peakbench.report.trace_summary import TraceSummary
from peakbench.report.trace_tables import calls_table
from peakbench.traces import Call, Load, TraceWriter
from peakbench.workflow.capacity import Capacity
from tests.execution.executing import step, write_files
from tests.gate.support import Bench, tiny
from tests.report.conftest import HOSTILE
from tests.support import peakbench


def write_traces(folder):
    """In the order of their names: an execution, a watching gate, and a trace that a kill cut short."""
    heavy = step("spike", {"mb": 60, "seconds": 0.2}, demand={"memory_mb": 80})
    steps = {HOSTILE: heavy, "other": heavy, "__proto__": step("die"), "after": step(needs="__proto__")}
    command = write_files(folder, steps, id=f"a{HOSTILE}", servers={"tiny": {"remembers": False}})
    peakbench(*command, "--policy", "critical-path", "--capacity", "memory_mb=100", "--yes", status=1)
    folder /= "out"
    bench = Bench(folder)
    options = ("--watch", "--trace", folder, "--capacity", "memory_mb=100")
    gate = bench.gate({"tiny": tiny("--threads")}, *options, demands={"wait": {"memory_mb": 60}})
    for call in [gate.begin_call("wait", seconds=0.3) for _ in range(2)]:
        gate.answer(call)
    gate.close()
    with TraceWriter(folder / "killed.trace.jsonl", "gate", Capacity()) as writer:
        writer.write(Call("1", "server", "tool", 0))
    return folder


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    return write_traces(tmp_path_factory.mktemp("traces"))


def test_the_terminal_tells_of_waits_failures_and_what_would_have_overflowed(traces):
    shown = " ".join(peakbench("report", traces).stdout.split())
    for finding in (
        "__proto__ lost its server: server 'tiny' exited with status 7",
        "after never started: it needs __proto__.",
        "other waited for memory from 0 s to",
        "The profiles put memory at up to",
        "The trace has no end",
    ):
        assert finding in shown


def test_traces_stand_beside_runs_in_json_and_in_the_page(traces, studied, tmp_path):
    found = json.loads(peakbench("report", studied, traces, "--json", "--html", tmp_path / "a.html").stdout)
    execution, _, cut = found["traces"]
    assert found["answer"] and execution["outcomes"] == {"ok": 2, "failed": 1, "refused": 1}
    assert execution["peak"]["memory_mb"] > 60 and execution["latency_s"] is None
    assert (cut["complete"], cut["peak"], cut["predicted"]) == (False, {}, None)
    assert all(f'data-view="{view}"' in (tmp_path / "a.html").read_text() for view in ("overview", "traces"))


def test_a_trace_is_not_overwritten_and_cannot_pass_a_requirement(traces):
    file = traces / "killed.trace.jsonl"
    assert "would replace an input" in peakbench("report", traces, "--html", file, status=2).stderr
    assert "need a run" in peakbench("report", file, "--require", "headline>=0.8", status=2).stderr


def test_a_long_trace_keeps_its_peak_and_its_troubles(tmp_path):
    with TraceWriter(tmp_path / "long", "gate", Capacity()) as writer:
        for at in range(1, 9000):
            writer.write(Load(at / 10, {"memory_mb": 999 if at == 5001 else 10}))
            writer.write(Call(str(at), "s", "t", at, at, at, at + 1, "killed" if at == 8000 else "ok"))
    account = TraceSummary.read(tmp_path / "long")
    drawn = timeline_data(account)
    points = drawn["curves"][0]["load"]
    assert len(points) <= MAX_POINTS and max(load for _, load in points) == 999
    assert drawn["omitted"] and any(call["outcome"] == "killed" for call in drawn["calls"])
    assert any("killed" in row for row in calls_table(account, 5).rows)
