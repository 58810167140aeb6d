"""Traces as tables, and in a terminal."""

from collections.abc import Sequence

from peakbench.report.table import Cell, Table, number
from peakbench.report.terminal import say, show
from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import Call

MOST_CALLS_IN_TERMINAL = 20
MOST_TRACES_IN_FULL = 3


def traces_table(accounts: Sequence[TraceSummary]) -> Table:
    columns = [
        "Trace",
        "Calls",
        "Result",
        "Latency s",
        "Predicted s",
        "Peak MB",
        "Predicted MB",
        "Capacity MB",
    ]
    rows: list[list[Cell]] = [
        [
            account.title,
            number(len(account.trace.calls)),
            _result(account),
            number(account.latency_s, ".2f"),
            number(account.prediction.get("latency_s"), ".2f"),
            number(account.trace.peak("memory_mb"), ",.0f"),
            number(account.predicted_peak("memory_mb"), ",.0f"),
            number(account.trace.capacity.limits.get("memory_mb"), ",.0f"),
        ]
        for account in accounts
    ]
    note = "Latency and peak memory are measured, and include start-ups. Only an execution has a prediction."
    return Table("traces", "Traces", columns, rows, [note])


def calls_table(account: TraceSummary, most: int, name: str = "calls") -> Table:
    """Where there are too many, those that went wrong or waited longest."""
    calls, notes = list(account.trace.calls), []
    if len(calls) > most:
        notes = [f"The {most} of {len(calls):,} calls that went wrong or waited longest; --json lists all."]
        calls = sorted(calls, key=lambda call: (call.outcome == "ok", -account.waited_s(call)))[:most]
    calls.sort(key=lambda call: call.queued_s + account.waited_s(call))
    columns = ["Call", "Server", "Outcome", "Ready s", "Waited s", "Waited for", "Start-up s", "Call s"]
    rows = [_call_row(account, call) for call in calls]
    return Table(
        name, "Calls", [*columns, "Predicted call s"] if account.prediction else columns, rows, notes
    )


def show_account(account: TraceSummary) -> None:
    capacity = account.trace.capacity
    say(account.title + (f", at {capacity}" if capacity else ""), "bold")
    say("\n".join(account.findings() or ["Nothing was called."]) + "\n")
    if account.trace.calls:
        show(calls_table(account, MOST_CALLS_IN_TERMINAL))


def show_accounts(accounts: Sequence[TraceSummary], brief: bool = False) -> None:
    if brief or len(accounts) > 1:
        show(traces_table(accounts))
    for account in () if brief or len(accounts) > MOST_TRACES_IN_FULL else accounts:
        show_account(account)


def _call_row(account: TraceSummary, call: Call) -> list[Cell]:
    row: list[Cell] = [
        call.id if account.executed else call.tool,
        call.server,
        call.outcome,
        number(call.queued_s, ".2f"),
        number(account.waited_s(call), ".2f"),
        call.waited_for,
        number(_between(call.start_s, call.sent_s), ".2f"),
        number(_between(call.sent_s, call.end_s), ".2f"),
    ]
    if account.prediction:
        row.append(number(_between(*account.prediction["calls"][call.id][1:]), ".2f"))
    return row


def _between(first: float | None, last: float | None) -> float | None:
    return None if first is None or last is None else last - first


def _result(account: TraceSummary) -> str:
    troubles = [f"{count:,} {outcome}" for outcome, count in account.outcomes.items() if outcome != "ok"]
    troubles += ["checks fail"] if account.failed_checks else []
    return ", ".join(troubles) or ("no end" if account.trace.summary is None else "ok")
