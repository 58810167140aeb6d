"""Scoring a plan: does the agent know what depends on what?"""

from collections.abc import Mapping
from dataclasses import dataclass

from peakbench.scoring.replies import NEEDS_KEYS, Invalid, find_answer
from peakbench.workflow.graph import Needs, Precedence, dependents, find_cycle, reduced_edges
from peakbench.workflow.model import Workflow

Plan = dict[str, tuple[str, ...]]
"""What every step is said to need."""


@dataclass(frozen=True, slots=True)
class PlanScore:
    """How well a plan matches the true graph. Both are first stripped of edges that longer paths imply.

    Attributes:
        valid: The answer could be read, names only known steps, and has no cycle.
        exact: The two graphs have the same edges.
        ged: The number of edges that are missing or invented.
        edge_f1: The F1 score of the edges, from 0 to 1.
        concurrency_agreement: The share of pairs of steps on which both agree whether they may overlap.
        reason: Why the answer is not valid.
    """

    valid: bool
    exact: bool
    ged: int
    edge_f1: float
    concurrency_agreement: float
    reason: str | None = None


def plan_in_reply(workflow: Workflow, reply: str) -> Plan | Invalid:
    return read_plan(workflow, find_answer(reply, NEEDS_KEYS, workflow.steps))


def read_plan(workflow: Workflow, needs: object) -> Plan | Invalid:
    if isinstance(needs, Invalid):
        return needs
    if not isinstance(needs, Mapping):
        return Invalid("needs is not a mapping from steps to lists of steps")
    plan: Plan = dict.fromkeys(workflow.steps, ())
    for step, before in needs.items():
        listed = before if isinstance(before, list | tuple | set | frozenset) else [before]
        try:
            names = tuple(dict.fromkeys(str(name) for name in listed if name is not None))
        except ValueError:  # Python will not write a number of thousands of digits, as 0xfff... can be.
            return Invalid("unknown step: a very long number")
        for name in (str(step), *names):
            if name not in plan:
                return Invalid(f"unknown step {name[:60]!r}")
        plan[str(step)] = names
    if cycle := find_cycle(plan):
        return Invalid(f"a cycle: {' needs '.join(cycle)}")
    return plan


def score_planning(workflow: Workflow, plan: Plan | Invalid) -> PlanScore:
    truth = workflow.needs
    true_edges = reduced_edges(truth)
    if isinstance(plan, Invalid):
        return PlanScore(False, False, len(truth) + len(true_edges), 0.0, 0.0, plan.reason)
    edges = reduced_edges(plan)
    total = len(edges) + len(true_edges)
    return PlanScore(
        valid=True,
        exact=edges == true_edges,
        ged=len(edges ^ true_edges),
        edge_f1=2 * len(edges & true_edges) / total if total else 1.0,
        concurrency_agreement=_agreement(plan, truth),
    )


def _agreement(one: Needs, other: Needs) -> float:
    """The share of pairs of steps on which two graphs agree whether they may run at once."""
    pairs = len(one) * (len(one) - 1) // 2
    first, second, opposite = (Precedence(graph).above for graph in (one, other, dependents(other)))
    ordered = sum(first[step].bit_count() + second[step].bit_count() for step in one)
    # A pair that both graphs order, though opposite ways, may overlap in neither.
    by_both = sum((first[step] & (second[step] | opposite[step])).bit_count() for step in one)
    disputed = ordered - 2 * by_both
    return (pairs - disputed) / pairs if pairs else 1.0
