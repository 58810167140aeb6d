"""What a comparison claims, on trials whose figures can be checked by hand."""

import random

from pytest import approx

from peakbench.compare.comparison import Comparison
from peakbench.compare.pair import TrialOutcome
from peakbench.report.comparison_summary import sentences
from peakbench.report.comparison_tables import comparison_charts, comparison_tables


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


def test_the_frontier_holds_only_real_pairs_that_ran_the_same_tasks():
    found = data_of(
        trials("all", 12),
        trials("costly", 12, 2),
        trials("easy-half", 10, 2, tasks=10),
        trials("script", 20, 0, scripted=True),
    )
    assert [row["on_frontier"] for row in found.values()] == [True, False, None, None]


def compared(*groups):
    return Comparison(one for group in groups for one in group)


def test_a_winner_is_named_only_where_the_paired_test_finds_one():
    # Six tasks that all favour one side arise by chance 1 time in 32, and five 1 time in 16.
    assert sentences(compared(trials("a", 16), trials("b", 10)))[:2] == [
        "With m, a is the best of 2 harnesses.",
        "It passed 16 of 20 trials (95% interval: 56% to 94%), "
        "and a paired test finds it ahead of every other.",
    ]
    assert "No winner" in sentences(compared(trials("a", 15), trials("b", 10)))[0]
    repeated = compared(trials("a", 15) * 10, trials("b", 10) * 10)
    assert "No winner" in sentences(repeated)[0], "repeats are no new tasks"
    title, sureness, beaten, *_ = sentences(compared(trials("a", 19), trials("b", 18), trials("c", 2)))
    assert title.endswith("No winner.") and sureness.endswith("cannot tell it from b.")
    assert beaten == "The test does find c behind."


def test_twelve_tasks_against_four_is_no_lead():
    outcomes = [
        TrialOutcome(name, "m", str(n), (n < 12) == (name == "x")) for n in range(16) for name in "xy"
    ]
    assert [row["ahead_of"] for row in Comparison(outcomes).to_data()] == [[], []]


def test_a_lead_never_contradicts_the_pass_rates():
    """b wins on eight tasks, but repeats the one that it fails so often that its pass rate is lower."""
    found = data_of(trials("a", 11), trials("b", 19), [TrialOutcome("b", "m", "t19", False)] * 40)
    assert [(name, row["ahead_of"]) for name, row in found.items()] == [("a", []), ("b", [])]


def test_incomplete_pairs_are_set_apart_with_their_counts():
    outage = [TrialOutcome("outage", "m", f"t{task}", True if task < 8 else None) for task in range(20)]
    comparison = compared(outage, trials("short", 6, tasks=6), trials("a", 10), trials("b", 1))
    assert [(row["harness"], row["complete"], len(row["ahead_of"])) for row in comparison.to_data()] == [
        ("a", True, 1),
        ("b", True, 0),
        ("outage", False, 0),
        ("short", False, 0),
    ]
    said = sentences(comparison)
    assert said[0] == "With m, a is the best of 2 harnesses."
    assert said[-1] == "Not ranked: outage (8 of 20 trials scored) and short (6 of 20 tasks scored)."
    ranking, apart = comparison_tables(comparison)[0], comparison_tables(comparison)[-1]
    assert [row[0] for row in ranking.rows] == ["a", "b"]
    assert [(row[0], str(row[3])) for row in apart.rows] == [("outage", "8 of 20"), ("short", "6 of 20")]
    assert {mark.label for chart in comparison_charts(comparison) for mark in chart.marks} == {"a", "b"}
    assert sentences(compared(outage))[0].startswith("No pair is ranked")
    assert sentences(compared(outage, trials("s", 20, scripted=True)))[0].startswith(
        "No real model is ranked"
    )


def test_real_trials_come_first_and_other_tasks_are_no_rivals():
    elsewhere = [TrialOutcome(name, "m", f"other{task}", name == "c") for task in range(9) for name in "cd"]
    comparison = compared(trials("s", 30, tasks=30, scripted=True), elsewhere, trials("a", 3), trials("b", 2))
    assert [(row["harness"], row["group"]) for row in comparison.to_data()] == [
        *(("a", 1), ("b", 1), ("c", 2), ("d", 2), ("s", 3))
    ]
    assert [lower["harness"] for lower in comparison.to_data()[2]["ahead_of"]] == ["d"]
    assert sentences(comparison)[0].startswith("Task set 1 (20 tasks): With m, 2 harnesses pass 10% to 15%")
    charts = comparison_charts(comparison)
    assert len({chart.name for chart in charts}) == len(charts)
    drawn = ["".join(mark.label for mark in chart.marks) for chart in charts if chart.kind == "intervals"]
    assert drawn == ["ab", "cd", "s"]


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
        leads += bool(Comparison(outcomes).rivals[0].leads)
    assert leads <= 5


def test_both_directions_are_shown_and_conditions_are_never_pooled():
    outcomes = [*trials("a", 18, model="big"), *trials("a", 5, model="small"), *trials("b", 17, model="big")]
    outcomes += trials("b", 3, model="big", conditions=("interrupted",))
    contests = Comparison(outcomes).rivals[0].contests
    assert [(one.fixed, [one.name(pair) for pair in one.pairs]) for one in contests] == [
        ("big", ["a", "b", "b + interrupted"]),
        ("a", ["big", "small"]),
    ]
    assert contests[1].winner.model == "big"


def test_a_lower_bound_on_cost_pushes_no_pair_off_the_frontier():
    vague = trials("vague", 12, 0.5, cost_is_partial=True)
    found = data_of(vague, trials("known", 8), trials("beaten", 6, 2, cost_is_partial=True))
    assert [row["on_frontier"] for row in found.values()] == [True, True, False]
    assert found["known"]["one_more_success_usd"] is None


def test_more_rivals_need_more_tasks_for_a_winner():
    rivals = [*trials("a", 7, tasks=7), *trials("b", 0, tasks=7), *trials("c", 0, tasks=7)]
    assert "a paired test needs 8 different tasks at least" in sentences(Comparison(rivals))[0]
