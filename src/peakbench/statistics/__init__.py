"""Means with 95% intervals, exact paired tests, and ranks.

The cases of one workflow tend to go the same way, so the workflow is the unit of every interval and test.
Nothing here is random: equal counts give equal results. docs/metrics.md gives the measured coverage.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peakbench.statistics.distributions import beta_quantile, sign_flip_p_value, student_t_quantile

ALPHA = 0.05
LEAD_ALPHA = 0.04
"""The level for naming a lead. It keeps a margin below 5%, since uneven repeats make the test inexact."""
DIGITS = 9
"""Scores that agree to this many decimals are equal; the rest is floating-point error."""
_NEGLIGIBLE = 1e-12
_MIN_NONZERO_WORKFLOWS = 3
"""A time or an overload that is 0 in all but fewer workflows gets no interval: its scale is unknown."""
Floats = NDArray[np.float64]


class Key(NamedTuple):
    """Identifies one observation. Strata weigh equally in a mean, however many cases each has."""

    workflow: str
    case: Hashable = None
    stratum: Hashable = None


Series = Mapping[Key, float]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean and its 95% interval. The bounds are None where the data cannot give any."""

    mean: float
    low: float | None
    high: float | None
    cases: int


def series(observations: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """Average the repeated trials of each case, so that they do not count as more cases."""
    observations = list(observations)
    if len(single := {key: float(value) for key, value in observations}) == len(observations):
        return single
    trials: dict[Key, list[float]] = {}
    for key, value in observations:
        trials.setdefault(key, []).append(value)
    return {key: fmean(values) for key, values in trials.items()}


def estimate(values: Series, share: bool = False) -> Estimate | None:
    """Return the mean and its interval. No value may be negative; `share` says that none is above 1."""
    return _estimate(values, (0, 1) if share else None, floor=0)


def difference(first: Series, second: Series, share: bool = False) -> Estimate | None:
    """Return the mean of `first` less `second`, and its interval, on the cases that both have."""
    return _estimate(_gaps(first, second), (-1, 1) if share else None, floor=-math.inf)


def paired_test(first: Series, second: Series) -> tuple[float, float]:
    """Return how far `first` leads on the shared cases, and the exact two-sided p-value of that lead."""
    if not (gaps := _gaps(first, second)):
        return 0, 1
    sums, counts = _by_workflow(gaps)
    parts = (sums / counts.sum(0)).mean(1)
    return math.fsum(parts), sign_flip_p_value(parts[np.abs(parts) > _NEGLIGIBLE])


def clear_leads(contestants: Sequence[Series]) -> set[tuple[int, int]]:
    """Return the indexes (higher, lower) that the paired test tells apart, after Holm's correction."""
    tests = []
    for one, other in combinations(range(len(contestants)), 2):
        lead, p_value = paired_test(contestants[one], contestants[other])
        tests.append((p_value, (one, other) if lead > 0 else (other, one)))
    leads = set()
    for passed, (p_value, pair) in enumerate(sorted(tests)):
        if p_value >= LEAD_ALPHA / (len(tests) - passed):
            break
        leads.add(pair)
    return leads


def fewest_workflows(contestants: int) -> int:
    """Return how many workflows it takes before `clear_leads` can find any lead among so many."""
    # At best, all n differences have one sign, for a p-value of 2 in 2**n.
    return math.floor(math.log2(2 * max(math.comb(contestants, 2), 1) / LEAD_ALPHA)) + 1


def ranks(scores: Sequence[float]) -> list[int]:
    """Rank each score as one more than the number of higher scores."""
    rounded = [round(score, DIGITS) for score in scores]
    return [1 + sum(other > score for other in rounded) for score in rounded]


def correlation(workflows: Sequence[str], first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """Return Pearson's r, or None where either side never varies.

    The interval is Fisher's. It is widened where r moves much on leaving out one workflow (the jackknife),
    or on adding one at the extremes, which a small sample may have missed.
    """
    x, y = np.array(first, dtype=float), np.array(second, dtype=float)
    if min(np.ptp(x), np.ptp(y)) < 10**-DIGITS:
        return None
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    r = float(np.clip((x * y).mean(), -1, 1))
    rows = np.unique(np.array(workflows, dtype=object), return_inverse=True)[1]
    sums = np.stack([np.bincount(rows, moment) for moment in _moments(x, y).T], 1)
    count = len(sums)
    if count <= 3 or round(abs(r), DIGITS) == 1:
        return Estimate(r, None, None, len(x))
    corners = _moments(np.repeat([x.min(), x.max()], 2), np.tile([y.min(), y.max()], 2)) * len(x) / count
    moved = _pearson(sums.sum(0) + np.vstack([-sums, corners])) - r
    jackknife = float(moved @ moved) / (1 - r * r) ** 2
    margin = student_t_quantile(1 - ALPHA / 2, count - 1) * math.sqrt(max(jackknife, 1 / (count - 3)))
    return Estimate(r, math.tanh(math.atanh(r) - margin), math.tanh(math.atanh(r) + margin), len(x))


def _moments(x: Floats, y: Floats) -> Floats:
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], 1)


def _pearson(sums: Floats) -> Floats:
    """Return one r for each row of summed moments, and 0 for a row with no variance."""
    x, y, xx, yy, xy = (sums[:, 1:] / sums[:, :1]).T
    spread = (xx - x * x) * (yy - y * y)
    return np.asarray((xy - x * y) / np.sqrt(np.where(spread > 10**-DIGITS, spread, np.inf)))


def _estimate(values: Series, limits: tuple[float, float] | None, floor: float) -> Estimate | None:
    if not values:
        return None
    sums, counts = _by_workflow(values)
    mean = float((sums.sum(0) / counts.sum(0)).mean())
    smallest, largest = min(values.values()), max(values.values())
    # Times and areas have long tails, so the values may reach twice as far from the mean as was seen.
    least, greatest = limits or (2 * smallest - mean, 2 * largest - mean)
    least = max(least, floor)
    span = greatest - least
    too_sparse = not limits and np.count_nonzero(sums.any(1)) < min(_MIN_NONZERO_WORKFLOWS, len(sums))
    if len(sums) < 2 or span < 10**-DIGITS or too_sparse:
        return Estimate(mean, None, None, len(values))
    # Both bounds are lower bounds of values scaled to 0..1: the upper one is that of their mirror image.
    scaled = (sums - least * counts) / span
    low, high = (_lower_bound(side, counts, bounded=bool(limits)) for side in (scaled, counts - scaled))
    low, high = least + span * low, greatest - span * high
    return Estimate(mean, min(max(low, floor), mean), max(high, mean), len(values))


def _lower_bound(sums: Floats, counts: Floats, bounded: bool) -> float:
    """Return the lower end of the interval, for values from 0 to 1.

    One imaginary workflow that scores 0 is added, since a small sample may have missed the bad ones.
    If the values are `bounded`, the end is a quantile of the beta distribution with the resulting mean and
    variance. For one pass or failure in each workflow, that is exactly Clopper and Pearson's bound.
    Otherwise 0 and 1 are only a guess at their range, and Student's t is used.
    """
    workflows = len(sums)
    sums, counts = np.vstack([sums, np.zeros_like(sums[0])]), np.vstack([counts, counts.max(0)])
    means = sums.sum(0) / counts.sum(0)
    mean = float(means.mean())
    variance = math.fsum(((sums - means * counts) / counts.sum(0)).mean(1) ** 2)
    if not bounded:
        error = math.sqrt(variance * (workflows + 1) / workflows)
        return mean - student_t_quantile(1 - ALPHA / 2, workflows - 1) * error
    if mean < _NEGLIGIBLE:
        return 0
    size = mean * (1 - mean) / variance * (workflows + 2) / (workflows + 1) - 1
    return beta_quantile(ALPHA / 2, mean * size, (1 - mean) * size)


def _gaps(first: Series, second: Series) -> dict[Key, float]:
    return {key: value - second[key] for key, value in first.items() if key in second}


def _by_workflow(values: Series) -> tuple[Floats, Floats]:
    """Return sums and counts, with a row for each workflow and a column for each stratum."""
    rows = {name: row for row, name in enumerate(sorted({key.workflow for key in values}))}
    columns = {name: column for column, name in enumerate(dict.fromkeys(key.stratum for key in values))}
    cells = [rows[key.workflow] * len(columns) + columns[key.stratum] for key in values]
    size, shape = len(rows) * len(columns), (len(rows), len(columns))
    sums = np.bincount(cells, list(values.values()), size).astype(np.float64)
    return sums.reshape(shape), np.bincount(cells, minlength=size).astype(np.float64).reshape(shape)
