"""The least latency with no avoidable overload."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from peakbench.scheduling.policies import asap, claims, path_to_end, policy_named
from peakbench.scheduling.problem import Problem, Times
from peakbench.workflow.graph import topological_order

_MAX_STEPS_FOR_CONFLICTS = 64


@dataclass(frozen=True)
class Optimum:
    """The best schedule found. Times are milliseconds."""

    starts: Times
    latency: int
    lower_bound: int

    @property
    def proven(self) -> bool:
        return self.latency == self.lower_bound


def without_search(problem: Problem) -> Optimum:
    """The best of the list rules, which is proven where it meets a lower bound."""
    starts = policy_named("critical-path")(problem)
    latency = problem.latency(starts)
    bound = lower_bound(problem, latency)
    for name in ("longest", "pressure"):
        if latency > bound:
            starts = min(starts, policy_named(name)(problem), key=problem.latency)
            latency = problem.latency(starts)
    return Optimum(starts, latency, bound)


def improve(problem: Problem, known: Optimum, time_limit_s: float | None) -> Optimum:
    """Searches with CP-SAT for a schedule that is shorter than `known`, or for a proof that none is."""
    from peakbench.scheduling.solver import search  # OR-Tools is slow to import.

    starts, bound = search(problem, known.latency, known.lower_bound, time_limit_s)
    starts = known.starts if starts is None else _shift_left(problem, starts)
    return Optimum(starts, problem.latency(starts), bound)


def find_optimum(
    problem: Problem,
    time_limit_s: float | None = None,
    search: Callable[[Problem, Optimum, float | None], Optimum] = improve,
) -> Optimum:
    """Tries the list rules, and then searches unless their best is proven or the time limit is 0.

    With no time limit the search is bounded by work done, so that every machine finds the same schedule.
    A caller that caches searches passes its own `search`.
    """
    best = without_search(problem)
    return best if best.proven or time_limit_s == 0 else search(problem, best, time_limit_s)


def lower_bound(problem: Problem, enough: int) -> int:
    """Bounds the latency by the longest path, each resource's total work, and steps that take turns."""
    tails = path_to_end(problem)
    bound = max(tails.values())
    if bound >= enough:
        return bound
    claimed = claims(problem)
    for name in problem.limits.keys() - problem.windows.keys():
        work = sum(claim.get(name, 0) * problem.durations[step] for step, claim in claimed.items())
        bound = max(bound, -(-work // problem.limits[name]))
    if len(claimed) <= _MAX_STEPS_FOR_CONFLICTS:
        heads = asap(problem)
        for group in _conflicting_groups(problem, claimed):
            in_turn = sum(problem.durations[step] for step in group)
            before = min(heads[step] for step in group)
            after = min(tails[step] - problem.durations[step] for step in group)
            bound = max(bound, before + in_turn + after)
    return bound


def _conflicting_groups(problem: Problem, claimed: dict[str, dict[str, int]]) -> list[list[str]]:
    """Sets of steps of which no two can run together, grown greedily from each step."""

    def conflict(one: str, other: str) -> bool:
        return any(
            amount + claimed[other].get(name, 0) > problem.limits[name] and name not in problem.windows
            for name, amount in claimed[one].items()
        )

    longest_first = sorted(claimed, key=lambda step: -problem.durations[step])
    groups = []
    for seed in longest_first:
        group = [seed]
        for step in longest_first:
            if step != seed and all(conflict(step, member) for member in group):
                group = [*group, step]
                groups.append(group)
    return groups


def _shift_left(problem: Problem, starts: Times) -> Times:
    """Starts each step as early as it fits, since the solver leaves idle time wherever it is free."""
    claimed = claims(problem)
    profiles = {name: _Profile(limit) for name, limit in problem.limits.items()}
    shifted: dict[str, int] = {}
    for step in sorted(topological_order(problem.needs), key=starts.__getitem__):
        uses = [(profiles[name], size, problem.held_for(step, name)) for name, size in claimed[step].items()]
        start, earliest = -1, problem.ready_at(step, shifted)
        while earliest > start:
            start = earliest
            earliest = max((profile.earliest(start, *use) for profile, *use in uses), default=start)
        for profile, *use in uses:
            profile.take(start, *use)
        shifted[step] = start
    return shifted


class _Profile:
    """What is free of one resource, from each of `times` until the next."""

    def __init__(self, limit: int) -> None:
        self.times = [0]
        self.free = [limit]

    def earliest(self, start: int, amount: int, length: int) -> int:
        for index in range(bisect_right(self.times, start) - 1, len(self.times)):
            if self.times[index] >= start + length:
                break
            if self.free[index] < amount:
                start = self.times[index + 1]
        return start

    def take(self, start: int, amount: int, length: int) -> None:
        for index in range(self._split(start), self._split(start + length)):
            self.free[index] -= amount

    def _split(self, time: int) -> int:
        index = bisect_right(self.times, time)
        if self.times[index - 1] == time:
            return index - 1
        self.times.insert(index, time)
        self.free.insert(index, self.free[index - 1])
        return index
