"""The data from which scripts/8-records.js shows imported records, over all and for each conversation.

A page may hold thousands of conversations, so their timelines share one allowance.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.report.record_summary import by_active_time, caveats, duration, sentences, spent, unit_for
from peakbench.report.record_tables import record_tables
from peakbench.report.table import number
from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import IMPORTED_SOURCES, Call, Request
from peakbench.traces.activity import Activity
from peakbench.traces.overlap import Stretch, at_once

MAX_MARKS = 100_000
"""Of the requests and calls in all timelines together."""
MAX_MARKS_IN_TIMELINE = 10_000
MAX_ROWS_OF_CONVERSATION = 8
MAX_LANES = 12
CURVE_STEPS = 5000


def overall_timeline(activity: Activity) -> dict[str, Any]:
    counts = {"Conversations at work": activity.working, "Tool calls running": activity.running}
    return _frame("all conversations", activity) | {
        "curves": [_curve(name, stretches, activity) for name, stretches in counts.items() if stretches]
    }


def conversation_data(records: Sequence[TraceSummary]) -> list[dict[str, Any]]:
    """Describe each conversation, those that took the most time first. They get the timelines."""
    described, marks_left = [], MAX_MARKS
    for one in by_active_time(records):
        marks = len(one.trace.calls) + len(one.trace.requests)
        is_drawn = marks_left > 0
        marks_left -= min(marks, MAX_MARKS_IN_TIMELINE)
        described.append(_described(one) | {"timeline": _timeline(one) if is_drawn else None})
    return described


def _described(record: TraceSummary) -> dict[str, Any]:
    activity, trace, usage = record.activity, record.trace, record.activity.usage
    figures = {
        "At work": duration(activity.time["active_s"]),
        "Requests": number(usage.requests),
        "Calls": number(usage.calls),
        "Sub-agents": number(activity.sub_agents),
        "Tokens in": spent(usage, "input_tokens"),
        "Cached": number(usage.cached_share, ".0%"),
        "Cost": spent(usage, "cost_usd"),
    }
    return {
        "id": record.name,
        "start": trace.began,
        "name": record.short_name,
        "source": IMPORTED_SOURCES[trace.source],
        "project": trace.about.get("project") or None,
        "models": list(activity.by_model),
        "began": record.began,
        "figures": {name: [figure.text, figure.value] for name, figure in figures.items()},
        "sentences": sentences(activity),
        "caveats": list(caveats(activity)),
        "tables": [
            [table.title, table.headings, [list(map(str, row)) for row in table.rows], table.notes]
            for table in record_tables(activity, MAX_ROWS_OF_CONVERSATION)
        ],
    }


def _frame(title: str, activity: Activity) -> dict[str, Any]:
    end_s = activity.time["elapsed_s"]
    return {"title": title, "end": end_s, "unit": unit_for(end_s), "calls": [], "lanes": [], "curves": []}


def _timeline(record: TraceSummary) -> dict[str, Any]:
    """A call is [name, outcome, ready, start, end]. Where there are too many, the longest are drawn."""
    trace, activity = record.trace, record.activity
    entries: list[Call | Request] = [*trace.calls, *trace.requests]
    longest = sorted(entries, key=lambda one: (one.start_s or 0) - (one.end_s or 0))
    drawn = set(map(id, longest[:MAX_MARKS_IN_TIMELINE]))
    requests = sorted((one for one in trace.requests if id(one) in drawn), key=lambda one: one.end_s)
    agents = grouped(requests, lambda one: one.client)
    names = {agent: f"model, sub-agent {n}" for n, agent in enumerate(filter(None, agents), start=1)}
    if len(names) > MAX_LANES:
        names = dict.fromkeys(names, "model, sub-agents")
    lanes = grouped(requests, lambda one: names.get(one.client, "model"))
    calls = [
        [
            ": ".join(filter(None, (trace.name_of(call), call.command))),
            call.outcome,
            call.queued_s,
            call.start_s,
            call.start_s if call.end_s is None else call.end_s,
        ]
        for call in trace.calls
        if id(call) in drawn
    ]
    return _frame(record.name, activity) | {
        "calls": calls,
        "lanes": [{"name": name, "spans": list(map(_span, found))} for name, found in lanes.items()],
        "omitted": len(longest) - len(drawn),
    }


def _span(request: Request) -> list[object]:
    start_s = request.end_s if request.start_s is None else request.start_s
    return [start_s, request.end_s, *["failed"] * request.failed]


def _curve(name: str, stretches: Sequence[Stretch], activity: Activity) -> dict[str, Any]:
    """Count how many are under way. Each short step of time keeps its greatest count and its last."""
    step_s, load = activity.time["elapsed_s"] / CURVE_STEPS or 1, []
    points = ((round(time - activity.began_s, 3), count) for time, count in at_once(stretches))
    for _, group in groupby(points, lambda point: point[0] // step_s):
        within = list(group)
        load += [(within[0][0], max(count for _, count in within)), within[-1]]
    return {"name": name, "load": load, "overloads": []}
