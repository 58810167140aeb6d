import numpy as np
import pytest

from peakbench.statistics import ALPHA, Key, clear_leads, difference, estimate, series

TRIALS = 1000


def clustered(values):
    return {Key(f"w{row}", column): float(value) for (row, column), value in np.ndenumerate(values)}


def shares(random, workflows):
    """A workflow's three cases mostly go the same way."""
    return clustered(random.random((workflows, 3)) < random.beta(0.7, 0.3, (workflows, 1))), 0.7


def latencies(random, workflows):
    return clustered(random.gamma(3, 1, (workflows, 1)) + random.normal(0, 0.2, (workflows, 3))), 3


def headlines(random, workflows):
    values, difficulty = {}, random.random(workflows)
    for (row, column), contested in np.ndenumerate(random.random((workflows, 3)) < 0.3):
        values[Key(f"w{row}", column, contested)] = float(difficulty[row] < (0.4 if contested else 0.9))
    return values, 0.65


@pytest.mark.parametrize(
    ("draw", "workflows"), [(shares, 30), (shares, 100), (latencies, 60), (headlines, 60)]
)
def test_95_percent_intervals_cover_the_true_mean_in_93_to_97_percent_of_trials(draw, workflows):
    random = np.random.default_rng(1)
    covered = 0
    for _ in range(TRIALS):
        values, truth = draw(random, workflows)
        found = estimate(values)
        covered += found.low <= truth <= found.high
    assert 0.93 <= covered / TRIALS <= 0.97, covered


def test_equal_agents_are_seldom_told_apart():
    random = np.random.default_rng(2)
    false_alarms = sum(bool(clear_leads([shares(random, 20)[0] for _ in range(4)])) for _ in range(200))
    assert false_alarms <= 0.06 * 200


def test_a_clean_sweep_needs_six_workflows():
    for workflows, significant in ((5, False), (6, True)):
        found = difference(clustered(np.ones((workflows, 3))), clustered(np.zeros((workflows, 3))))
        assert (found.estimate.mean, found.p_value, found.p_value < ALPHA) == (
            1,
            2 / 2**workflows,
            significant,
        )


def test_differences_use_only_the_cases_that_both_have():
    found = difference({Key("a"): 1.0, Key("b"): 5.0}, {Key("a"): 0.5, Key("c"): 9.0})
    assert (found.estimate.mean, found.estimate.cases) == (0.5, 1)
    assert difference({Key("a"): 1.0}, {Key("b"): 1.0}) is None


def test_a_few_successes_do_not_make_a_certainty():
    found = estimate(clustered(np.ones((3, 3))), share=True)
    assert (found.mean, found.high) == (1, 1)
    assert found.low == pytest.approx(0.292, abs=0.001)


def test_trials_are_not_counted_as_cases():
    assert series([(Key("a"), 1), (Key("a"), 0)]) == {Key("a"): 0.5}
