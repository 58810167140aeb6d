"""The scores cut in four ways: by dimension, against the policies, by kind of overflow, by tier."""

from functools import partial

from peakbench.core.errors import command_line
from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.studies.study import (
    PAIRED,
    Line,
    Missing,
    Study,
    change,
    counted,
    own_agents,
    ranked,
    shown,
)
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import Cell, mean, number, with_interval
from peakbench.statistics import estimate

_PHYSICAL = ("latency_s", "cva", "strict_mru")
_PHYSICAL_COLUMNS = ("Latency s", "CVA", "Strict MRU")
_TIERS = ("easy", "medium", "hard")
_INTERVAL = "Brackets: 95% interval."


def both_dimensions(summary: Summary) -> Study:
    lines = []
    for agent in own_agents(summary):
        if (plan := summary.find(agent, "plan")) and (blind := summary.find(agent, "blind")):
            planned = [shown(plan, "ged"), shown(plan, "edge_f1"), number(plan.scored)]
            lines.append(Line([agent, *planned, *_physical(blind)], [blind, plan]))
    if lines and (asap := summary.find("asap", POLICY)):
        lines.append(Line(["asap", *[number(None)] * 3, *_physical(asap)], [asap]))
    columns = ["Agent", "GED", "Edge F1", "Plans", *_PHYSICAL_COLUMNS]
    note = f"Schedules are blind to resources. Invalid and unscored count both dimensions. {_INTERVAL}"
    return Study.of(
        "How well does each agent plan, and how well does it schedule when told nothing of resources?",
        [counted("dimensions", "Both dimensions", columns, lines, note)],
        [],
        partial(ask_for, summary, "dimensions", ["plan", "blind"]),
    )


def classical_policies(summary: Summary) -> Study:
    rule = summary.find("critical-path", POLICY)
    board = [one for one in ranked(summary.scheduling) if one.setting in (POLICY, "rasc")]
    lines = [Line([one.label, *_physical(one), change(one, rule, "latency_s")], [one]) for one in board]
    marks = [Mark(one.agent.name, one.setting, shown(one, "strict_mru")) for one in board]
    columns = ["Agent", *_PHYSICAL_COLUMNS, "Latency less critical-path's"]
    return Study.of(
        "Given the same figures, does an agent match the classical scheduling rules?",
        [counted("policies", "Beside the classical policies", columns, lines, PAIRED)],
        [
            Chart(
                "policies", "Safe use of the machine", "intervals", Axis("Strict MRU; more is better"), marks
            )
        ],
        partial(ask_for, summary, "policies", ["rasc"], baselines_do=True),
    )


def overflow(summary: Summary) -> Study:
    lines = []
    for one in ranked(summary.scheduling):
        avoidable = one.series("avoidable_cva")
        floor = estimate({key: area - avoidable[key] for key, area in one.series("cva").items()})
        total = sum(one.series("cva").values())
        share = number(sum(avoidable.values()) / total if total else None, ".0%")
        figures = [
            mean(one.mean("cva"), ".3f"),
            shown(one, "avoidable_cva"),
            with_interval(floor, ".3f"),
            share,
        ]
        lines.append(Line([one.label, *figures], [one]))
    columns = ["Agent", "CVA", "Avoidable", "Unavoidable", "Share avoidable"]
    note = f"Unavoidable: from steps that are too big for the machine even alone. {_INTERVAL}"
    return Study.of(
        "How much of the overload is the agent's doing, and how much would any schedule have?",
        [counted("overflow", "Avoidable and unavoidable overflow", columns, lines, note)],
        [],
        partial(ask_for, summary, "overflow", ["rasc"], baselines_do=True),
    )


def tiers(summary: Summary) -> Study:
    found = {
        workflow.tier for run in summary.results.runs for workflow in run.exam.workflows if workflow.tier
    }
    names = [*(name for name in _TIERS if name in found), *sorted(found.difference(_TIERS))]
    scheduling, planning, marks = [], [], []
    for one in ranked([*summary.scheduling, *summary.planning]):
        for tier in names:
            if not (part := one.where(partial(_in_tier, tier))).rows:
                continue
            if one.setting == "plan":
                planning.append(
                    Line([one.label, tier, *(shown(part, name) for name in ("edge_f1", "exact"))], [part])
                )
                continue
            contested = number(sum(isinstance(row, ScheduleRow) and row.case.contested for row in part.rows))
            figures = [shown(part, name) for name in ("headline", "latency_s", "avoidable_cva")]
            scheduling.append(Line([one.label, tier, *figures, contested], [part]))
            marks.append(Mark(one.label, tier, figures[0]))
    columns = ["Agent", "Tier", "Solved", "Latency s", "Avoidable CVA", "Contested cases"]
    note = f"Solved weighs a tier's contested cases and its others half each. {_INTERVAL}"
    return Study.of(
        "Do larger workflows cost an agent its score?",
        [
            counted("tiers", "By tier", columns, scheduling, note),
            counted("tiers-planning", "Planning by tier", ["Agent", "Tier", "Edge F1", "Exact"], planning),
        ],
        [Chart("tiers", "Cases solved in each tier", "intervals", Axis("Solved", percent=True), marks)],
        lambda: Missing(
            "No scored workflow has a tier. Those of the shipped suite do.", [command_line("run")]
        ),
    )


def _in_tier(tier: str, row: AnyRow) -> bool:
    return row.workflow.tier == tier


def _physical(standing: Standing) -> list[Cell]:
    return [shown(standing, metric) for metric in _PHYSICAL]
