"""A trace's calls and load, in the form that scripts/6-timeline.js draws. Times are seconds."""

from collections.abc import Collection
from typing import Any

from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import Call
from peakbench.traces.load import basis_of, waits_of
from peakbench.workflow.wording import capitalized, resource_name, resource_unit

MAX_POINTS = 4000
MAX_CALLS_DRAWN = 5000
Curve = list[tuple[float, float]]
"""Each time, with the load from then on."""


def timeline_data(
    summary: TraceSummary, max_points: int = MAX_POINTS, flagged: Collection[object] = ()
) -> dict[str, Any]:
    """Describe the calls, and each resource that was measured or limited. `flagged` holds calls' ids."""
    trace, overflowing = summary.trace, {one.call for one in summary.trace.overflows}
    worst_first = sorted(trace.calls, key=lambda call: (call.outcome == "ok", call.id not in overflowing))
    calls = [
        _call(summary, call) | {"overflow": call.id in overflowing, "flagged": call.id in flagged}
        for call in sorted(worst_first[:MAX_CALLS_DRAWN], key=trace.wait_end_s)
    ]
    resources = dict.fromkeys([*trace.measured_resources, *trace.capacity.limits])
    curves = [curve for name in resources if (curve := _curve(summary, name, max_points))["load"]]
    overload_ends = (overload.end_s for found in summary.overloads.values() for overload in found)
    return {
        "title": summary.title,
        "end": max(trace.end_s, summary.prediction.get("latency_s", 0), *overload_ends),
        "calls": calls,
        "curves": curves,
        "omitted": len(trace.calls) - len(calls),
    }


def resource_heading(resource: str, window_s: float | None) -> str:
    """Name a resource with its unit: "Memory (MB)", "The quota of search_api (units in 10 s)"."""
    name = f"The quota of {resource}" if window_s else resource_name(resource)
    return f"{name if name == resource else capitalized(name)} ({resource_unit(resource, window_s)})"


def _call(summary: TraceSummary, call: Call) -> dict[str, Any]:
    trace = summary.trace
    return {
        "name": trace.name_of(call),
        "outcome": call.outcome,
        "times": [
            call.queued_s,
            call.start_s,
            call.sent_s,
            trace.end_s if call.end_s is None else call.end_s,
        ],
        "waitedFor": list(dict.fromkeys(wait.cause for wait in waits_of(trace, call))),
        "predicted": summary.prediction.get("calls", {}).get(call.id),
    }


def _curve(summary: TraceSummary, resource: str, max_points: int) -> dict[str, Any]:
    capacity = summary.trace.capacity
    return {
        "name": resource_heading(resource, capacity.windows_s.get(resource)),
        "resource": resource,
        "limit": capacity.limits.get(resource),
        "profiled": basis_of(summary.trace, resource) == "profiled",
        "load": _thinned(summary.curve(resource), max_points),
        "predicted": summary.prediction.get("load", {}).get(resource, []),
        "overloads": [(one.start_s, one.end_s) for one in summary.overloads.get(resource, ())],
    }


def _thinned(points: Curve, most: int) -> Curve:
    """Replace each group of points by its greatest and its last, so that no peak is lost."""
    if len(points) <= most:
        return points
    size = -(-2 * len(points) // most)
    groups = (points[at : at + size] for at in range(0, len(points), size))
    return [point for group in groups for point in ((group[0][0], max(load for _, load in group)), group[-1])]
