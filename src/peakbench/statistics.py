"""Means with 95% intervals, and paired comparisons. The cases of one workflow count as one cluster."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
RESAMPLES = 2000
SEED = 0
_MOST_ENUMERATED = 14
Floats = NDArray[np.float64]


class Key(NamedTuple):
    """What was observed. Strata weigh equally in a mean, however many cases each has."""

    workflow: str
    case: Hashable = None
    stratum: Hashable = None


Series = Mapping[Key, float]


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    low: float | None
    """The interval is unknown with a single workflow."""
    high: float | None
    cases: int


@dataclass(frozen=True, slots=True)
class Difference:
    """The first series less the second, on the cases that both have."""

    estimate: Estimate
    p_value: float


def series(observations: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """Repeated trials of a case are averaged, so that they do not pass for more cases."""
    observations = list(observations)
    if len(single := {key: float(value) for key, value in observations}) == len(observations):
        return single
    trials: dict[Key, list[float]] = {}
    for key, value in observations:
        trials.setdefault(key, []).append(value)
    return {key: float(values[0]) if len(values) == 1 else fmean(values) for key, values in trials.items()}


def estimate(values: Series, share: bool = False) -> Estimate | None:
    """A seeded percentile bootstrap over workflows. `share` says that values lie from 0 to 1."""
    if not values:
        return None
    sums, counts = _by_workflow(values)
    mean, workflows = float((sums.sum(0) / counts.sum(0)).mean()), len(sums)
    if workflows < 2:
        return Estimate(mean, None, None, len(values))
    weights = resamples(workflows)
    drawn = weights @ counts
    means = np.divide(weights @ sums, drawn, out=np.zeros_like(drawn), where=drawn > 0)
    low, high = np.quantile(means.sum(1) / (drawn > 0).sum(1), [tail(workflows), 1 - tail(workflows)])
    if share and math.isclose(low, high, abs_tol=1e-12):
        # No spread was seen, but this share of workflows could differ and still have been missed.
        unseen = 1 - (ALPHA / 2) ** (1 / workflows)
        low, high = mean * (1 - unseen), mean + (1 - mean) * unseen
    return Estimate(mean, min(float(low), mean), max(float(high), mean), len(values))


def difference(first: Series, second: Series) -> Difference | None:
    gaps = _gaps(first, second)
    found = estimate(gaps)
    return Difference(found, _sign_flip_test(gaps)[1]) if found else None


def clear_leads(contestants: Sequence[Series]) -> set[tuple[int, int]]:
    """The pairs (higher, lower) that a paired test tells apart, with Holm's correction for their number."""
    tests = []
    for one, first in enumerate(contestants):
        for other, second in enumerate(contestants[:one]):
            if gaps := _gaps(first, second):
                lead, p_value = _sign_flip_test(gaps)
                tests.append((p_value, (one, other) if lead > 0 else (other, one)))
    leads = set()
    for passed, (p_value, pair) in enumerate(sorted(tests)):
        if p_value >= ALPHA / (len(tests) - passed):
            break
        leads.add(pair)
    return leads


def _gaps(first: Series, second: Series) -> dict[Key, float]:
    return {key: value - second[key] for key, value in first.items() if key in second}


def _by_workflow(values: Series) -> tuple[Floats, Floats]:
    """Sums and counts, with a row for each workflow and a column for each stratum."""
    rows = {name: row for row, name in enumerate(sorted({key.workflow for key in values}))}
    columns = {name: column for column, name in enumerate(dict.fromkeys(key.stratum for key in values))}
    cells = [rows[key.workflow] * len(columns) + columns[key.stratum] for key in values]
    size, shape = len(rows) * len(columns), (len(rows), len(columns))
    sums = np.bincount(cells, list(values.values()), size).astype(np.float64)
    return sums.reshape(shape), np.bincount(cells, minlength=size).astype(np.float64).reshape(shape)


@lru_cache(maxsize=4)
def resamples(workflows: int) -> Floats:
    """How often each workflow is drawn, in each resample."""
    draws = np.random.default_rng(SEED).integers(workflows, size=(RESAMPLES, workflows), dtype=np.int32)
    return np.array([np.bincount(row, minlength=workflows) for row in draws], dtype=np.float64)


def tail(workflows: int) -> float:
    """The plain percentile interval is too narrow for few clusters; this widens it as Student's t would."""
    z, freedom = NormalDist().inv_cdf(1 - ALPHA / 2), workflows - 1
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return NormalDist().cdf(-t * math.sqrt(workflows / freedom))


def _sign_flip_test(gaps: Series) -> tuple[float, float]:
    """The mean gap, and how often one as large arises if each workflow favours either side by chance."""
    sums, counts = _by_workflow(gaps)
    parts = (sums / counts.sum(0)).mean(1)
    parts = parts[np.abs(parts) > 1e-15]
    lead = float(parts.sum())
    if len(parts) > _MOST_ENUMERATED:
        return lead, math.erfc(abs(lead) / math.sqrt(2 * float(parts @ parts)))
    totals = np.zeros(1)
    for part in parts:
        totals = np.concatenate([totals + part, totals - part])
    return lead, float(np.mean(np.abs(totals) >= abs(lead) * (1 - 1e-9)))
