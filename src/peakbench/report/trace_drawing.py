"""What the page needs to draw a trace. Times are seconds, and a curve's load holds from its time on."""

from collections.abc import Collection, Sequence
from typing import Any

from peakbench.report.trace_summary import TraceSummary
from peakbench.report.trace_tables import calls_table, traces_table

MOST_POINTS = 4000
MOST_CALLS_DRAWN = 5000
MOST_CALLS_LISTED = 200
_LONGEST_SAMPLE_S = 0.15
Curve = list[tuple[float, float]]


def page_context(accounts: Sequence[TraceSummary]) -> dict[str, object]:
    calls = [calls_table(account, MOST_CALLS_LISTED, f"calls-{at}") for at, account in enumerate(accounts)]
    return {"table": traces_table(accounts), "traces": list(zip(accounts, calls, strict=True))}


def drawing_data(
    account: TraceSummary, most_points: int = MOST_POINTS, flagged: Collection[object] = ()
) -> dict[str, Any]:
    """`flagged` holds the ids of the calls in which an audit found fault."""
    trace, predicted = account.trace, account.prediction
    overflowing = {one.call for one in trace.overflows}
    gravest = sorted(trace.calls, key=lambda call: (call.outcome == "ok", call.id not in overflowing))
    ids = {call.id for call in gravest[:MOST_CALLS_DRAWN]}
    kept = [call for call in trace.calls if call.id in ids]
    calls = [
        {
            "name": account.name(call),
            "outcome": call.outcome,
            "times": [
                call.queued_s,
                call.start_s,
                call.sent_s,
                account.end_s if call.end_s is None else call.end_s,
            ],
            "predicted": predicted.get("calls", {}).get(call.id),
            "overflow": call.id in overflowing,
            "flagged": call.id in flagged,
        }
        for call in sorted(kept, key=lambda call: call.queued_s + account.waited_s(call))
    ]
    curves = [
        {
            "name": name,
            "limit": trace.capacity.limits.get(name),
            "measured": _thinned(_measured(account, name), most_points),
            "predicted": predicted.get("load", {}).get(name, []),
        }
        for name in account.resources
    ]
    end = max(account.end_s, predicted.get("latency_s", 0))
    return {
        "title": account.title,
        "end": end,
        "calls": calls,
        "curves": curves,
        "omitted": len(trace.calls) - len(calls),
    }


def _measured(account: TraceSummary, resource: str) -> Curve:
    """A sample tells of the time before it. An idle gate writes none, and its load stays as it was."""
    points: Curve = []
    before = 0.0
    for load in account.trace.loads:
        points.append((round(max(before, load.at_s - _LONGEST_SAMPLE_S), 3), load.used.get(resource, 0)))
        before = load.at_s
    return [*points, (before, 0)]


def _thinned(points: Curve, most: int) -> Curve:
    """Each group of points gives way to its greatest and its last, so no peak is lost or widened much."""
    if len(points) <= most:
        return points
    size = -(-2 * len(points) // most)
    groups = (points[at : at + size] for at in range(0, len(points), size))
    return [point for group in groups for point in ((group[0][0], max(load for _, load in group)), group[-1])]
