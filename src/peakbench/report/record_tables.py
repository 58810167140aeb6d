"""Imported records as tables, and in a terminal."""

from collections.abc import Sequence
from math import ceil

from peakbench.report.record_summary import by_active_time, caveats, duration, overall, sentences, spent
from peakbench.report.table import Cell, Table, in_utc, number
from peakbench.report.terminal import console, say, show
from peakbench.report.trace_summary import TraceSummary
from peakbench.traces.activity import Activity, Spending, ToolTime
from peakbench.traces.overlap import Stretch, merged, shared_time

MAX_ROWS_IN_TERMINAL = 10
_NAME_WIDTH = 19
_SHADES = " ░▒▓█"


def record_tables(activity: Activity, most: int) -> list[Table]:
    """Make the tables of usage and time that have rows, each with at most `most` tools or commands."""
    tables = [
        _usage_table(activity),
        _time_table("Tool", "Time in each tool", activity.tools, most),
        _time_table("Command", "Time in each kind of command", activity.commands, most),
    ]
    return [table for table in tables if table.rows]


def _usage_table(activity: Activity) -> Table:
    def row(name: str, usage: Spending, calls: int | None) -> list[Cell]:
        tokens = (
            spent(usage, "input_tokens"),
            number(usage.cached_share, ".0%"),
            spent(usage, "output_tokens"),
        )
        return [name, number(usage.requests), number(calls), *tokens, spent(usage, "cost_usd")]

    groups = {"All": activity.usage}
    if activity.sub_agents:
        groups |= zip(("Main agents", "Sub-agents"), activity.by_agent.values(), strict=True)
    rows = [row(name, usage, usage.calls) for name, usage in groups.items()]
    rows += [row(model, usage, None) for model, usage in activity.by_model.items()]
    columns = ["Agents or model", "Requests", "Calls", "Tokens in", "Cached", "Tokens out", "Cost"]
    return Table("usage", "Requests, tokens and cost", columns, rows)


def _time_table(what: str, title: str, found: Sequence[ToolTime], most: int) -> Table:
    all_s = sum(one.total_s or 0 for one in found if not one.delegates)
    shown = [
        *[one for one in found if not one.delegates][:most],
        *[one for one in found if one.delegates][:most],
    ]
    rows: list[list[Cell]] = [
        [
            one.name + " *" * one.delegates,
            number(one.calls),
            number(one.errors),
            duration(one.total_s),
            number(None if one.delegates or one.total_s is None or not all_s else one.total_s / all_s, ".0%"),
            duration(one.median_s),
            duration(one.longest_s),
        ]
        for one in shown
    ]
    notes = _rest(len(shown), len(found))
    if any(one.delegates for one in shown):
        notes.append("* It runs a sub-agent or other calls, so its time is in no total.")
    columns = [what, "Calls", "Errors", "Time", "Share", "Median", "Longest"]
    return Table(f"{what.lower()}s", title, columns, rows, notes)


def _rest(shown: int, count: int) -> list[str]:
    return [f"The {shown} of {count:,} that took the most time; --json lists all."] * (shown < count)


def _conversations_table(records: Sequence[TraceSummary]) -> Table:
    rows: list[list[Cell]] = [
        [
            one.short_name,
            one.trace.began[:10],
            number(one.activity.usage.requests),
            number(one.activity.usage.calls),
            number(one.activity.sub_agents),
            spent(one.activity.usage, "input_tokens"),
            spent(one.activity.usage, "cost_usd"),
            duration(one.activity.time["active_s"]),
        ]
        for one in by_active_time(records)[:MAX_ROWS_IN_TERMINAL]
    ]
    columns = ["Conversation", "Began", "Requests", "Calls", "Sub-agents", "Tokens in", "Cost", "At work"]
    notes = [*_rest(len(rows), len(records)), "To see one in full, report its trace alone."]
    return Table("conversations", "Conversations", columns, rows, notes)


def show_records(records: Sequence[TraceSummary], brief: bool) -> None:
    activity = overall(records)
    first, *rest = sentences(activity)
    say(first, "bold")
    say("\n".join(rest) + "\n")
    if not brief:
        _show_timeline(activity)
        for table in record_tables(activity, MAX_ROWS_IN_TERMINAL):
            show(table)
        if len(records) > 1:
            show(_conversations_table(records))
    say("\n".join(caveats(activity)) + "\n", "dim")


def _show_timeline(activity: Activity) -> None:
    """Draw when models and tools were busy. A darker character was busy for more of its time."""
    elapsed_s, width = activity.time["elapsed_s"], max(console().width - _NAME_WIDTH - 2, 10)
    if not elapsed_s:
        return
    began = min(part.trace.began for part in activity.parts)
    say(f"Timeline of {duration(elapsed_s)}, from {in_utc(began)}", "bold")
    answering = [one for part in activity.parts for one in part.answering]
    rows = {
        "models": answering,
        "tools": activity.running,
        "tools, two or more": shared_time(activity.running),
    }
    for name, stretches in rows.items():
        if stretches:
            say(f"{name:<{_NAME_WIDTH}}|{_shaded(stretches, activity.began_s, elapsed_s / width, width)}|")
    say()


def _shaded(stretches: Sequence[Stretch], began_s: float, step_s: float, width: int) -> str:
    busy = [0.0] * width
    for stretch in merged(stretches):
        start, end = ((time - began_s) / step_s for time in stretch)
        for place in range(int(start), min(int(end) + 1, width)):
            busy[place] += min(end, place + 1) - max(start, place)
    return "".join(_SHADES[min(ceil(share * 4), 4)] for share in busy)
