"""Cost against success: the pairs that no other beats in both, and what each step up costs."""

from collections.abc import Sequence

from peakbench.compare.pair import Pair


def priced_pairs(rivals: Sequence[Pair]) -> list[Pair]:
    """Return the pairs with a known cost, cheapest first; none unless there are two and one spent money."""
    priced = [pair for pair in rivals if pair.spent_usd is not None]
    priced.sort(key=lambda pair: (pair.task_cost_usd, -pair.task_rate))
    return priced if len(priced) > 1 and any(pair.spent_usd for pair in priced) else []


def frontier_of(rivals: Sequence[Pair]) -> dict[Pair, Pair | None]:
    """Map each pair on the frontier, cheapest first, to the next cheaper one. Level pairs are all on it."""
    frontier: dict[Pair, Pair | None] = {}
    for pair in priced_pairs(rivals):
        last = next(reversed(frontier), None)
        if last is None or pair.task_rate > last.task_rate:
            frontier[pair] = last
        elif (pair.task_rate, pair.task_cost_usd) == (last.task_rate, last.task_cost_usd):
            frontier[pair] = frontier[last]
    return frontier


def one_more_success_usd(pair: Pair, cheaper: Pair | None) -> float | None:
    """Return the added cost over the added successes, on moving up from the cheaper pair."""
    if cheaper is None:
        return None
    return (pair.task_cost_usd - cheaper.task_cost_usd) / (pair.task_rate - cheaper.task_rate)
