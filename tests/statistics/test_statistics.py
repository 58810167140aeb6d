"""Intervals and tests, against SciPy's and against values worked out by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from peakbench.statistics import ALPHA, Key, correlation, difference, estimate, paired_test, ranks, series
from peakbench.statistics.distributions import beta_quantile, student_t_quantile
from tests.statistics.simulation import clustered


def passes(count, tasks):
    return clustered(np.arange(tasks)[:, None] < count)


@pytest.mark.parametrize("a", [0.01, 0.5, 1, 7.3, 300, 1e5])
@pytest.mark.parametrize("b", [0.5, 1, 12, 2e4])
def test_beta_quantiles_match_scipy(a, b):
    assert beta_quantile(0.025, a, b) == approx(stats.beta.ppf(0.025, a, b), abs=1e-9)


@pytest.mark.parametrize("freedom", [1, 2, 5, 29, 299, 10_000])
def test_t_quantiles_match_scipy(freedom):
    assert student_t_quantile(0.975, freedom) == approx(stats.t.ppf(0.975, freedom), rel=1e-7)


@pytest.mark.parametrize("tasks", [2, 6, 30, 300])
def test_one_trial_a_task_gives_clopper_and_pearsons_interval(tasks):
    for count in {*range(0, tasks, 1 + tasks // 40), tasks}:
        found = estimate(passes(count, tasks), share=True)
        assert (found.low, found.high) == approx(stats.binomtest(count, tasks).proportion_ci(), abs=1e-9)


def test_equal_counts_get_equal_intervals():
    random = np.random.default_rng(0)
    for trials in (np.arange(30)[:, None] < 19, random.random((30, 3)) < 0.6):
        assert len({estimate(clustered(random.permutation(trials)), share=True) for _ in range(20)}) == 1


@pytest.mark.parametrize(("wins", "losses"), [(12, 4), (6, 0), (5, 5), (0, 1), (33, 18), (170, 130)])
def test_passes_and_failures_get_the_exact_sign_test(wins, losses):
    tasks = np.arange(wins + losses + 7)[:, None]
    first, second = clustered(tasks < wins), clustered((tasks >= wins) & (tasks < wins + losses))
    assert paired_test(first, second)[1] == approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize("seed", range(5))
def test_other_scores_get_the_exact_permutation_test(seed):
    random = np.random.default_rng(seed)
    repeats = (random.random((2, 11, 3)) < [[[0.7]], [[0.4]]]).mean(2)
    for (first, second), tolerance in ((repeats, 1e-9), (random.random((2, 11)), 0.02)):
        exact = stats.permutation_test((first - second,), np.mean, permutation_type="samples").pvalue
        found = paired_test(clustered(first[:, None]), clustered(second[:, None]))[1]
        assert found == approx(exact, abs=tolerance)


def test_a_clean_sweep_needs_six_workflows():
    for workflows, significant in ((5, False), (6, True)):
        lead, p_value = paired_test(clustered(np.ones((workflows, 3))), clustered(np.zeros((workflows, 3))))
        assert (lead, p_value, p_value < ALPHA) == (approx(1), 2 / 2**workflows, significant)


def test_other_means_get_at_least_students_interval_and_none_without_spread():
    values = np.random.default_rng(0).normal(10, 1, 200)
    found, plain = estimate(clustered(values[:, None])), stats.ttest_1samp(values, 0).confidence_interval()
    assert plain.low - 0.05 < found.low < plain.low and plain.high < found.high < plain.high + 0.05
    assert estimate(clustered(np.zeros((9, 1)))).high is None


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.builds(Key, st.sampled_from("abcde"), st.integers(0, 9), st.booleans()),
        st.floats(0, 1),
        min_size=1,
    )
)
def test_the_interval_of_a_share_holds_its_mean_and_lies_from_0_to_1(values):
    found = estimate(values, share=True)
    assert found.low is None or 0 <= found.low <= found.mean <= found.high <= 1


def test_differences_use_only_the_cases_that_both_have():
    found = difference({Key("a"): 1.0, Key("b"): 5.0}, {Key("a"): 0.5, Key("c"): 9.0})
    assert (found.mean, found.cases) == (0.5, 1)
    assert difference({Key("a"): 1.0}, {Key("b"): 1.0}) is None


def test_a_few_successes_do_not_make_a_certainty():
    found = estimate(clustered(np.ones((3, 3))), share=True)
    assert (found.mean, found.low, found.high) == (1, approx(0.292, abs=0.001), 1)


def test_trials_are_not_counted_as_cases():
    assert series([(Key("a"), 1), (Key("a"), 0)]) == {Key("a"): 0.5}


def test_equal_scores_share_a_rank_despite_rounding_error():
    assert ranks([0.25, 0.1 + 0.2, 1, 0.3]) == [4, 2, 1, 2]


def test_correlation_matches_scipy_and_repeated_cases_do_not_narrow_it():
    random = np.random.default_rng(1)
    names, x = list(map(str, range(60))), list(random.normal(size=60))
    y = list(x + random.normal(size=60))
    once, thrice = correlation(names, x, y), correlation(names * 3, x * 3, y * 3)
    plain = stats.pearsonr(x, y)
    assert once.mean == approx(plain.statistic)
    assert once.low < plain.confidence_interval().low and once.high > plain.confidence_interval().high
    assert (thrice.low, thrice.high) == approx((once.low, once.high))


def test_an_overload_seen_in_two_workflows_gets_no_interval():
    """With one, intervals held the truth only 90% of the time."""
    two, three = (estimate(clustered((np.arange(30)[:, None] < count) * 1.5)) for count in (2, 3))
    assert (two.mean, two.high) == (0.1, None) and three.high > three.mean
