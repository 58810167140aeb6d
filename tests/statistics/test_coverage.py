"""Intervals hold the truth at least 93% of the time, and equal agents get a winner at most 5% of the time."""

import pytest

from tests.statistics.simulation import (
    CONTESTS,
    INTERVALS,
    RATES,
    TASKS,
    coverage,
    exact_coverage,
    false_winners,
)

GRIDS = [
    pytest.param([(6, 0.05), (30, 0.88)], id="two cells", marks=pytest.mark.slow),
    pytest.param([(tasks, rate) for tasks in TASKS for rate in RATES], id="all", marks=pytest.mark.full),
]


@pytest.mark.parametrize("tasks", TASKS)
def test_a_pass_rates_interval_covers_every_rate(tasks):
    assert min(exact_coverage(tasks, percent / 100) for percent in range(5, 96)) >= 0.95


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("draw", INTERVALS)
def test_intervals_cover_the_truth(draw, grid):
    assert min(coverage(draw, *cell) for cell in grid) >= 0.93


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("draw", CONTESTS)
def test_equal_contestants_seldom_get_a_winner(draw, grid):
    assert max(false_winners(draw, *cell) for cell in grid) <= 0.05
