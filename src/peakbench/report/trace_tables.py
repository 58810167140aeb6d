"""Traces as tables, and in a terminal."""

from collections.abc import Sequence

from peakbench.report.record_tables import show_records
from peakbench.report.table import Cell, Table, number
from peakbench.report.terminal import say, show
from peakbench.report.trace_summary import TraceSummary, split_imported
from peakbench.scoring.waits import cause_in_words
from peakbench.traces import Call
from peakbench.workflow.wording import limits, listed

MAX_CALLS_IN_TERMINAL = 20
MAX_TRACES_IN_FULL = 3


def traces_table(summaries: Sequence[TraceSummary]) -> Table:
    figures = ["Latency s", "Predicted s", "Peak MB", "Predicted MB", "Capacity MB"]
    rows: list[list[Cell]] = [
        [
            summary.title,
            number(len(summary.trace.calls)),
            _result(summary),
            number(summary.latency_s, ".2f"),
            number(summary.prediction.get("latency_s"), ".2f"),
            number(summary.trace.peak("memory_mb"), ",.0f"),
            number(summary.predicted_peak("memory_mb"), ",.0f"),
            number(summary.trace.capacity.limits.get("memory_mb"), ",.0f"),
        ]
        for summary in summaries
    ]
    note = "Only an execution has a prediction. Both it and the measured figures include start-ups."
    notes = [note]
    if any(summary.waiting and summary.waiting["calls"] for summary in summaries):
        figures += ["Waited s", "Avoided s"]
        notes.append("Avoided is an estimate of the time of memory overload that a gate's waits spared.")
        for row, summary in zip(rows, summaries, strict=True):
            memory = summary.avoided.get("memory_mb")
            row.append(number((summary.waiting or {}).get("total_s"), ".2f"))
            row.append(number(memory.estimated_avoided_s if memory else None, ".2f"))
    return Table("traces", "Traces", ["Trace", "Calls", "Result", *figures], rows, notes)


def calls_table(summary: TraceSummary, most: int, name: str = "calls") -> Table:
    """List the calls; where there are more than `most`, those that went wrong or waited longest."""
    calls, notes = list(summary.trace.calls), []
    if len(calls) > most:
        notes = [f"The {most} of {len(calls):,} calls that went wrong or waited longest; --json lists all."]
        calls = sorted(calls, key=lambda call: (call.outcome == "ok", -summary.waited_s(call)))[:most]
    calls.sort(key=lambda call: call.queued_s + summary.waited_s(call))
    columns = ["Call", "Server", "Outcome", "Ready s", "Waited s", "Waited for", "Start-up s", "Call s"]
    rows = [_call_row(summary, call) for call in calls]
    columns += ["Predicted call s"] if summary.prediction else []
    if any(call.used for call in calls):
        columns += ["CPU s", "Peak MB"]
        for row, used in zip(rows, (call.used or {} for call in calls), strict=True):
            row += [number(used.get("cpu_s"), ".2f"), number(used.get("memory_mb"), ",.0f")]
    return Table(name, "Calls", columns, rows, notes)


def show_trace(summary: TraceSummary) -> None:
    capacity = summary.trace.capacity
    say(summary.title + (f", with {limits(capacity.limits, capacity.windows_s)}" if capacity else ""), "bold")
    say("\n".join(summary.findings() or ["Nothing was called."]) + "\n")
    if summary.trace.calls:
        show(calls_table(summary, MAX_CALLS_IN_TERMINAL))


def show_traces(summaries: Sequence[TraceSummary], brief: bool = False) -> None:
    records, summaries = split_imported(summaries)
    if records:
        show_records(records, brief)
    if (brief and summaries) or len(summaries) > 1:
        show(traces_table(summaries))
    for summary in () if brief or len(summaries) > MAX_TRACES_IN_FULL else summaries:
        show_trace(summary)


def _call_row(summary: TraceSummary, call: Call) -> list[Cell]:
    causes = dict.fromkeys(cause for _, cause in call.wait_causes or [(0, call.waited_for)])
    row: list[Cell] = [
        call.id if summary.executed else call.tool,
        call.server,
        call.outcome,
        number(call.queued_s, ".2f"),
        number(summary.waited_s(call), ".2f"),
        listed([cause_in_words(cause, summary.trace.capacity.windows_s) for cause in causes]),
        number(_between(call.start_s, call.sent_s), ".2f"),
        number(_between(call.sent_s, call.end_s), ".2f"),
    ]
    if summary.prediction:
        row.append(number(_between(*summary.prediction["calls"][call.id][1:]), ".2f"))
    return row


def _between(first: float | None, last: float | None) -> float | None:
    return None if first is None or last is None else last - first


def _result(summary: TraceSummary) -> str:
    problems = [f"{count:,} {outcome}" for outcome, count in summary.outcomes.items() if outcome != "ok"]
    problems += ["checks fail"] if summary.failed_checks else []
    return ", ".join(problems) or ("no end" if summary.trace.summary is None else "ok")
