"""Algorithms on dependency graphs, each given as a mapping from a step to the steps it needs."""

from collections.abc import Collection, Mapping
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from operator import or_

Needs = Mapping[str, Collection[str]]
Edge = tuple[str, str]
"""A prerequisite, then the step that needs it."""


def find_cycle(needs: Needs) -> list[str] | None:
    """Finds a cycle: steps that each need the next, ending with the first again."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return None


def topological_order(needs: Needs) -> list[str]:
    return list(TopologicalSorter(needs).static_order())


def dependents(needs: Needs) -> dict[str, list[str]]:
    """For each step, the steps that directly need it."""
    waiting: dict[str, list[str]] = {step: [] for step in needs}
    for step, prerequisites in needs.items():
        for prerequisite in prerequisites:
            waiting[prerequisite].append(step)
    return waiting


def depths(needs: Needs) -> dict[str, int]:
    """The number of edges on the longest path to each step."""
    depth: dict[str, int] = {}
    for step in topological_order(needs):
        depth[step] = max((depth[before] + 1 for before in needs[step]), default=0)
    return depth


def ancestors(needs: Needs) -> dict[str, frozenset[str]]:
    """For each step, all that it needs, directly or not."""
    found: dict[str, frozenset[str]] = {}
    for step in topological_order(needs):
        found[step] = frozenset(needs[step]).union(*(found[before] for before in needs[step]))
    return found


class Precedence:
    """Says whether one step must precede another. It uses bits, since `ancestors` can take gigabytes."""

    def __init__(self, needs: Needs) -> None:
        self._place = {step: index for index, step in enumerate(sorted(needs))}
        self.above: dict[str, int] = {}
        """For each step, a bit for every step that it needs. Graphs of the same steps use the same bits."""
        for step in topological_order(needs):
            self.above[step] = reduce(or_, (self.above[one] | self.bit(one) for one in needs[step]), 0)

    def bit(self, step: str) -> int:
        return 1 << self._place[step]

    def implies(self, edge: Edge) -> bool:
        return bool(self.above[edge[1]] & self.bit(edge[0]))


def reduced_edges(needs: Needs) -> set[Edge]:
    """The transitive reduction: the edges that no longer path implies."""
    order, edges = Precedence(needs), set()
    for step, direct in needs.items():
        implied = reduce(or_, (order.above[before] for before in direct), 0)
        edges.update([(before, step) for before in direct if not implied & order.bit(before)])
    return edges
