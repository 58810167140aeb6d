"""Finding the graph from trials of other orders, with a guess to make them few.

The guess decides only the cost. An edge is kept when swapping its two steps made a difference, and the
search ends when orders that together reverse every unordered pair have made none.
"""

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from peakbench.workflow.graph import Edge, ancestors, reduced_edges

Order = tuple[str, ...]
Ancestors = dict[str, frozenset[str]]


class TrialDifference(NamedTuple):
    """How a run in another order differed from the baseline run."""

    kind: str
    """failure, result or state."""
    step: str | None
    """Where it showed; None for the final state."""
    detail: str


RunOrder = Callable[[Order], Awaitable[TrialDifference | None]]


def needs_of(steps: Sequence[str], edges: Collection[Edge]) -> dict[str, list[str]]:
    return {step: [before for before in steps if (before, step) in edges] for step in steps}


async def find_edges(
    steps: Order, known: Collection[Edge], guessed: Collection[Edge], trial: RunOrder
) -> dict[Edge, TrialDifference | None]:
    """The reduced graph, with what each edge's trial showed; None for a `known` edge, which needs none."""
    proven: dict[Edge, TrialDifference | None] = dict.fromkeys(known)
    guesses = set(guessed) - proven.keys()
    outcomes: dict[Order, TrialDifference | None] = {steps: None}
    wrong_guesses = 0

    async def outcome(order: Order) -> TrialDifference | None:
        if order not in outcomes:
            outcomes[order] = await trial(order)
        return outcomes[order]

    while True:
        needs = needs_of(steps, guesses | proven.keys())
        ancestors_of, edges = ancestors(needs), reduced_edges(needs)
        shown: dict[Edge, TrialDifference | None] = {}
        failing: tuple[Order, TrialDifference] | None = None
        for edge in sorted(edges - proven.keys(), key=lambda edge: [steps.index(end) for end in edge[::-1]]):
            order = adjacent_order(steps, ancestors_of, edge[1], edge[0])
            if (difference := await outcome(order)) is None:
                guesses.remove(edge)
                if (wrong_guesses := wrong_guesses + 1) > len(steps):
                    guesses &= shown.keys()  # Searching is now cheaper than refuting them one by one.
                break
            if difference.step is not None and order.index(difference.step) < order.index(edge[1]):
                failing = order, difference  # It broke before the swap, so an edge is missing.
                break
            shown[edge] = difference
        else:
            passed = [order for order, found in outcomes.items() if found is None]
            for order in _reversing_orders(steps, ancestors_of, passed):
                if difference := await outcome(order):
                    failing = order, difference
                    break
            else:
                return {edge: shown.get(edge) or proven[edge] for edge in edges}
        if failing and await trial(failing[0]) is None:
            outcomes[failing[0]] = None  # A surprise that does not repeat was chance.
        elif failing:
            edge, difference = await _bisect(steps, *failing, outcome)
            proven[edge] = difference
            guesses.discard(edge)


def adjacent_order(steps: Order, ancestors_of: Ancestors, first: str, second: str) -> Order:
    """An order with `first` and then `second` adjacent, which leaves the draft's as late as it can."""
    start = min(steps.index(first), steps.index(second))
    needed = (ancestors_of[first] | ancestors_of[second]) - {first, second}
    opening = (*steps[:start], *(step for step in steps[start:] if step in needed), first, second)
    return _completed(steps, opening)


def _completed(steps: Order, opening: Order) -> Order:
    return (*opening, *(step for step in steps if step not in opening))


def _reversing_orders(steps: Order, ancestors_of: Ancestors, passed: list[Order]) -> Iterator[Order]:
    """Few orders that obey the graph, and between them reverse each unordered pair not yet reversed."""
    pairs = [(a, b) for a, b in combinations(steps, 2) if a not in ancestors_of[b]]
    pairs = [(a, b) for a, b in pairs if all(order.index(a) < order.index(b) for order in passed)]
    while pairs:
        earlier = {step: set(ancestors_of[step]) for step in steps}
        for a, b in pairs:
            if a not in earlier[b]:
                for step in steps:
                    if step == a or a in earlier[step]:
                        earlier[step] |= earlier[b] | {b}
        order: list[str] = []
        while len(order) < len(steps):
            order.append(next(step for step in steps if step not in order and earlier[step] <= set(order)))
        yield tuple(order)
        pairs = [(a, b) for a, b in pairs if order.index(a) < order.index(b)]


async def _bisect(
    steps: Order, order: Order, found: TrialDifference, trial: RunOrder
) -> tuple[Edge, TrialDifference]:
    """Bisects a path of adjacent swaps from the draft's order, which works, to one that does not."""
    if found.step is not None:
        order = _completed(steps, order[: order.index(found.step) + 1])
    path, swaps, current = [steps], [], list(steps)
    for place, step in enumerate(order):
        for at in range(current.index(step), place, -1):
            swaps.append((current[at - 1], step))
            current[at - 1], current[at] = step, current[at - 1]
            path.append(tuple(current))
    good, bad = 0, len(path) - 1
    while bad - good > 1:
        middle = (good + bad) // 2
        if difference := await trial(path[middle]):
            bad, found = middle, difference
        else:
            good = middle
    return swaps[good], found
