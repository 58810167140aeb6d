"""Three questions that production adds: costs are only estimated, runs vary, and thinking takes time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from statistics import fmean

from peakbench.core.units import thousandths
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.chart import SOLVED, Axis, Chart, Mark
from peakbench.report.studies.study import PAIRED_NOTE, Line, Missing, Study, flagged, studied, study_table
from peakbench.report.studies.supply import ask_for, measure_command
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import INTERVAL_NOTE, Cell, Figure, mean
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
        twin = ("critical-path", POLICY) if one.is_baseline else (one.agent.name, "rasc")
        told, name = summary.find(*twin), flagged(one.agent.name, one)
        changes = [one.change(other, "headline") for other in (told, rule)]
        means = [one.figure("latency_s").brief, one.figure("avoidable_cva").brief]
        lines.append(Line([one.agent.name, one.figure("headline"), *changes, *means], [one]))
        marks += [Mark(name, "exact figures", told.figure("headline"))] if told else []
        marks.append(Mark(name, "history", one.figure("headline")))
    change_columns = ["Change from exact figures", "Against the median rule"]
    columns = ["Agent", "Solved", *change_columns, "Latency s", "Avoidable CVA"]
    note = "Exact figures: the same agent in rasc, or critical-path for the two rules."
    return Study(
        "How well does an agent schedule when a call's cost is known only from that tool's other calls?",
        [study_table("history", "Costs from history", columns, lines, note, PAIRED_NOTE)],
        [Chart("history", "Cases solved, with and without exact figures", "intervals", SOLVED, marks)],
        ask_for(summary, "history", ["history"], baselines_do=True),
    )


def samples(summary: Summary) -> Study:
    problems = cache(sampled_problems)

    @cache
    def overloads(case: Case, delays: Delays) -> list[float]:
        return [_avoidable_cva(problem, delays) for problem in problems(case)]

    def holds(row: ScheduleRow) -> bool:
        return _safe(row) and not any(overloads(row.case, _delays(row)))

    lines, marks = [], []
    for whole in studied(summary.scheduling):
        sampled = [row for row in whole.rows if isinstance(row, ScheduleRow) and problems(row.case)]
        one, those_safe = whole.with_rows(sampled), whole.with_rows(row for row in sampled if _safe(row))
        if not one.scored:
            continue
        safe, always = _share(_series(one, _safe)), _share(_series(one, holds))
        area = estimate(_series(those_safe, lambda row: fmean(overloads(row.case, _delays(row)))))
        of_those = [_share(_series(those_safe, holds)), mean(area, ".4f").brief]
        lines.append(Line([one.label, safe, always, *of_those], [one]))
        name = flagged(one.label, whole)
        marks += [Mark(name, "as scored", safe), Mark(name, "on every sample", always)]
    columns = ["Agent", "Safe as scored", "And on every sample", "Share that holds", "Their overload"]
    note = (
        "Safe: valid, with no avoidable overload. The same delays are replayed with every step's first "
        "measurement, then its second, and so on. The last two columns are of the schedules that were safe; "
        "overload is their mean avoidable one on the samples. A policy is replayed as fixed delays too, "
        f"though a live one would react. {INTERVAL_NOTE}"
    )
    return Study(
        "A schedule is scored on median figures. Is it still safe on each run that was really measured?",
        [study_table("samples", "Does the schedule hold?", columns, lines, note)],
        [Chart("samples", "Safe schedules", "intervals", Axis("Share of cases", percent=True), marks)],
        Missing("No step has measured samples. Building a workflow records them.", [measure_command()]),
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
        timed = (row for row in whole.rows if not row.score or (row.reply and row.reply.seconds is not None))
        one = whole.with_rows(timed)
        if rule is None or not one.scored:
            continue
        theirs, total = rule.series("latency_s"), _series(one, _total_s)
        paid = _series(one, partial(_paid, one, theirs))
        behind, spent = mean(difference(total, theirs), "+.2f"), one.spending
        answering = estimate(_series(one, lambda row: row.reply.seconds if row.reply else None))
        cells: list[Cell] = [one.label, mean(answering, ".2f").brief, one.figure("latency_s").brief, behind]
        cells += [mean(estimate(_series(one, _safe)), ".0%").brief, _share(paid)]
        lines.append(Line([*cells, spent.tokens, spent.cost], [one]))
        marks.append(Mark(flagged(one.agent.name, whole), one.setting, behind))
    if lines and rule:
        blank = Figure("", None)
        lines.append(Line([rule.label, blank, rule.figure("latency_s").brief, *[blank] * 5], [rule]))
    times = ["Answer s", "Latency s", "Their sum, less critical-path"]
    columns = ["Agent", *times, "Safe", "Paid", "Tokens", "Cost"]
    note = (
        "Paid: the schedule is safe, and ends before critical-path's with the answer's time added. That time "
        "was measured and the latency is simulated. The rule is charged no time. Tokens and cost are totals."
    )
    lack = "It needs timed answers: from a model, a Python agent, or --answers lines with seconds."
    axis = Axis("Seconds later than critical-path, with the time to answer; overload can win time")
    return Study(
        "Once the time taken to answer is counted, does the workflow end sooner than with a simple rule?",
        [study_table("thinking", "Did the thinking pay?", columns, lines, note, PAIRED_NOTE)],
        [Chart("thinking", "Time lost or won", "intervals", axis, marks)],
        replace(ask_for(summary, "thinking", ["rasc"]), reason=lack),
    )


def _series(standing: Standing, read: Callable[[ScheduleRow], float | None]) -> Series:
    scored = (row for row in standing.rows if isinstance(row, ScheduleRow) and row.score)
    return series((_key(standing, row), value) for row in scored if (value := read(row)) is not None)


def _key(standing: Standing, row: ScheduleRow) -> Key:
    return Key(*standing.results.key(row)[:2])


def _share(values: Series) -> Figure:
    return mean(estimate(values, share=True), ".0%")


def _safe(row: ScheduleRow) -> bool:
    return bool(row.score and row.score.valid and not row.score.avoidable_cva)


def _total_s(row: ScheduleRow) -> float:
    """Return the time to answer plus the schedule's latency."""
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
