"""The classical policies. Each is a function from a problem to its steps' start times."""

import heapq
import math
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from peakbench.core.errors import InputError, suggestion
from peakbench.scheduling.ledger import Ledger
from peakbench.scheduling.problem import Problem, Times
from peakbench.scheduling.ready import ReadySteps, Vector

Policy = Callable[[Problem], Times]
OPTIMAL = "optimal"
POLICY_NAMES = ("asap", "serial", "cap-2", "cap-4", "longest", "critical-path", "pressure", OPTIMAL)
_CAP = re.compile(r"cap-([1-9][0-9]{0,8})")


class ListRule(NamedTuple):
    """A list policy: whenever something is released, start the first ready step whose claim fits."""

    ranked: list[str]
    claim_of: Callable[[str], dict[str, int]]
    ledger: Ledger


def is_policy(name: str) -> bool:
    return name in POLICY_NAMES or _CAP.fullmatch(name) is not None


def policy_named(name: str) -> Policy:
    """Returns any policy but `optimal`, which needs a search."""
    if not is_policy(name) or name == OPTIMAL:
        hint = "; N in cap-N is a whole number from 1" if name.startswith("cap") else ""
        raise InputError(f"unknown policy {name!r}{hint or suggestion(name, POLICY_NAMES)}")
    return asap if name == "asap" else lambda problem: _dispatch(problem, list_rule(problem, name))


def list_rule(problem: Problem, policy: str) -> ListRule:
    """Sets a policy up for one problem. The simulation here and a real execution both follow it."""
    steps = list(problem.durations)
    if policy in PRIORITIES:
        steps.sort(key=PRIORITIES[policy](problem).__getitem__, reverse=True)
        return ListRule(steps, partial(_claim, problem), Ledger(problem.limits, problem.windows))
    cap = _CAP.fullmatch("cap-1" if policy == "serial" else policy)
    return ListRule(steps, lambda step: {"a slot": 1}, Ledger({"a slot": int(cap[1])} if cap else {}))


def asap(problem: Problem) -> Times:
    starts: dict[str, int] = {}
    for step in problem.order:
        starts[step] = problem.ready_at(step, starts)
    return starts


def claims(problem: Problem) -> dict[str, dict[str, int]]:
    """Returns the loads as they count for fitting: at most the limit, and nothing if held for no time."""
    return {step: _claim(problem, step) for step in problem.loads}


def _claim(problem: Problem, step: str) -> dict[str, int]:
    load, limits = problem.loads[step], problem.limits
    return {name: min(amount, limits[name]) for name, amount in load.items() if problem.held_for(step, name)}


def path_to_end(problem: Problem) -> dict[str, int]:
    """The longest path from each step's start to the end of the workflow."""
    after = dict.fromkeys(problem.durations, 0)
    for step in reversed(problem.order):
        after[step] += problem.durations[step]
        for before in problem.needs[step]:
            after[before] = max(after[before], after[step])
    return after


def pressure(problem: Problem) -> dict[str, int]:
    """The sum of load / capacity, over a common denominator so that ties are exact."""
    common = math.lcm(*problem.limits.values())
    return {
        step: sum(amount * common // problem.limits[name] for name, amount in load.items())
        for step, load in problem.loads.items()
    }


PRIORITIES: dict[str, Callable[[Problem], Mapping[str, int]]] = {
    "longest": lambda problem: problem.durations,
    "critical-path": path_to_end,
    "pressure": pressure,
}


def _dispatch(problem: Problem, rule: ListRule) -> Times:
    """At time 0 and at each release, starts the best ready step that fits, until none does."""
    ranked, claim_of, ledger = rule
    rank = {step: place for place, step in enumerate(ranked)}
    vectors: list[Vector] = [()] * len(ranked)
    durations, waiting_on = [0] * len(ranked), [0] * len(ranked)
    waiting_for: dict[int, list[int]] = {}
    for step, duration in problem.durations.items():  # In file order, which is their order in memory.
        place, needs, claim = rank[step], problem.needs[step], claim_of(step)
        vectors[place] = tuple([claim.get(name, 0) for name in ledger.limits])
        durations[place], waiting_on[place] = duration, len(needs)
        for before in needs:
            waiting_for.setdefault(rank[before], []).append(place)
    ready = ReadySteps(vectors)
    for place, count in enumerate(waiting_on):
        if not count:
            ready.add(place)
    running: list[tuple[int, int]] = []
    starts: dict[str, int] = {}
    now = 0
    while len(starts) < len(ranked):
        if running and running[0][0] <= now:
            _, finished = heapq.heappop(running)
            ledger.release(finished)
            for place in waiting_for.get(finished, ()):
                waiting_on[place] -= 1
                if not waiting_on[place]:
                    ready.add(place)
        elif (chosen := ready.take(ledger.free.values())) is not None:
            starts[ranked[chosen]] = now
            ledger.hold(chosen, dict(zip(ledger.limits, vectors[chosen], strict=True)), now)
            heapq.heappush(running, (now + durations[chosen], chosen))
        else:
            releases = (running[0][0] if running else None, ledger.next_expiry())
            now = min(time for time in releases if time is not None)
            ledger.expire(now)
    return starts
