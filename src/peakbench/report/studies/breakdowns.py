"""Studies that split the scores: by dimension, by rule, by kind of overload, by tier and case by case."""

from dataclasses import replace

from peakbench.core.errors import command_line
from peakbench.core.grouping import grouped
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.chart import SOLVED, Axis, Chart, Mark
from peakbench.report.leaderboard import OVERLOAD_NOTE, SAFE_USE_NOTE
from peakbench.report.studies.study import PAIRED_NOTE, Line, Missing, Study, flagged, studied, study_table
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import INTERVAL_NOTE, Cell, Figure, mean, number
from peakbench.statistics import correlation, estimate

_PHYSICAL = ("latency_s", "cva", "strict_mru")
_PHYSICAL_COLUMNS = ("Latency s", "CVA", "Strict MRU")
_PHYSICAL_NOTE = f"{OVERLOAD_NOTE} {SAFE_USE_NOTE}"
_TIERS = ("easy", "medium", "hard")
_TIER_CHARTS = {
    "solved": Chart("tiers", "All cases solved in each tier", "intervals", SOLVED, ()),
    "solved_contested": Chart("tiers-contested", "Contested cases solved by tier", "intervals", SOLVED, ()),
    "solved_uncontested": Chart("tiers-rest", "The other cases solved by tier", "intervals", SOLVED, ()),
    "edge_f1": Chart("tiers-planning", "Planning in each tier", "intervals", Axis("Edge F1"), ()),
}
_CORRELATIONS = {
    "Edge F1 with CVA": ("edge_f1", "cva"),
    "Exact with CVA": ("exact", "cva"),
    "Exact with solved": ("exact", "solved"),
}


def both_dimensions(summary: Summary) -> Study:
    lines, marks = [], []
    for agent in summary.own_agents:
        if (plan := summary.find(agent, "plan")) and (blind := summary.find(agent, "blind")):
            planned = [plan.figure("ged"), plan.figure("edge_f1"), number(plan.scored)]
            lines.append(Line([agent, *planned, *_physical(blind)], [blind, plan]))
            name = flagged(agent, plan, blind)
            marks.append(Mark(name, "workflows planned exactly", plan.figure("exact")))
            marks.append(Mark(name, "cases with no overload", blind.figure("feasible")))
    if lines and (asap := summary.find("asap", POLICY)):
        lines.append(Line(["asap", *[number(None)] * 3, *_physical(asap)], [asap]))
    columns = ["Agent", "GED", "Edge F1", "Plans", *_PHYSICAL_COLUMNS]
    note = f"Schedules are blind to resources. Invalid and unscored count both dimensions. {INTERVAL_NOTE}"
    return Study(
        "How well does each agent plan, and how well does it schedule when told nothing of resources?",
        [study_table("dimensions", "Both dimensions", columns, lines, _PHYSICAL_NOTE, note)],
        [Chart("dimensions", "Right plans and safe schedules", "intervals", Axis("Share", True), marks)],
        ask_for(summary, "dimensions", ["plan", "blind"]),
    )


def classical_policies(summary: Summary) -> Study:
    rule = summary.find("critical-path", POLICY)
    board = [one for one in studied(summary.scheduling) if one.setting in (POLICY, "rasc")]
    lines = [Line([one.label, *_physical(one), one.change(rule, "latency_s")], [one]) for one in board]
    marks = [Mark(flagged(one.agent.name, one), one.setting, one.figure("strict_mru")) for one in board]
    columns = ["Agent", *_PHYSICAL_COLUMNS, "Latency less critical-path's"]
    axis = Axis("Mean use of the machine, counted as 0 with any overload; more is better")
    return Study(
        "Given the same figures, does an agent match the classical scheduling rules?",
        [study_table("policies", "Beside the classical rules", columns, lines, _PHYSICAL_NOTE, PAIRED_NOTE)],
        [Chart("policies", "Safe use of the machine", "intervals", axis, marks)],
        ask_for(summary, "policies", ["rasc"], baselines_do=True),
    )


def overflow(summary: Summary) -> Study:
    lines, marks = [], []
    for one in studied(summary.scheduling):
        areas, avoidable = one.series("cva"), one.series("avoidable_cva")
        unavoidable = estimate({key: area - avoidable[key] for key, area in areas.items()})
        parts = {"avoidable": one.figure("avoidable_cva"), "unavoidable": mean(unavoidable, ".3f")}
        total = sum(areas.values())
        share = number(sum(avoidable.values()) / total if total else None, ".0%")
        lines.append(Line([one.label, one.figure("cva").brief, *parts.values(), share], [one]))
        marks += [Mark(flagged(one.label, one), kind, figure) for kind, figure in parts.items()]
    axis = Axis("Overload: seconds times the share over capacity")
    columns = ["Agent", "CVA", "Avoidable", "Unavoidable", "Share avoidable"]
    note = f"Unavoidable: from steps that are too big for the machine even alone. {INTERVAL_NOTE}"
    return Study(
        "How much of the overload is the agent's doing, and how much would any schedule have?",
        [study_table("overflow", "Avoidable and unavoidable overload", columns, lines, OVERLOAD_NOTE, note)],
        [Chart("overflow", "Overload that could and could not be avoided", "intervals", axis, marks)],
        ask_for(summary, "overflow", ["rasc"], baselines_do=True),
    )


def tiers(summary: Summary) -> Study:
    found = {row.workflow.tier for row in summary.results.rows if row.workflow.tier}
    names = [*(name for name in _TIERS if name in found), *sorted(found.difference(_TIERS))]
    scheduling, planning = [], []
    marks: dict[str, list[Mark]] = {metric: [] for metric in _TIER_CHARTS}
    for one in studied([*summary.scheduling, *summary.planning]):
        by_tier = grouped(one.rows, lambda row: row.workflow.tier)
        for tier in filter(by_tier.get, names):
            part = one.with_rows(by_tier[tier])
            for metric in marks.keys() & part.metrics.keys():
                marks[metric].append(Mark(flagged(one.label, one), tier, part.figure(metric)))
            if one.setting == "plan":
                planning.append(Line([one.label, tier, part.figure("edge_f1"), part.figure("exact")], [part]))
                continue
            shares = [part.figure(name) for name in ("solved_contested", "solved_uncontested", "solved")]
            means = [part.figure("latency_s").brief, part.figure("avoidable_cva").brief]
            contested = number(sum(isinstance(row, ScheduleRow) and row.case.contested for row in part.rows))
            scheduling.append(Line([one.label, tier, *shares, *means, contested], [part]))
    shares_columns = ["Agent", "Tier", "Contested", "The rest", "Solved"]
    columns = [*shares_columns, "Latency s", "Avoidable CVA", "Contested cases"]
    note = (
        "The shares solved of the tier's contested cases, of the rest, and of all together. Unlike on the "
        "leaderboard, every case weighs the same in Solved, so it falls where more cases are contested."
    )
    tables = [
        study_table("tiers", "By tier", columns, scheduling, note, INTERVAL_NOTE),
        study_table("tiers-planning", "Planning by tier", ["Agent", "Tier", "Edge F1", "Exact"], planning),
    ]
    return Study(
        "Do larger workflows cost an agent its score?",
        tables,
        [replace(chart, marks=marks[metric]) for metric, chart in _TIER_CHARTS.items()],
        Missing("No scored workflow has a tier. Those of the shipped suite do.", [command_line("run")]),
    )


def _physical(standing: Standing) -> list[Cell]:
    return [standing.figure(metric) for metric in _PHYSICAL]


def planning_and_scheduling(summary: Summary) -> Study:
    lines, marks = [], []
    for one in studied(summary.scheduling):
        pairs = [
            (row.workflow.id, row.plan_row.score, row.score)
            for row in one.rows
            if isinstance(row, ScheduleRow) and row.score and row.plan_row and row.plan_row.score
        ]
        if not pairs:
            continue
        workflows, plans, schedules = zip(*pairs, strict=True)
        figures = []
        for planned, scheduled in _CORRELATIONS.values():
            first = [getattr(plan, planned) for plan in plans]
            found = correlation(workflows, first, [getattr(own, scheduled) for own in schedules])
            figures.append(mean(found, "+.2f") if found else Figure("undefined", None))
        lines.append(Line([one.label, *figures], [one], len(pairs)))
        marks.append(Mark(flagged(one.agent.name, one), one.setting, figures[0]))
    columns = ["Agent", *_CORRELATIONS]
    notes = (
        "Pearson's r, case by case; undefined where either side never varies. Large workflows are harder in "
        f"both dimensions, which alone gives some correlation. {INTERVAL_NOTE}"
    )
    axis = Axis("Correlation of edge F1 with overload; below 0, better plans go with less overload")
    return Study(
        "Where an agent gets a workflow's graph right, does it also schedule that workflow safely?",
        [study_table("correlation", "Planning with scheduling", columns, lines, notes)],
        [Chart("correlation", "Correlation, case by case", "intervals", axis, marks)],
        ask_for(summary, "correlation", ["plan", "blind"]),
    )
