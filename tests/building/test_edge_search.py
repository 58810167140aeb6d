"""The search, against a simulated oracle: an order fails where it reverses a planted edge."""

import asyncio
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench.building.edge_search import TrialDifference, find_edges, needs_of
from peakbench.workflow.graph import reduced_edges


def search(steps, at_once, at_the_end, known, guessed):
    tried = []

    async def trial(order):
        tried.append(order)
        for at, name in enumerate(order):
            if any((later, name) in at_once for later in order[at:]):
                return TrialDifference("failure", name, "")
        reversed_ = any(order.index(a) > order.index(b) for a, b in at_the_end)
        return TrialDifference("state", None, "") if reversed_ else None

    return set(asyncio.run(find_edges(steps, known, guessed, trial))), tried


@settings(max_examples=150)
@given(st.data(), st.integers(2, 9))
def test_any_guess_ends_in_the_planted_graph(data, size):
    steps = tuple("abcdefghi"[:size])
    at_once, at_the_end, known, guessed = (
        data.draw(st.sets(st.sampled_from(list(combinations(steps, 2))), max_size=most))
        for most in (10, 4, 3, 30)
    )
    found, tried = search(steps, at_once, at_the_end, known, guessed)
    assert found == reduced_edges(needs_of(steps, at_once | at_the_end | known))
    assert all(order.index(a) < order.index(b) for order in tried for a, b in known)


def test_a_right_guess_costs_a_trial_for_each_edge_and_one_more():
    planted = {("a", "b"), ("a", "c"), ("a", "d"), ("b", "e"), ("c", "e"), ("d", "e")}
    found, tried = search(tuple("abcde"), planted, set(), set(), planted)
    assert found == planted
    assert len(tried) == len(planted) + 1


def test_a_fault_that_does_not_repeat_is_no_edge():
    faults = [TrialDifference("failure", "b", "timed out")]

    async def trial(order):
        return faults.pop() if faults else None

    assert asyncio.run(find_edges(("a", "b"), (), (), trial)) == {}
