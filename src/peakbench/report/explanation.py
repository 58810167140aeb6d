"""One case in plain sentences: what went wrong, what it cost, and what the optimum does instead."""

from collections.abc import Sequence

from peakbench.core.errors import first_few
from peakbench.core.units import plain
from peakbench.evaluation.results import Results
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.scheduling.optimum import Optimum
from peakbench.scoring.replay import Overload
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import ScheduleScore, replay_answer
from peakbench.workflow.graph import Edge, Precedence
from peakbench.workflow.model import Workflow

_MOST_NAMED = 8
VERDICTS = {
    "ok": "both the plan and the schedule are right",
    "logical": "the order is wrong, and the budget is right",
    "physical": "the order is right, and the schedule is wrong",
    "both": "the order and the schedule are both wrong",
}


def explain_plan(row: PlanRow) -> list[str]:
    if row.score is None or row.faults is None:
        return [f"The plan is unscored, because {row.unscored_because}."]
    if isinstance(row.plan, Invalid):
        return [f"The plan is invalid ({row.plan.reason}), so it counts as no graph at all."]
    if not row.faults:
        return ["The plan is exact."]
    return [
        *(_missed(row.workflow, edge) for edge in row.faults.missed),
        *(_invented(row.workflow, edge) for edge in row.faults.invented),
    ]


def explain_invented_cost(row: ScheduleRow) -> list[str]:
    if not (row.plan_row and row.plan_row.faults and row.plan_row.faults.invented):
        return []
    if row.invented_cost_s is None:
        return ["No schedule can obey both the invented prerequisites and the true ones."]
    added = f"adds {row.invented_cost_s:g} s" if row.invented_cost_s else "adds no time"
    return [f"On this machine, what was invented {added} to the optimum."]


def explain_schedule(results: Results, row: ScheduleRow) -> list[str]:
    if row.score is None or row.delays is None:
        return [f"The schedule is unscored, because {row.unscored_because}."]
    optimum = results.optimum(row)
    sentences = [_outcome(row, row.score, optimum)]
    overloads = replay_answer(row.case, row.delays).overloads()
    sentences += [describe_overload(overload) for overload in overloads[:_MOST_NAMED]]
    if row.fault and row.fault.kind == "slow" and not isinstance(row.delays, Invalid):
        waits = _waits({step: delay / 1000 for step, delay in row.delays.items()})
        sentences.append(f"It delays {waits}.")
    return [*sentences, _instead(row, optimum)] if row.fault else sentences


def describe_overload(overload: Overload) -> str:
    when = f"From {overload.start_s:g} s to {overload.end_s:g} s"
    size = (
        f"{overload.resource} to {plain(overload.peak):,}, which is "
        f"{overload.peak / overload.limit - 1:.1%} over the capacity of {plain(overload.limit):,}"
    )
    if overload.avoidable:
        return f"{when}, {_listed(overload.steps)} together take {size}."
    return f"{when}, {_listed(overload.steps)} alone takes {size}; no schedule avoids that."


def _missed(workflow: Workflow, edge: Edge) -> str:
    before, step = edge
    evidence = workflow.steps[step].evidence.get(before)
    shown = (
        f" The trial that showed it: {evidence.detail.rstrip('.')}." if evidence and evidence.detail else ""
    )
    return f"Missed: {step} needs {before}, so the run would break.{shown}"


def _invented(workflow: Workflow, edge: Edge) -> str:
    before, step = edge
    truth = (
        "it is the other way round"
        if Precedence(workflow.needs).implies((step, before))
        else "they may run at once"
    )
    return f"Invented: {step} does not need {before}; {truth}."


def _outcome(row: ScheduleRow, score: ScheduleScore, optimum: Optimum) -> str:
    yardstick = "the optimum's" if optimum.proven else "the best known"
    times = f"{score.latency_s:g} s, against {yardstick} {optimum.latency / 1000:g} s"
    if row.fault is None:
        return f"The schedule is solved: it takes {times}, with no avoidable overload."
    if row.fault.kind == "invalid":
        return f"The schedule is invalid ({score.reason}), so it is replayed with no delays."
    if row.fault.kind == "slow":
        return f"The schedule is safe but slow: it takes {times}."
    return f"The schedule overloads the machine (avoidable CVA {score.avoidable_cva:.3g}). It takes {times}."


def _instead(row: ScheduleRow, optimum: Optimum) -> str:
    waits = _waits(row.case.problem.delays(optimum.starts))
    who = "The optimum" if optimum.proven else "The best schedule known"
    instead = f"{who} instead delays {waits}, and ends at {optimum.latency / 1000:g} s."
    if row.score and row.score.cva > row.score.avoidable_cva:
        return f"{instead} It too exceeds the capacity, but only with steps that are too big even alone."
    return instead


def _waits(delays: dict[str, float]) -> str:
    return _listed([f"{step} by {delay:g} s" for step, delay in delays.items() if delay]) or "nothing"


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        return first_few(names, _MOST_NAMED)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
