"""What is said of traces that are written here entry by entry, so that every figure is known."""

import pytest

from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import Call, Load, Overflow, TraceWriter, read_trace
from peakbench.workflow.capacity import Capacity
from tests.compatibility.samples import RELEASES


@pytest.fixture
def findings(tmp_path):
    def of(capacity, *entries):
        with TraceWriter(tmp_path / "trace", "gate", Capacity.parse(capacity)) as writer:
            for entry in entries:
                writer.write(entry)
            writer.finish()
        return TraceSummary.read(tmp_path / "trace").load_findings()

    return of


def call(tool, start_s, end_s, **fields):
    return Call(
        f"{tool}{start_s}",
        "s",
        tool,
        fields.pop("queued_s", start_s),
        start_s,
        start_s,
        end_s,
        "ok",
        **fields,
    )


def samples(resource, *amounts):
    """One every 0.1 s, each of the time since the one before."""
    return [Load(at / 10, {resource: amount}) for at, amount in enumerate(amounts, start=1)]


def test_an_overload_is_told_from_the_measured_load_and_not_from_the_profiles(findings):
    calls = call("embed", 0, 0.3), call("thin", 0, 0.6), call("locate", 0.4, 0.6)
    foreseen = Overflow(0.4, "locate0.4", "memory_mb", 500, 400)
    assert findings(
        "memory_mb=400", *calls, foreseen, *samples("memory_mb", 90, 450, 566, 300, 390, 390)
    ) == [
        "From 0.1 s to 0.3 s, memory was over the capacity of 400 MB, by up to 166 MB: "
        "at 0.2 s, it was measured at 566 MB, while s/embed and s/thin ran."
    ]


def test_an_overload_that_only_the_profiles_foresaw_is_not_called_one(findings):
    entries = call("a", 0, 0.1), Overflow(0, "a0", "memory_mb", 500, 400), *samples("memory_mb", 90)
    (said,) = findings("memory_mb=400", *entries)
    assert "up to 500 MB" in said and said.endswith("but no overload was measured.")


def test_idle_servers_can_be_over_the_capacity(findings):
    (said,) = findings("memory_mb=400", call("a", 0, 0.1), *samples("memory_mb", 90, 90, 450))
    assert said.endswith("while no call ran.")


def test_one_high_sample_of_cpu_is_no_overload(findings):
    (said,) = findings("cpu=1", call("a", 0, 1), *samples("cpu", 2, 1, 1, 1.5, 1.5, 0))
    assert said.startswith("From 0.3 s to 0.5 s, CPU was over the capacity of 1 core, by up to 0.5 cores")


def test_a_quota_is_told_from_when_calls_were_sent(findings):
    calls = [call("search", at, at + 0.1, expected={"api": 1}) for at in (0, 1, 2, 30)]
    assert findings("api=2/10s", *calls) == [
        "From 2 s to 10 s, api was over its quota of 2 units in 10 s, by up to 1 unit: at 2 s, s/search "
        "(3 times) together had used 3 units within that window, going by the tools' profiles."
    ]


def test_a_call_that_two_things_held_back_has_two_waits(findings):
    causes = [(0, "memory_mb"), (1, "api")]
    held = call("b", 5, 6, queued_s=0, expected={"api": 1}, waited_for="api", wait_causes=causes)
    assert findings("api=1/5s", call("a", 0, 1, expected={"api": 1}), held) == [
        "The quota of 1 unit of api in 5 s was kept: going by the tools' profiles, use peaked at 1 unit.",
        "s/b waited for memory from 0 s to 1 s; s/b waited for the quota of api from 1 s to 5 s.",
    ]


def test_a_trace_says_how_its_memory_was_measured(tmp_path):
    with TraceWriter(tmp_path / "new", "gate", Capacity(), memory_method="unreclaimable") as writer:
        writer.write(Load(0.1, {"memory_mb": 10}))
    new = TraceSummary.read(tmp_path / "new")
    assert new.to_data()["memory_method"] == "unreclaimable" and "counted once" in new.findings()[-1]
    old = (RELEASES / "0.1.0" / "traces").iterdir()
    assert {read_trace(path).memory_method for path in old} == {"resident"}
