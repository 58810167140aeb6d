"""Three questions that production adds: costs are only estimated, runs vary, and thinking takes time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from peakbench.core.units import thousandths
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.leaderboard import cost, tokens
from peakbench.report.studies.study import (
    PAIRED_NOTE,
    Line,
    Missing,
    Study,
    change,
    flagged,
    shown,
    studied,
    study_table,
)
from peakbench.report.studies.supply import ask_for, measure_command
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import INTERVAL_NOTE, Cell, Figure, mean, with_interval
from peakbench.scheduling.problem import Problem, in_thousandths
from peakbench.scoring.machines import Case
from peakbench.scoring.replay import replay
from peakbench.scoring.replies import Invalid
from peakbench.statistics import Key, Series, difference, estimate, series

Delays = tuple[tuple[str, int], ...]


def history(summary: Summary) -> Study:
    rule = summary.find("critical-path-median", "history")
    board = [one for one in summary.scheduling if one.setting == "history" and one.scored]
    lines, marks = [], []
    for one in board:
        told = (
            summary.find("critical-path", POLICY) if one.is_baseline else summary.find(one.agent.name, "rasc")
        )
        changes = [change(one, other, "headline") for other in (told, rule)]
        means = [mean(one.mean("latency_s"), ".2f"), mean(one.mean("avoidable_cva"), ".3f")]
        lines.append(Line([one.agent.name, shown(one, "headline"), *changes, *means], [one]))
        marks += (
            [Mark(flagged(one.agent.name, one), "exact figures", shown(told, "headline"))] if told else []
        )
        marks.append(Mark(flagged(one.agent.name, one), "history", shown(one, "headline")))
    change_columns = ["Change from exact figures", "Against the median rule"]
    columns = ["Agent", "Solved", *change_columns, "Latency s", "Avoidable CVA"]
    axis = Axis("Solved", percent=True)
    note = "Exact figures: the same agent in rasc, or critical-path for the two rules."
    return Study.of(
        "How well does an agent schedule when a call's cost is known only from that tool's other calls?",
        [study_table("history", "Costs from history", columns, lines, note, PAIRED_NOTE)],
        [Chart("history", "Cases solved, with and without exact figures", "intervals", axis, marks)],
        partial(ask_for, summary, "history", ["history"], baselines_do=True),
    )


def samples(summary: Summary) -> Study:
    problems = cache(sampled_problems)

    @cache
    def overloads(case: Case, delays: Delays) -> list[float]:
        return [_avoidable_cva(problem, delays) for problem in problems(case)]

    def if_safe(measure: Callable[[list[float]], float], row: ScheduleRow) -> float | None:
        return measure(overloads(row.case, _delays(row))) if _safe(row) else None

    holds = partial(if_safe, lambda areas: not any(areas))
    lines, marks = [], []
    for whole in studied(summary.scheduling):
        one = whole.where(lambda row: isinstance(row, ScheduleRow) and bool(problems(row.case)))
        if not one.scored:
            continue
        safe = _share(_series(one, _safe))
        always = _share(_series(one, lambda row: holds(row) or 0))
        area = estimate(_series(one, partial(if_safe, lambda areas: sum(areas) / len(areas))))
        lines.append(Line([one.label, safe, always, _share(_series(one, holds)), mean(area, ".4f")], [one]))
        marks += [
            Mark(flagged(one.label, whole), "as scored", safe),
            Mark(flagged(one.label, whole), "on every sample", always),
        ]
    columns = ["Agent", "Safe as scored", "And on every sample", "Share that holds", "Their overload"]
    note = (
        "Safe: valid, with no avoidable overload. The same delays are replayed with every step's first "
        "measurement, then its second, and so on. The last two columns are of the schedules that were safe; "
        "overload is their mean avoidable one on the samples. A policy is replayed as fixed delays too, "
        f"though a live one would react. {INTERVAL_NOTE}"
    )
    return Study.of(
        "A schedule is scored on median figures. Is it still safe on each run that was really measured?",
        [study_table("samples", "Does the schedule hold?", columns, lines, note)],
        [Chart("samples", "Safe schedules", "intervals", Axis("Share of cases", percent=True), marks)],
        lambda: Missing(
            "No scheduled step has measured samples. Building a workflow records them.", [measure_command()]
        ),
    )


def sampled_problems(case: Case) -> list[Problem]:
    """Make a problem of each sample. A step with fewer repeats them; one with none keeps its figures."""
    workflow, scored = case.workflow, case.problem
    problems = []
    for index in range(max(len(step.samples) for step in workflow.steps.values())):
        durations, loads = dict(scored.durations), dict(scored.loads)
        for name, step in workflow.steps.items():
            if step.samples:
                sample = step.samples[index % len(step.samples)]
                load = step.demand | sample.demand
                for resource, amount in workflow.server_of(name).resident.items():
                    load[resource] = load.get(resource, 0) + amount
                durations[name] = thousandths(sample.duration_s)
                loads[name] = in_thousandths(load, case.capacity)
        problems.append(replace(scored, durations=durations, loads=loads))
    return problems


def thinking(summary: Summary) -> Study:
    rule = summary.find("critical-path", POLICY)
    lines, marks = [], []
    for whole in studied(summary.scheduling):
        one = whole.where(lambda row: row.score is None or bool(row.reply and row.reply.seconds is not None))
        if rule is None or not one.scored:
            continue
        theirs, total = rule.series("latency_s"), _series(one, _total_s)
        paid = _series(one, partial(_paid, one, theirs))
        behind, spent = with_interval(difference(total, theirs), "+.2f"), one.spending
        answering = estimate(_series(one, lambda row: row.reply.seconds if row.reply else None))
        cells: list[Cell] = [one.label, mean(answering, ".2f"), mean(one.mean("latency_s"), ".2f"), behind]
        cells += [mean(estimate(_series(one, _safe)), ".0%"), _share(paid)]
        lines.append(Line([*cells, tokens(spent), cost(spent)], [one]))
        marks.append(Mark(flagged(one.agent.name, whole), one.setting, behind))
    if lines and rule:
        blank = Figure("", None)
        lines.append(Line([rule.label, blank, mean(rule.mean("latency_s"), ".2f"), *[blank] * 5], [rule]))
    columns = [
        "Agent",
        "Answer s",
        "Latency s",
        "Their sum, less critical-path",
        "Safe",
        "Paid",
        "Tokens",
        "Cost",
    ]
    note = (
        "Paid: the schedule is safe, and ends before critical-path's with the answer's time added. That time "
        "was measured and the latency is simulated. The rule is charged no time. Tokens and cost are totals."
    )
    axis = Axis("Seconds later than critical-path, with the time to answer; overload can win time")
    return Study.of(
        "Once the time taken to answer is counted, does the workflow end sooner than with a simple rule?",
        [study_table("thinking", "Did the thinking pay?", columns, lines, note, PAIRED_NOTE)],
        [Chart("thinking", "Time lost or won", "intervals", axis, marks)],
        lambda: replace(
            ask_for(summary, "thinking", ["rasc"]),
            reason="It needs timed answers: from a model, a Python agent, or --answers lines with seconds.",
        ),
    )


def _series(standing: Standing, read: Callable[[ScheduleRow], float | None]) -> Series:
    scored = (row for row in standing.rows if isinstance(row, ScheduleRow) and row.score)
    return series((_key(standing, row), value) for row in scored if (value := read(row)) is not None)


def _key(standing: Standing, row: ScheduleRow) -> Key:
    return Key(*standing.results.key(row)[:2])


def _share(values: Series) -> Figure:
    return with_interval(estimate(values, share=True), ".0%")


def _safe(row: ScheduleRow) -> bool:
    return bool(row.score and row.score.valid and not row.score.avoidable_cva)


def _total_s(row: ScheduleRow) -> float:
    return ((row.reply and row.reply.seconds) or 0) + (row.score.latency_s if row.score else 0)


def _paid(standing: Standing, rule: Series, row: ScheduleRow) -> bool | None:
    theirs = rule.get(_key(standing, row))
    return None if theirs is None else _safe(row) and _total_s(row) < theirs


def _delays(row: ScheduleRow) -> Delays:
    given = {} if row.delays is None or isinstance(row.delays, Invalid) else row.delays
    return tuple(sorted((step, delay) for step, delay in given.items() if delay))


def _avoidable_cva(problem: Problem, delays: Delays) -> float:
    areas = replay(problem, dict(delays)).avoidable
    return sum(area / (1000 * problem.limits[name]) for name, area in areas.items())
