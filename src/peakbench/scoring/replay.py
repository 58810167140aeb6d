"""Replaying delays on a machine. This checks the schedulers, so it shares none of their logic."""

from dataclasses import dataclass
from itertools import pairwise

from peakbench.scheduling.problem import Problem, Times
from peakbench.scoring.overloads import Curve, Holds, Overload, find_overloads, load_curve


@dataclass(frozen=True)
class Replay:
    """What a schedule does to a machine.

    Times are milliseconds; areas are thousandths of a resource times milliseconds.
    """

    problem: Problem
    starts: Times
    latency: int
    excess: dict[str, int]
    """The area above each resource's capacity."""
    avoidable: dict[str, int]
    """That, less the area that oversized steps cause even when run alone."""
    used: dict[str, int]
    """The area under each resource's load, until the last step ends."""

    def holds(self, resource: str) -> Holds:
        return _holds(self.problem, self.starts, resource)

    def curve(self, resource: str) -> Curve:
        return load_curve(self.holds(resource))

    def overloads(self) -> list[Overload]:
        """Every overload of every resource, the earliest first."""
        found: list[Overload] = []
        for resource, limit in self.problem.limits.items():
            if self.excess[resource]:
                holds, window = self.holds(resource), self.problem.windows.get(resource)
                found += find_overloads(resource, limit, window, load_curve(holds), holds)
        return sorted(found, key=lambda overload: overload.start_s)


def replay(problem: Problem, delays: Times) -> Replay:
    """Start each step at its delay after its last prerequisite ends, and add up the load."""
    starts: dict[str, int] = {}
    ends: dict[str, int] = {}
    for step in problem.order:
        starts[step] = max([0, *map(ends.__getitem__, problem.needs[step])]) + delays.get(step, 0)
        ends[step] = starts[step] + problem.durations[step]
    latency = max(ends.values())
    excess, avoidable, used = {}, {}, {}
    for resource, limit in problem.limits.items():
        holds = _holds(problem, starts, resource)
        stretches = pairwise(load_curve(holds))
        excess[resource] = sum(
            (load - limit) * (to - at) for (at, load), (to, _) in stretches if load > limit
        )
        floor = sum((load - limit) * (to - at) for at, to, load in holds.values() if load > limit)
        avoidable[resource] = excess[resource] - floor
        used[resource] = sum(load * (min(to, latency) - at) for at, to, load in holds.values())
    return Replay(problem, starts, latency, excess, avoidable, used)


def _holds(problem: Problem, starts: Times, resource: str) -> Holds:
    """A step holds a quota for the quota's window, and any other resource while it runs."""
    window = problem.windows.get(resource)
    return {
        step: (starts[step], starts[step] + length, load[resource])
        for step, load in problem.loads.items()
        if resource in load and (length := window or problem.durations[step])
    }
