"""Cost against success: which pairs nothing else betters in both, and what each step up costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from peakbench.compare.pair import Pair


@dataclass(frozen=True)
class FrontierPoint:
    """A pair on the shared tasks. Each task weighs the same, however often it was repeated."""

    pair: Pair
    pass_rate: float
    cost_usd: float
    """Of one trial."""
    cost_is_partial: bool


@dataclass(frozen=True)
class FrontierStep:
    point: FrontierPoint
    below: FrontierPoint | None
    """The next cheaper point on the frontier."""

    @property
    def price_usd(self) -> float | None:
        """Of one more success: the added cost over the added successes."""
        if self.below is None:
            return None
        return (self.point.cost_usd - self.below.cost_usd) / (self.point.pass_rate - self.below.pass_rate)


@dataclass(frozen=True)
class Frontier:
    pairs: Sequence[Pair]
    tasks: frozenset[str]
    """Those that all the pairs have scored."""

    @cached_property
    def points(self) -> list[FrontierPoint]:
        found = [_point(pair, self.tasks) for pair in self.pairs if self.tasks]
        return sorted(filter(None, found), key=lambda point: (point.cost_usd, -point.pass_rate))

    @property
    def steps(self) -> list[FrontierStep]:
        """From the cheapest up. Pairs that are level in both figures are all on the frontier."""
        steps: list[FrontierStep] = []
        for point in self.points:
            last = steps[-1].point if steps else None
            if last is None or point.pass_rate > last.pass_rate:
                steps.append(FrontierStep(point, last))
            elif (point.pass_rate, point.cost_usd) == (last.pass_rate, last.cost_usd):
                steps.append(FrontierStep(point, steps[-1].below))
        return steps


def frontiers(pairs: Sequence[Pair]) -> list[Frontier]:
    """One for each set of priced pairs that are linked by tasks. Scripted pairs never meet real ones."""
    fields: list[list[Pair]] = []
    for pair in pairs:
        if pair.spent_usd is not None and pair.tasks:
            linked = [
                field
                for field in fields
                if field[0].scripted == pair.scripted and any(pair.tasks & other.tasks for other in field)
            ]
            fields = [field for field in fields if field not in linked]
            fields.append([*(other for field in linked for other in field), pair])
    return [
        Frontier(field, frozenset.intersection(*(pair.tasks for pair in field)))
        for field in fields
        if len(field) > 1 and any(pair.spent_usd for pair in field)
    ]


def _point(pair: Pair, tasks: frozenset[str]) -> FrontierPoint | None:
    shared = pair.on(tasks)
    if shared.spent_usd is None:
        return None
    costs: dict[str, list[float]] = {}
    scored = dict.fromkeys(tasks, 0)
    for one in shared.outcomes:
        costs.setdefault(one.task, []).append(one.cost_usd or 0)
        scored[one.task] += one.passed is not None
    cost = fmean(math.fsum(own) / scored[task] for task, own in costs.items())
    # Rounded, so that equal rates and costs compare as equal.
    return FrontierPoint(
        pair, round(fmean(shared.by_task.values()), 12), round(cost, 12), shared.cost_coverage < 1
    )
