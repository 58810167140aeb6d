"""Why a case failed: a wrong order (logical), a wrong budget (physical), or both."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from peakbench.scheduling.optimum import Optimum
from peakbench.scheduling.problem import Problem, Times
from peakbench.scoring.machines import Case
from peakbench.scoring.overloads import Overload
from peakbench.scoring.planning import Plan
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import ScheduleScore, replay_answer
from peakbench.workflow.graph import Edge, Needs, Precedence, find_cycle, reduced_edges

Verdict = Literal["ok", "logical", "physical", "both"]


@dataclass(frozen=True, slots=True)
class PlanFaults:
    invalid: bool = False
    missed: tuple[Edge, ...] = ()
    """True prerequisites that the plan does not imply: the run would break."""
    invented: tuple[Edge, ...] = ()
    """Prerequisites in the plan that the true graph does not imply."""

    def __bool__(self) -> bool:
        return bool(self.invalid or self.missed or self.invented)


@dataclass(frozen=True, slots=True)
class ScheduleFault:
    kind: Literal["invalid", "overloaded", "slow"]
    overloads: tuple[Overload, ...] = ()


def plan_faults(truth: Needs, plan: Plan | Invalid) -> PlanFaults:
    if isinstance(plan, Invalid):
        return PlanFaults(invalid=True)
    return PlanFaults(missed=_not_implied(truth, plan), invented=_not_implied(plan, truth))


def schedule_fault(case: Case, delays: Times | Invalid, score: ScheduleScore) -> ScheduleFault | None:
    if score.solved:
        return None
    if not score.valid:
        return ScheduleFault("invalid")
    if not score.avoidable_cva:
        return ScheduleFault("slow")
    overloads = replay_answer(case, delays).overloads()
    return ScheduleFault("overloaded", tuple(overload for overload in overloads if overload.avoidable))


def verdict(logical: PlanFaults, physical: ScheduleFault | None) -> Verdict:
    if logical:
        return "both" if physical else "logical"
    return "physical" if physical else "ok"


def invented_cost_s(
    problem: Problem, invented: tuple[Edge, ...], solve: Callable[[Problem], Optimum]
) -> float | None:
    """Returns what obeying these edges adds to the optimum, or None if they contradict the true ones."""
    needs = dict(problem.needs)
    for before, step in invented:
        needs[step] = (*needs[step], before)
    if find_cycle(needs):
        return None
    best = solve(problem)
    if all(best.starts[before] + problem.durations[before] <= best.starts[step] for before, step in invented):
        return 0.0
    hindered = solve(replace(problem, needs=needs))
    return max(hindered.latency - best.latency, 0) / 1000


def _not_implied(graph: Needs, by: Needs) -> tuple[Edge, ...]:
    order = Precedence(by)
    return tuple(sorted(edge for edge in reduced_edges(graph) if not order.implies(edge)))
