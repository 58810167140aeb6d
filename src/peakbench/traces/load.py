"""The overloads and waits in a trace, told from its load."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from peakbench.core.units import thousandths
from peakbench.scoring.overloads import (
    Basis,
    Curve,
    Holds,
    Overload,
    describe_overload,
    find_overloads,
    load_curve,
)
from peakbench.scoring.waits import Wait, cause_in_words
from peakbench.traces import Call, Trace
from peakbench.workflow.wording import with_repeats

LONGEST_SAMPLE_S = 0.15
SHORTEST_WAIT_S = 0.02
SHORTEST_CPU_OVERLOAD_S = 0.2
"""CPU time is counted in clock ticks, so one sample alone may read high."""
SHORTEST_QUOTA_OVERLOAD_S = 0.002
"""The times of calls and of a quota's windows are rounded separately."""


@dataclass(frozen=True)
class Avoidance:
    """One resource's load had no call waited, beside its measured load. What is unknown is None."""

    estimated_peak: float | None
    estimated_overload_s: float | None
    estimated_avoided_s: float | None
    measured_peak: float | None
    measured_overload_s: float | None
    calls_left_out: int
    """Those that never started, and so have no duration, and those with no prediction."""


def basis_of(trace: Trace, resource: str) -> Basis:
    """Whether the resource's load was measured, or has to be added up from the calls' profiles."""
    return "measured" if resource in trace.measured_resources else "profiled"


def curve_of(trace: Trace, resource: str) -> Curve:
    """The resource's load over time, in milliseconds and thousandths. It ends with 0."""
    if basis_of(trace, resource) == "profiled":
        return load_curve(_holds(trace, resource))
    points, before = [], 0.0
    for load in trace.loads:
        # A sample tells of the time before it. An idle gate writes none, and its load stays as it was.
        since = max(before, load.at_s - LONGEST_SAMPLE_S)
        points.append((thousandths(since), thousandths(load.used.get(resource, 0))))
        before = load.at_s
    return [*points, (thousandths(before), 0)]


def overloads_of(trace: Trace, resource: str) -> list[Overload]:
    """The stretches in which the resource was over its capacity, in order. Their steps are calls' ids."""
    if (limit := trace.capacity.limits.get(resource)) is None:
        return []
    window = thousandths(trace.capacity.windows_s.get(resource, 0)) or None
    shortest_s = SHORTEST_QUOTA_OVERLOAD_S if window else SHORTEST_CPU_OVERLOAD_S if resource == "cpu" else 0
    curve, holds = curve_of(trace, resource), _holds(trace, resource)
    found = find_overloads(resource, thousandths(limit), window, curve, holds)
    return [overload for overload in found if round(overload.end_s - overload.start_s, 3) >= shortest_s]


def describe_trace_overload(trace: Trace, overload: Overload) -> str:
    """Tell an overload, with its calls' names in place of their ids."""
    names = with_repeats(trace.name_of(call) for call in trace.calls if call.id in overload.peak_steps)
    return describe_overload(overload, basis_of(trace, overload.resource), names)


def waits_of(trace: Trace, call: Call) -> Iterator[Wait]:
    """Each noticeable stretch in which one thing held the call back."""
    causes = call.wait_causes or [(call.queued_s, call.waited_for)]
    for (start_s, cause), (end_s, _) in pairwise([*causes, (trace.wait_end_s(call), "")]):
        if cause and end_s - start_s >= SHORTEST_WAIT_S:
            words = cause_in_words(cause, trace.capacity.windows_s)
            yield Wait(trace.name_of(call), round(start_s, 2), round(end_s, 2), words)


def avoidance_of(trace: Trace, resource: str) -> Avoidance:
    """Estimate the load had each call started when queued, with its predicted demand and real duration."""
    limit, peak = thousandths(trace.capacity.limits[resource]), trace.peak(resource)

    def time_over_s(holds: Holds) -> float:
        found = find_overloads(resource, limit, None, load_curve(holds), {})
        return round(sum(one.end_s - one.start_s for one in found), 3)

    measured_s = round(sum(one.end_s - one.start_s for one in overloads_of(trace, resource)), 3)
    measured = peak, None if peak is None else measured_s
    queued = {call.id: thousandths(call.queued_s) for call in trace.calls if resource in call.expected}
    real = {call: hold for call, hold in _holds(trace, resource).items() if call in queued}
    if not real:
        return Avoidance(None, None, None, *measured, len(trace.calls))
    early = {
        call: (queued[call], queued[call] + end - start, held) for call, (start, end, held) in real.items()
    }
    estimated_peak, estimated_s = max(load for _, load in load_curve(early)) / 1000, time_over_s(early)
    # Waiting gets no credit for predictions that are too high even at the calls' real times.
    avoided_s = round(max(0, estimated_s - max(measured_s, time_over_s(real))), 3)
    return Avoidance(estimated_peak, estimated_s, avoided_s, *measured, len(trace.calls) - len(real))


def _holds(trace: Trace, resource: str) -> Holds:
    """Return what each call held: a quota from when it was sent, and the rest from when it was admitted."""
    window_s = trace.capacity.windows_s.get(resource)
    least = int(basis_of(trace, resource) == "measured")  # Any call may add to a measured load.
    holds = {}
    for call in trace.calls:
        start_s = call.sent_s if window_s else call.start_s
        if start_s is not None and (held := max(thousandths(call.expected.get(resource, 0)), least)):
            end_s = start_s + window_s if window_s else trace.end_s if call.end_s is None else call.end_s
            start = thousandths(start_s)
            holds[call.id] = start, max(thousandths(end_s), start + 1), held
    return holds
