"""How long a gate's calls waited, and the estimate of the overload that this avoided."""

import json

import pytest

from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import Call, TraceWriter
from peakbench.workflow.capacity import Capacity
from tests.support import peakbench
from tests.traces.test_load import call, samples

HEAVY = {"memory_mb": 300}
IN_TURN = [call("build", at, at + 2, queued_s=0, expected=HEAVY) for at in (0, 2, 4)]


@pytest.fixture
def summary(tmp_path):
    def of(*entries, capacity="memory_mb=400", source="gate"):
        with TraceWriter(tmp_path / "a.trace.jsonl", source, Capacity.parse(capacity)) as writer:
            for entry in entries:
                writer.write(entry)
            writer.finish()
        return TraceSummary.read(tmp_path / "a.trace.jsonl")

    return of


def test_the_terminal_the_json_and_the_page_tell_the_waits_and_the_estimate(summary, tmp_path):
    path = summary(*IN_TURN, *samples("memory_mb", 310, 450, 320)).path
    shown = " ".join(peakbench("report", path).stdout.split())
    brief = " ".join(peakbench("report", path, "--html", tmp_path / "a.html").stdout.split())
    assert "6.00 1.90" in brief and "Avoided is an estimate" in brief
    for sentence in (
        "2 of 3 calls waited, for 6 s in all: the median wait was 3 s, and the longest 4 s.",
        "Estimate: waiting avoided about 1.9 s of memory overload.",
        "would have reached 900 MB, over the capacity of 400 MB for 2 s.",
        "It was measured at up to 450 MB, over the capacity of 400 MB for 0.1 s.",
    ):
        assert sentence in shown and sentence in (tmp_path / "a.html").read_text()
    (data,) = json.loads(peakbench("report", path, "--json").stdout)["traces"]
    assert data["waiting"] == {"calls": 2, "total_s": 6, "median_s": 3, "longest_s": 4}
    assert data["avoided"]["memory_mb"]["estimated_avoided_s"] == 1.9


def test_what_is_unknown_is_not_zero(summary):
    refused = Call("r", "s", "t", 0, end_s=5, outcome="refused")
    found = summary(*IN_TURN, refused, capacity="memory_mb=400,cpu=2,api=1/5s")
    assert set(found.avoided) == {"memory_mb", "cpu"}
    memory, cpu = found.avoided["memory_mb"], found.avoided["cpu"]
    assert (memory.measured_peak, memory.measured_overload_s, memory.calls_left_out) == (None, None, 1)
    assert (cpu.estimated_peak, cpu.estimated_avoided_s) == (None, None)
    said = " ".join(found.findings())
    assert "CPU was avoided is unknown" in said and "not measured. The estimate leaves out 1 call" in said


def test_predictions_that_are_too_high_earn_no_credit(summary):
    found = summary(
        call("a", 0, 2, expected=HEAVY), call("b", 0, 2, expected=HEAVY), *samples("memory_mb", 9)
    )
    assert found.avoided["memory_mb"].estimated_avoided_s == 0 and "Estimate" not in " ".join(
        found.findings()
    )


def test_an_execution_has_no_estimate(summary):
    found = summary(*IN_TURN, source="execute")
    assert (found.waiting, found.avoided) == (None, {})
