"""What imported records show, as sentences and figures: of one conversation, or of many together."""

from collections.abc import Iterator, Sequence
from typing import Any

from peakbench.report.table import Figure, dollars, number
from peakbench.report.trace_summary import TraceSummary
from peakbench.traces.activity import Activity, Spending, ToolTime
from peakbench.workflow.wording import counted, decimal, listed

MAX_NAMED = 3
_UNITS = (
    ("s", "second", 1, 120),
    ("min", "minute", 60, 120),
    ("h", "hour", 3600, 96),
    ("days", "day", 86400, 0),
)
"""Each unit's sign, name and seconds, and the figure from which the next is used."""


def overall(records: Sequence[TraceSummary]) -> Activity:
    return Activity([part for one in records for part in one.activity.parts])


def record_data(record: TraceSummary) -> dict[str, Any]:
    """Describe one conversation for `--json`: all that any trace has, and its requests and their totals."""
    activity, about = record.activity, record.trace.about
    return (
        record.to_data()
        | activity.to_data()
        | {
            "conversation": about.get("conversation"),
            "project": about.get("project"),
            "machine": None,
            "findings": [*sentences(activity), *caveats(activity)],
            "requests": [vars(one) | {"cost_usd": cost} for one, cost in activity.priced],
        }
    )


def overall_data(records: Sequence[TraceSummary]) -> dict[str, Any]:
    activity = overall(records)
    findings = [*sentences(activity), *caveats(activity)]
    return {"conversations": len(records), **activity.to_data(), "findings": findings}


def by_active_time(records: Sequence[TraceSummary]) -> list[TraceSummary]:
    return sorted(records, key=lambda one: -one.activity.time["active_s"])


def unit_for(time_s: float) -> tuple[str, str, int]:
    """Choose the unit in which to write a time: its sign, its name and its seconds."""
    return next((unit for unit in _UNITS if time_s / unit[2] < unit[3]), _UNITS[-1])[:3]


def duration(time_s: float | None) -> Figure:
    """Write a time in a unit that suits it: "0.35 s", "12.5 min"."""
    if time_s is None:
        return number(None)
    sign, _, size_s = unit_for(time_s)
    return Figure(f"{decimal(time_s / size_s, 2 if time_s < 10 else 1)} {sign}", time_s)


def spent(usage: Spending, name: str) -> Figure:
    """Write a count of tokens or the cost, with "at least" before a lower bound."""
    value, is_low = getattr(usage, name), name in usage.lower_bounds
    if name == "cost_usd":
        return dollars(value, is_low)
    return Figure("at least " * is_low + number(value).text, value)


def sentences(activity: Activity) -> list[str]:
    """Tell what was done, what it took, and where the time went."""
    return [*_work(activity), *_tokens(activity.usage), *_time(activity), *_overlap(activity)]


def caveats(activity: Activity) -> Iterator[str]:
    """Tell what the records lack, and what was skipped in them."""
    usage, traces = activity.usage, [part.trace for part in activity.parts]
    if usage.unended_requests:
        yield (
            f"Replies recorded before they ended: {usage.unended_requests:,} of {usage.requests:,}. "
            "Their output tokens and cost are lower bounds."
        )
    if usage.cost_usd is not None:
        yield "The cost is that of the recorded tokens at list prices, whatever a plan or a contract charged."
    if unpriced := [model for model, one in activity.by_model.items() if one.unpriced_requests]:
        requests = counted(usage.unpriced_requests, "request")
        yield f"The price or the tokens of {requests} to {listed(unpriced, MAX_NAMED)} are unknown."
    if unended := sum(call.end_s is None for call in activity.calls):
        yield f"No result is recorded for {counted(unended, 'call')}, whose time is unknown."
    if activity.calls and any(trace.source == "claude-code" for trace in traces):
        yield (
            "Where a transcript lacks a call's start, the calls of one reply are taken to run in turn, "
            "unless they only read. A call's time may include a wait for the user's permission."
        )
    notes = [note for trace in traces for note in trace.about.get("notes", ())]
    yield from notes[:MAX_NAMED]
    if more := notes[MAX_NAMED:]:
        yield f"Lines were skipped in {counted(len(more), 'more file')}."
    yield "Records hold no memory or CPU, so those are unknown."


def _work(activity: Activity) -> Iterator[str]:
    usage, sub_agents = activity.usage, activity.by_agent["sub_agents"]
    cost = "an unknown cost" if usage.cost_usd is None else f"a cost of {spent(usage, 'cost_usd')}"
    who = counted(len(activity.parts), "conversation") if len(activity.parts) > 1 else "The conversation"
    yield f"{who} made {_requests_and_calls(usage)}, at {cost}."
    if activity.sub_agents:
        cost = "" if sub_agents.cost_usd is None else f", for {spent(sub_agents, 'cost_usd')}"
        who = counted(activity.sub_agents, "sub-agent")
        yield f"Of those, {who} made {_requests_and_calls(sub_agents)}{cost}."


def _requests_and_calls(usage: Spending) -> str:
    return f"{counted(usage.requests, 'request')} and {counted(usage.calls, 'tool call')}"


def _tokens(usage: Spending) -> Iterator[str]:
    if usage.input_tokens is None:
        yield "No count of input tokens is recorded."
        return
    share = "an unknown share" if usage.cached_share is None else number(usage.cached_share, ".0%")
    written = "an unknown number" if usage.output_tokens is None else spent(usage, "output_tokens")
    read = spent(usage, "input_tokens")
    yield f"Models read {read} tokens, {share} of them from the cache, and wrote {written}."


def _time(activity: Activity) -> Iterator[str]:
    time = activity.time
    sums = [
        f"{what} took {duration(time[name])}"
        for what, name in (("models", "model_s"), ("tools", "tools_s"))
        if time[name]
    ]
    span = f"Work was under way for {duration(time['active_s'])} of {duration(time['elapsed_s'])}."
    yield f"{span} Added up, {listed(sums)}." if sums else span
    for what, found in (("tools", activity.tools), ("commands", activity.commands)):
        if names := _longest(found):
            yield f"Among {what}, most time went to {listed(names)}."


def _longest(found: Sequence[ToolTime]) -> list[str]:
    return [
        f"{one.name} ({duration(one.total_s)})"
        for one in found[:MAX_NAMED]
        if one.total_s and not one.delegates
    ]


def _overlap(activity: Activity) -> Iterator[str]:
    overlap = activity.overlap
    if overlap["calls"]:
        yield (
            f"{overlap['calls']:,} calls overlapped another, for {duration(overlap['time_s'])} in all, "
            f"and up to {overlap['most_calls']:,} ran at once."
        )
    elif activity.running:
        yield "No call overlapped another."
    if overlap["most_conversations"] > 1:
        across = counted(overlap["calls_across_conversations"], "call")
        yield (
            f"Up to {overlap['most_conversations']:,} conversations were at work at once, "
            f"and {across} overlapped a call of another conversation."
        )
    elif len(activity.parts) > 1:
        yield "No two conversations were at work at once."
