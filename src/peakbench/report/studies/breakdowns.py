"""The scores cut in four ways: by dimension, against the policies, by kind of overflow, by tier."""

from functools import partial

from peakbench.core.errors import command_line
from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.leaderboard import OVERLOAD_NOTE, SAFE_USE_NOTE
from peakbench.report.studies.study import (
    PAIRED_NOTE,
    Line,
    Missing,
    Study,
    change,
    flagged,
    own_agents,
    shown,
    studied,
    study_table,
)
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import INTERVAL_NOTE, Cell, mean, number, with_interval
from peakbench.statistics import estimate

_PHYSICAL = ("latency_s", "cva", "strict_mru")
_PHYSICAL_COLUMNS = ("Latency s", "CVA", "Strict MRU")
_PHYSICAL_NOTE = f"{OVERLOAD_NOTE} {SAFE_USE_NOTE}"
_TIERS = ("easy", "medium", "hard")
_SOLVED = Axis("Solved", percent=True)
_TIER_CHARTS = {
    "solved": ("tiers", "All cases solved in each tier", _SOLVED),
    "solved_contested": ("tiers-contested", "Contested cases solved in each tier", _SOLVED),
    "solved_uncontested": ("tiers-rest", "The other cases solved in each tier", _SOLVED),
    "edge_f1": ("tiers-planning", "Planning in each tier", Axis("Edge F1")),
}


def both_dimensions(summary: Summary) -> Study:
    lines, marks = [], []
    for agent in own_agents(summary):
        if (plan := summary.find(agent, "plan")) and (blind := summary.find(agent, "blind")):
            planned = [shown(plan, "ged"), shown(plan, "edge_f1"), number(plan.scored)]
            lines.append(Line([agent, *planned, *_physical(blind)], [blind, plan]))
            name = flagged(agent, plan, blind)
            marks.append(Mark(name, "workflows planned exactly", shown(plan, "exact")))
            marks.append(Mark(name, "cases with no overload", shown(blind, "feasible")))
    if lines and (asap := summary.find("asap", POLICY)):
        lines.append(Line(["asap", *[number(None)] * 3, *_physical(asap)], [asap]))
    columns = ["Agent", "GED", "Edge F1", "Plans", *_PHYSICAL_COLUMNS]
    note = f"Schedules are blind to resources. Invalid and unscored count both dimensions. {INTERVAL_NOTE}"
    return Study.of(
        "How well does each agent plan, and how well does it schedule when told nothing of resources?",
        [study_table("dimensions", "Both dimensions", columns, lines, _PHYSICAL_NOTE, note)],
        [Chart("dimensions", "Right plans and safe schedules", "intervals", Axis("Share", True), marks)],
        partial(ask_for, summary, "dimensions", ["plan", "blind"]),
    )


def classical_policies(summary: Summary) -> Study:
    rule = summary.find("critical-path", POLICY)
    board = [one for one in studied(summary.scheduling) if one.setting in (POLICY, "rasc")]
    lines = [Line([one.label, *_physical(one), change(one, rule, "latency_s")], [one]) for one in board]
    marks = [Mark(flagged(one.agent.name, one), one.setting, shown(one, "strict_mru")) for one in board]
    columns = ["Agent", *_PHYSICAL_COLUMNS, "Latency less critical-path's"]
    axis = Axis("Mean use of the machine, counted as 0 with any overload; more is better")
    return Study.of(
        "Given the same figures, does an agent match the classical scheduling rules?",
        [
            study_table(
                "policies", "Beside the classical policies", columns, lines, _PHYSICAL_NOTE, PAIRED_NOTE
            )
        ],
        [Chart("policies", "Safe use of the machine", "intervals", axis, marks)],
        partial(ask_for, summary, "policies", ["rasc"], baselines_do=True),
    )


def overflow(summary: Summary) -> Study:
    lines, marks = [], []
    for one in studied(summary.scheduling):
        areas, avoidable = one.series("cva"), one.series("avoidable_cva")
        unavoidable = estimate({key: area - avoidable[key] for key, area in areas.items()})
        parts = {"avoidable": shown(one, "avoidable_cva"), "unavoidable": with_interval(unavoidable, ".3f")}
        total = sum(areas.values())
        share = number(sum(avoidable.values()) / total if total else None, ".0%")
        lines.append(Line([one.label, mean(one.mean("cva"), ".3f"), *parts.values(), share], [one]))
        marks += [Mark(flagged(one.label, one), kind, figure) for kind, figure in parts.items()]
    axis = Axis("Overload: seconds times the share over capacity")
    columns = ["Agent", "CVA", "Avoidable", "Unavoidable", "Share avoidable"]
    note = f"Unavoidable: from steps that are too big for the machine even alone. {INTERVAL_NOTE}"
    return Study.of(
        "How much of the overload is the agent's doing, and how much would any schedule have?",
        [study_table("overflow", "Avoidable and unavoidable overload", columns, lines, OVERLOAD_NOTE, note)],
        [Chart("overflow", "Overload that could and could not be avoided", "intervals", axis, marks)],
        partial(ask_for, summary, "overflow", ["rasc"], baselines_do=True),
    )


def tiers(summary: Summary) -> Study:
    found = {
        workflow.tier for run in summary.results.runs for workflow in run.exam.workflows if workflow.tier
    }
    names = [*(name for name in _TIERS if name in found), *sorted(found.difference(_TIERS))]
    scheduling, planning = [], []
    marks: dict[str, list[Mark]] = {metric: [] for metric in _TIER_CHARTS}
    for one in studied([*summary.scheduling, *summary.planning]):
        for tier in names:
            if not (part := one.where(partial(_in_tier, tier))).rows:
                continue
            for metric in marks.keys() & part.metrics.keys():
                marks[metric].append(Mark(flagged(one.label, one), tier, shown(part, metric)))
            if one.setting == "plan":
                planning.append(Line([one.label, tier, shown(part, "edge_f1"), shown(part, "exact")], [part]))
                continue
            shares = [shown(part, name) for name in ("solved_contested", "solved_uncontested", "solved")]
            means = [mean(part.mean("latency_s"), ".2f"), mean(part.mean("avoidable_cva"), ".3f")]
            contested = number(sum(isinstance(row, ScheduleRow) and row.case.contested for row in part.rows))
            scheduling.append(Line([one.label, tier, *shares, *means, contested], [part]))
    columns = ["Agent", "Tier", "Contested", "The rest", "Solved", "Latency s", "Avoidable CVA"]
    note = (
        "The shares solved of the tier's contested cases, of the rest, and of all together. Unlike on the "
        "leaderboard, every case weighs the same in Solved, so it falls where more cases are contested."
    )
    return Study.of(
        "Do larger workflows cost an agent its score?",
        [
            study_table("tiers", "By tier", [*columns, "Contested cases"], scheduling, note, INTERVAL_NOTE),
            study_table(
                "tiers-planning", "Planning by tier", ["Agent", "Tier", "Edge F1", "Exact"], planning
            ),
        ],
        [
            Chart(name, title, "intervals", axis, marks[metric])
            for metric, (name, title, axis) in _TIER_CHARTS.items()
        ],
        lambda: Missing(
            "No scored workflow has a tier. Those of the shipped suite do.", [command_line("run")]
        ),
    )


def _in_tier(tier: str, row: AnyRow) -> bool:
    return row.workflow.tier == tier


def _physical(standing: Standing) -> list[Cell]:
    return [shown(standing, metric) for metric in _PHYSICAL]
