"""One case in plain sentences: what went wrong, what it cost, and what the optimum does instead."""

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.results import Results
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.report.terminal import say
from peakbench.report.timeline import show_timeline
from peakbench.scheduling.optimum import Optimum
from peakbench.scoring.overloads import describe_overload
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import ScheduleScore, replay_answer
from peakbench.scoring.waits import describe_delays
from peakbench.workflow.graph import Edge, Precedence
from peakbench.workflow.model import Workflow
from peakbench.workflow.wording import counted, limits, seconds

MAX_DESCRIBED_OVERLOADS = 8
VERDICTS = {
    "ok": "both the plan and the schedule are right",
    "logical": "the order is wrong, and the budget is right",
    "physical": "the order is right, and the schedule is wrong",
    "both": "the order and the schedule are both wrong",
}


def explain_plan(row: PlanRow) -> list[str]:
    """Tell each prerequisite that the plan missed or invented."""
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
    """Tell how much time the plan's invented prerequisites would cost on this machine."""
    if not (row.plan_row and row.plan_row.faults and row.plan_row.faults.invented):
        return []
    if row.invented_cost_s is None:
        return ["No schedule can obey both the invented prerequisites and the true ones."]
    added = f"adds {seconds(row.invented_cost_s)}" if row.invented_cost_s else "adds no time"
    return [f"On this machine, what was invented {added} to the optimum."]


def explain_schedule(results: Results, row: ScheduleRow) -> list[str]:
    """Tell the outcome, each overload and wait, and, unless it is solved, what the optimum does."""
    if row.score is None or row.delays is None:
        return [f"The schedule is unscored, because {row.unscored_because}."]
    optimum, run = results.optimum(row), replay_answer(row.case, row.delays)
    overloads = run.overloads()
    sentences = [
        _outcome(row, row.score, optimum),
        *map(describe_overload, overloads[:MAX_DESCRIBED_OVERLOADS]),
    ]
    if later := overloads[MAX_DESCRIBED_OVERLOADS:]:
        sentences.append(f"Not listed: {counted(len(later), 'later overload')}.")
    if waits := describe_delays(run):
        sentences.append(f"In this schedule, {waits}.")
    return [*sentences, _what_the_optimum_does(row, optimum)] if row.fault else sentences


def severity(row: AnyRow) -> tuple[int, bool, float]:
    """Return a sort key that is greatest for the case that went most wrong."""
    if isinstance(row, PlanRow):
        return bool(row.faults), False, row.score.ged if row.score else 0
    faults = bool(row.fault) + bool(row.plan_row and row.plan_row.faults)
    return faults, True, row.score.avoidable_cva if row.score else 0


def show_case(results: Results, row: AnyRow) -> None:
    """Print a case's task, its explanation and its timeline."""
    where = ""
    if not isinstance(row, PlanRow):
        capacity = row.case.capacity
        where = f", machine {row.case.machine} ({limits(capacity.limits, capacity.windows_s) or 'no limits'})"
    say(f"{row.agent} ({row.setting}) on {row.workflow.id}{where}", "bold")
    say(row.workflow.task + "\n", "dim")
    if isinstance(row, PlanRow):
        say("\n".join(explain_plan(row)))
        return
    if row.verdict:
        say(f"Verdict: {row.verdict}; {VERDICTS[row.verdict]}.\n", "bold")
    if row.plan_row:
        say("\n".join([*explain_plan(row.plan_row), *explain_invented_cost(row)]) + "\n")
    say("\n".join(explain_schedule(results, row)))
    if row.delays is not None:
        say()
        show_timeline(replay_answer(row.case, row.delays))


def _missed(workflow: Workflow, edge: Edge) -> str:
    before, step = edge
    evidence = workflow.steps[step].evidence.get(before)
    shown = f" The evidence: {evidence.detail.rstrip('.')}." if evidence and evidence.detail else ""
    return f"Missed: {step} needs {before}, so the run would break.{shown}"


def _invented(workflow: Workflow, edge: Edge) -> str:
    before, step = edge
    is_reversed = Precedence(workflow.needs).implies((step, before))
    truth = "it is the other way round" if is_reversed else "they may run at once"
    return f"Invented: {step} does not need {before}; {truth}."


def _outcome(row: ScheduleRow, score: ScheduleScore, optimum: Optimum) -> str:
    best = "the optimum's" if optimum.proven else "the best known"
    times = f"{seconds(score.latency_s)}, against {best} {seconds(optimum.latency / 1000)}"
    if row.fault is None:
        return f"The schedule is solved: it takes {times}, with no avoidable overload."
    if row.fault.kind == "invalid":
        return f"The schedule is invalid ({score.reason}), so it is replayed with no delays."
    if row.fault.kind == "slow":
        return f"The schedule is safe but slow: it takes {times}."
    overload = f"an avoidable overload of {score.avoidable_cva:.3g} (seconds times the share over capacity)"
    return f"The schedule overloads the machine. It takes {times}, with {overload}."


def _what_the_optimum_does(row: ScheduleRow, optimum: Optimum) -> str:
    waits = describe_delays(replay_answer(row.case, row.case.problem.waits(optimum.starts)))
    best = "the optimum" if optimum.proven else "the best schedule known"
    sentence = f"In {best}, which ends at {seconds(optimum.latency / 1000)}, {waits or 'nothing waited'}."
    if row.score and row.score.cva > row.score.avoidable_cva:
        return f"{sentence} It too exceeds the capacity, but only with steps that are too big even alone."
    return sentence
