"""A numerical test suite, whose fixture is large."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def returns():
    return np.random.default_rng(0).normal(0.0004, 0.01, (60_000, 250))


def test_a_year_gains_what_its_days_do(returns):
    assert np.log1p(returns).sum(axis=1).mean() == pytest.approx(250 * (0.0004 - 0.01**2 / 2), abs=0.01)


def test_the_median_day_is_the_mean_day(returns):
    assert np.median(returns, axis=1).mean() == pytest.approx(0.0004, abs=1e-4)
