"""How stretches of time overlap: those of calls, of requests and of whole conversations."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

Stretch = tuple[float, float]
"""A start and an end, in seconds. Two that only touch do not overlap, and nor does one of no length."""


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Return the time that they cover, in order."""
    found: list[Stretch] = []
    for start, end in sorted(stretches):
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


def total_s(stretches: Iterable[Stretch]) -> float:
    return round(sum(end - start for start, end in stretches), 3)


def at_once(stretches: Iterable[Stretch]) -> list[tuple[float, float]]:
    """Return each time at which the number that are under way changes, with that number from then on."""
    changes = sorted(change for start, end in stretches if end > start for change in ((start, 1), (end, -1)))
    counts: dict[float, float] = {}
    count = 0
    for time, change in changes:
        counts[time] = count = count + change
    return list(counts.items())


def shared_time(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Return the time in which two or more are under way."""
    return merged((start, end) for (start, count), (end, _) in pairwise(at_once(stretches)) if count > 1)


def count_within(stretches: Iterable[Stretch], times: Sequence[Stretch]) -> int:
    """Count the stretches that overlap any of `times`, which are in order and apart."""
    count = 0
    for start, end in stretches:
        before = bisect_left(times, (end, -inf))
        count += end > start and before > 0 and times[before - 1][1] > start
    return count
