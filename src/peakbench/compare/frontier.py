"""Cost against success: the pairs that no other beats in both, and what each step up costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from peakbench.compare.pair import Pair
from peakbench.statistics import Key, series


@dataclass(frozen=True)
class FrontierPoint:
    """A pair's pass rate and cost. Each task weighs the same, however often it was repeated."""

    pair: Pair
    pass_rate: float
    cost_usd: float
    """Of one trial."""
    cost_is_partial: bool


@dataclass(frozen=True)
class FrontierStep:
    """A point on the frontier."""

    point: FrontierPoint
    below: FrontierPoint | None
    """The next cheaper point on the frontier."""

    @property
    def price_usd(self) -> float | None:
        """The price of one more success: the added cost over the added successes."""
        if self.below is None:
            return None
        return (self.point.cost_usd - self.below.cost_usd) / (self.point.pass_rate - self.below.pass_rate)


@dataclass(frozen=True)
class Frontier:
    """The points of the priced pairs among some rivals, cheapest first."""

    points: Sequence[FrontierPoint]

    @classmethod
    def of(cls, rivals: Sequence[Pair]) -> "Frontier":
        """There are no points unless two pairs have a known cost, and one of them spent something."""
        priced = [pair for pair in rivals if pair.spent_usd is not None]
        if len(priced) < 2 or not any(pair.spent_usd for pair in priced):
            return cls([])
        return cls(sorted(map(_point, priced), key=lambda point: (point.cost_usd, -point.pass_rate)))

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


def _point(pair: Pair) -> FrontierPoint:
    costs = series((Key(one.task), one.cost_usd or 0) for one in pair.outcomes)
    # Rounded, so that equal rates and costs compare as equal.
    rate, cost = (round(fmean(by_task.values()), 12) for by_task in (pair.by_task, costs))
    return FrontierPoint(pair, rate, cost, pair.cost_coverage < 1)
