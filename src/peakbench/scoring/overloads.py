"""Finding overloads in a load curve and putting them into words, for replays and traces alike.

Times are milliseconds and amounts are thousandths, except in an `Overload`, which is for readers.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from peakbench.workflow.wording import listed, quantity, resource_name, seconds

MAX_NAMED_STEPS = 20
Holds = Mapping[str, tuple[int, int, int]]
"""For each step or call: from when, until when, and how much it holds of one resource."""
Curve = list[tuple[int, int]]
"""Each time at which a load changes, with the load from then on."""
Basis = Literal["replayed", "measured", "profiled"]
"""Where a load came from. profiled: real calls' times, with the amounts that their profiles give."""


@dataclass(frozen=True)
class Overload:
    """A stretch of time in which a resource is over its capacity."""

    resource: str
    start_s: float
    end_s: float
    peak: float
    limit: float
    steps: tuple[str, ...]
    """All that held the resource at some time in the stretch. They need not have run together."""
    avoidable: bool
    """False where no two steps held the resource together, so that each was too big even alone."""
    peak_s: float
    peak_steps: tuple[str, ...]
    """Those that held the resource at `peak_s`. Unless the load was measured, they add up to `peak`."""
    window_s: float | None
    """Set where the resource is a quota."""

    def to_row(self) -> dict[str, object]:
        """The fields that a row of scores has."""
        names = ("resource", "start_s", "end_s", "peak", "limit", "steps", "avoidable")
        return {name: getattr(self, name) for name in names}


def load_curve(holds: Holds) -> Curve:
    """Add up what is held at each time."""
    changes: defaultdict[int, int] = defaultdict(int)
    for start, end, held in holds.values():
        changes[start] += held
        changes[end] -= held
    load = 0
    return [(time, load := load + changes[time]) for time in sorted(changes)]


def find_overloads(
    resource: str, limit: int, window: int | None, curve: Curve, holds: Holds
) -> Iterator[Overload]:
    """Find each stretch in which `curve` is over `limit`, with those of `holds` that made its peak."""
    upcoming = deque(sorted(holds, key=lambda step: holds[step][0]))
    position = {step: index for index, step in enumerate(holds)}
    during: Holds = {}
    for over, group in groupby(pairwise(curve), key=lambda segment: segment[0][1] > limit):
        if not over:
            continue
        segments = list(group)
        start, end = segments[0][0][0], segments[-1][1][0]
        begun = list(during)
        while upcoming and holds[upcoming[0]][0] < end:
            begun.append(upcoming.popleft())
        during = {step: holds[step] for step in begun if holds[step][1] > start}
        (peak_from, peak), (peak_to, _) = max(segments, key=lambda segment: segment[0][1])
        peak_at = _busiest_time(during, peak_from, peak_to)
        yield Overload(
            resource,
            start_s=start / 1000,
            end_s=end / 1000,
            peak=peak / 1000,
            limit=limit / 1000,
            steps=tuple(sorted(during, key=position.__getitem__)),
            avoidable=any(one[1] > other[0] for one, other in pairwise(during.values())),
            peak_s=peak_at / 1000,
            peak_steps=tuple(step for step, hold in during.items() if hold[0] <= peak_at < hold[1]),
            window_s=window and window / 1000,
        )


def describe_overload(overload: Overload, basis: Basis = "replayed", names: Sequence[str] = ()) -> str:
    """Say from when to when it lasted, by how much, and what ran at its peak. `names` replace its steps'."""
    amounts = (overload.limit, overload.peak, overload.peak - overload.limit)
    limit, peak, excess = (quantity(overload.resource, value) for value in amounts)
    who = listed(names or overload.peak_steps, MAX_NAMED_STEPS)
    together = "together" if len(overload.peak_steps) > 1 else "alone"
    bound, cause = f"the capacity of {limit}", f"{who} {together} took {peak}"
    if overload.window_s:
        bound = f"its quota of {limit} in {seconds(overload.window_s)}"
        cause = f"{who} {together} had used {peak} within that window"
    if basis == "measured":
        cause = f"it was measured at {peak}, while {who or 'no call'} ran"
    elif basis == "profiled":
        cause += ", going by the tools' profiles"
    elif not overload.avoidable:
        cause += "; no schedule avoids that"
    return (
        f"From {seconds(overload.start_s)} to {seconds(overload.end_s)}, {resource_name(overload.resource)} "
        f"was over {bound}, by up to {excess}: at {seconds(overload.peak_s)}, {cause}."
    )


def _busiest_time(holds: Holds, start: int, end: int) -> int:
    """When most is held between two times. One measured sample may span the end of a call."""
    within = {step: (max(a, start), b, held) for step, (a, b, held) in holds.items() if b > start}
    loads = {time: load for time, load in load_curve(within) if time < end}
    return max(loads, key=loads.__getitem__, default=start)
