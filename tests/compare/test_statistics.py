"""What a comparison claims, on trials whose figures can be checked by hand."""

import random

from pytest import approx

from peakbench.compare.comparison import Comparison
from peakbench.compare.outcome import TrialOutcome
from peakbench.report.comparison_summary import sentences
from peakbench.report.comparison_tables import comparison_tables


def trials(harness, passes, cost=1.0, tasks=20, model="m", **more):
    """It passes the first tasks."""
    return [TrialOutcome(harness, model, f"t{task}", task < passes, cost, **more) for task in range(tasks)]


def data_of(*groups):
    return {row["harness"]: row for row in Comparison(one for group in groups for one in group).to_data()}


def test_failures_are_paid_for_and_an_unknown_cost_is_not_zero():
    found = data_of(
        trials("half", 10),
        trials("never", 0),
        trials("unpriced", 10, None),
        [*trials("patchy", 5, tasks=5), TrialOutcome("patchy", "m", "t9", False)],
    )
    assert {name: (row["cost_per_success_usd"], row["cost_coverage"]) for name, row in found.items()} == {
        "half": (2, 1),
        "never": (None, 1),
        "unpriced": (None, 0),
        "patchy": (1, 5 / 6),
    }
    assert found["unpriced"]["on_frontier"] is None


def test_the_frontier_and_the_price_of_one_more_success():
    groups = trials("cheap", 8), trials("wasteful", 8, 2), trials("good", 18, 3), trials("worse", 12, 4)
    found = data_of(*groups)
    assert [name for name, row in found.items() if row["on_frontier"]] == ["good", "cheap"]
    assert found["good"]["one_more_success_usd"] == approx((60 - 20) / (18 - 8))
    frontier = comparison_tables(Comparison(one for group in groups for one in group))[-1]
    assert [str(cell) for cell in frontier.rows[1]] == ["good", "90%", "$3.00", "$4.00", "confirmed"]


def test_the_frontier_uses_shared_tasks_and_keeps_scripts_apart():
    found = data_of(
        trials("all", 12), trials("easy-half", 10, 2, tasks=10), trials("script", 20, 0, scripted=True)
    )
    assert [found[name]["on_frontier"] for name in ("all", "easy-half", "script")] == [True, False, None]


def test_a_winner_is_named_only_where_the_paired_test_finds_one():
    def verdict(*groups):
        return sentences(Comparison(one for group in groups for one in group))[0]

    # Six tasks that all favour one side arise by chance 1 time in 32, and five 1 time in 16.
    assert "finds a the best" in verdict(trials("a", 16), trials("b", 10))
    assert "No winner" in verdict(trials("a", 15), trials("b", 10))
    assert "No winner" in verdict(trials("a", 15) * 10, trials("b", 10) * 10), "repeats are no new tasks"
    assert "No single winner, but a paired test finds c behind" in verdict(
        trials("a", 19), trials("b", 18), trials("c", 2)
    )


def test_equal_harnesses_seldom_get_a_lead():
    chance = random.Random(0)
    leads = 0
    for _ in range(100):
        ease = [chance.random() for _ in range(30)]
        outcomes = [
            TrialOutcome(name, "m", str(task), chance.random() < rate)
            for name in "abcd"
            for task, rate in enumerate(ease)
        ]
        leads += bool(Comparison(outcomes).contests[0].leads)
    assert leads <= 5


def test_both_directions_are_shown_and_conditions_are_never_pooled():
    outcomes = [*trials("a", 18, model="big"), *trials("a", 5, model="small"), *trials("b", 17, model="big")]
    outcomes += trials("b", 3, model="big", conditions=("interrupted",))
    contests = Comparison(outcomes).contests
    assert [(one.fixed, [one.name(pair) for pair in one.pairs]) for one in contests] == [
        ("big", ["a", "b", "b + interrupted"]),
        ("a", ["big", "small"]),
    ]
    assert contests[1].winner.model == "big"
