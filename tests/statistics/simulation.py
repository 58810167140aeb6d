"""A seeded simulation of how often intervals hold the truth, and how often equal agents get a winner.

`python -m tests.statistics.simulation` prints the table in docs/metrics.md.
"""

from functools import cache, partial

import numpy as np

from peakbench.statistics import Key, clear_leads, correlation, difference, estimate

TASKS = (6, 12, 30, 100, 300)
RATES = (0.05, 0.25, 0.5, 0.75, 0.88, 0.95)
RUNS = 1000
CONTESTED = (0.6, 0.45, 0.3)
"""How many workflows are contested on each of three machines."""


@cache
def keys(tasks, cases):
    return [Key(f"w{task}", case) for task in range(tasks) for case in range(cases)]


def clustered(values):
    """Make a series from an array with a row for each workflow."""
    return dict(zip(keys(*values.shape), values.astype(float).ravel().tolist(), strict=True))


def three_cases(random, tasks, rate):
    """A workflow's three cases mostly go the same way."""
    return clustered(random.random((tasks, 3)) < random.beta(rate, 1 - rate, (tasks, 1)))


def balanced(solved, contested):
    cells = zip(keys(*solved.shape), contested.ravel().tolist(), solved.ravel().tolist(), strict=True)
    return {Key(key.workflow, key.case, kind): float(value) for key, kind, value in cells}


def contested_cases(random, tasks):
    """Draw until there are both kinds, since with one kind Solved is another quantity."""
    while True:
        contested = random.random((tasks, 1)) < CONTESTED
        if 0 < contested.sum() < contested.size:
            return contested


def repeated_share(random, tasks, rate):
    return estimate(three_cases(random, tasks, rate), share=True), rate


def fractions(random, tasks, rate):
    """Scores such as edge F1: a third are all or nothing, and the rest lie between."""
    whole, part = random.random((tasks, 1)) < rate, random.beta(4 * rate, 4 * (1 - rate), (tasks, 1))
    return clustered(np.where(random.random((tasks, 1)) < 1 / 3, whole, part))


def edge_f1(random, tasks, rate):
    return estimate(fractions(random, tasks, rate), share=True), rate


def solved(random, tasks, rate):
    contested, easier = contested_cases(random, tasks), (1 + rate) / 2
    outcomes = random.random((tasks, 1)) < np.where(contested, rate, easier)
    return estimate(balanced(outcomes, contested), share=True), (rate + easier) / 2


def change_in_share(random, tasks, rate):
    first, second = (clustered(random.random((tasks, 1)) < own) for own in (rate, 1 - rate))
    return difference(first, second, share=True), 2 * rate - 1


def latency(random, tasks, rate):
    """The rate sets the skew."""
    return estimate(clustered(random.lognormal(0, rate, (tasks, 1)))), np.exp(rate**2 / 2)


def overload(random, tasks, rate):
    """Mostly 0, with a long tail: the hardest kind of mean."""
    return estimate(clustered((random.random((tasks, 1)) < rate) * random.exponential(1, (tasks, 1)))), rate


def correlated(random, tasks, rate):
    first, other = random.random((2, tasks)) < rate
    second = np.where(random.random(tasks) < 0.5, first, other)
    return correlation([key.workflow for key in keys(tasks, 1)], first, second), 0.5


def coverage(draw, tasks, rate, runs=RUNS):
    """The share of the intervals given that hold the truth. Data with no spread may give none."""
    random = np.random.default_rng([tasks, round(100 * rate)])
    found = [draw(random, tasks, rate) for _ in range(runs)]
    held = [one.low <= truth <= one.high for one, truth in found if one and one.low is not None]
    return np.mean(held) if held else 1


def exact_coverage(tasks, rate):
    """With one trial a task, every count can be weighed by its chance, so nothing is drawn."""
    from scipy.stats import binom

    held = [one.low <= rate <= one.high for one in _every_count(tasks)]
    return binom.pmf(range(tasks + 1), tasks, rate) @ held


@cache
def _every_count(tasks):
    return [estimate(clustered(np.arange(tasks)[:, None] < count), True) for count in range(tasks + 1)]


def two_pairs(random, tasks, rate):
    return [clustered(random.random((tasks, 1)) < rate) for _ in range(2)]


def two_planners(random, tasks, rate):
    return [fractions(random, tasks, rate) for _ in range(2)]


def repeated_pairs(random, tasks, rate):
    """Three trials of one pair and five of the other, averaged for each task."""
    ease = random.beta(rate, 1 - rate, (tasks, 1))
    return [clustered((random.random((tasks, n)) < ease).mean(1, keepdims=True)) for n in (3, 5)]


def three_agents(random, tasks, rate):
    contested = contested_cases(random, tasks)
    luck = (random.random((tasks, 3)) < random.beta(rate, 1 - rate, (tasks, 1)) for _ in range(3))
    return [balanced(outcomes, contested) for outcomes in luck]


def false_winners(draw, tasks, rate, runs=2 * RUNS):
    """The share of runs in which any of some equal contestants is called ahead of another."""
    random = np.random.default_rng([tasks, round(100 * rate)])
    return np.mean([bool(clear_leads(draw(random, tasks, rate))) for _ in range(runs)])


INTERVALS = (repeated_share, solved, edge_f1, change_in_share, correlated, latency, overload)
CONTESTS = (two_pairs, repeated_pairs, two_planners, three_agents)


def main():
    def row(name, figure, worst):
        cells = [worst(figure(tasks, rate) for rate in RATES) for tasks in TASKS]
        print(f"| {name} | {' | '.join(f'{cell:.1%}' for cell in cells)} |", flush=True)

    row("pass_rate", exact_coverage, min)
    for draw in INTERVALS:
        row(draw.__name__, partial(coverage, draw), min)
    for draw in CONTESTS:
        row(draw.__name__, partial(false_winners, draw), max)


if __name__ == "__main__":
    main()
