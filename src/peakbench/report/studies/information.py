"""What an agent gains from being told more: RASC, each of its inputs, and noise in them."""

from collections.abc import Mapping
from functools import partial

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import Setting
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.studies.study import (
    PAIRED_NOTE,
    Line,
    Study,
    change,
    flagged,
    own_agents,
    shared_cases,
    shown,
    study_table,
)
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Summary
from peakbench.report.table import mean

_INPUTS = ("blind", "durations", "cpu-memory", "full", "rasc")
_NOISY = ("rasc-noise10", "rasc-noise25", "rasc-noise50")
_SOLVED = Axis("Solved", percent=True)


def rasc_effect(summary: Summary) -> Study:
    machines = list(dict.fromkeys(row.case.machine for row in summary.cases))
    lines, marks = [], []
    for agent in own_agents(summary):
        if not ((rasc := summary.find(agent, "rasc")) and (blind := summary.find(agent, "blind"))):
            continue
        for machine in [*machines, None] if len(machines) > 1 else machines:
            told, untold = (
                one.where(partial(_on_machine, machine)) if machine else one for one in (rasc, blind)
            )
            changes = [change(told, untold, name) for name in ("headline", "latency_s", "cva", "strict_mru")]
            lines.append(
                Line([agent, machine or "all", *changes], [told, untold], shared_cases(told, untold))
            )
            marks += [Mark(flagged(agent, rasc, blind), machine, changes[0])] if machine else []
    columns = ["Agent", "Machine", "Solved", "Latency s", "CVA", "Strict MRU"]
    note = (
        "RASC, resource-aware scheduling context, is the setting that tells an agent the capacity and each "
        "step's cost. Each figure is rasc less blind. Invalid and unscored count both."
    )
    axis = Axis("Change in cases solved, rasc less blind", percent=True)
    return Study.of(
        "Does telling an agent the capacity and each step's cost make its schedules better?",
        [study_table("rasc", "RASC against blind", columns, lines, note, PAIRED_NOTE)],
        [Chart("rasc", "What RASC adds on each machine", "intervals", axis, marks)],
        partial(ask_for, summary, "rasc", ["blind", "rasc"]),
    )


def input_ablation(summary: Summary) -> Study:
    lines, marks = _settings_beside_blind(summary, {name: name for name in _INPUTS})
    return Study.of(
        "Which input brings the gain: durations, CPU and memory, the full profile, or RASC's ratios?",
        [study_table("ablation", "Input ablation", _columns("Setting"), lines, PAIRED_NOTE)],
        [Chart("ablation", "Cases solved as inputs are added", "lines", _SOLVED, marks)],
        partial(ask_for, summary, "ablation", _INPUTS),
    )


def noise(summary: Summary) -> Study:
    asked = {Setting.parse(name) for run in summary.results.runs for name in run.manifest.settings}
    levels = sorted({0, *(one.noise_percent for one in asked if one.kind == "rasc")})
    labels = {Setting("rasc", level).name: f"{level}%" if level else "exact" for level in levels}
    lines, marks = _settings_beside_blind(summary, labels | {"blind": "blind"})
    note = "Noise: each figure shown is off by up to this much. The replay uses the true figures."
    return Study.of(
        "Does RASC still help when its figures are wrong?",
        [study_table("noise", "Noisy figures", _columns("Noise"), lines, note, PAIRED_NOTE)],
        [Chart("noise", "Cases solved as noise grows", "lines", _SOLVED, marks)],
        partial(ask_for, summary, "noise", ["blind", "rasc", *_NOISY]),
    )


def _settings_beside_blind(summary: Summary, labels: Mapping[str, str]) -> tuple[list[Line], list[Mark]]:
    """Make a line for each labelled setting, for the agents that were asked in more than blind and rasc."""
    lines, marks = [], []
    for agent in own_agents(summary):
        found = [one for setting in labels if (one := summary.find(agent, setting))]
        if all(one.setting in ("blind", "rasc") for one in found):
            continue
        blind = summary.find(agent, "blind")
        for one in found:
            means = [
                mean(one.mean(name), one.metrics[name].style) for name in ("feasible", "latency_s", "cva")
            ]
            solved = shown(one, "headline")
            lines.append(
                Line([agent, labels[one.setting], solved, change(one, blind, "headline"), *means], [one])
            )
            marks.append(Mark(labels[one.setting], flagged(agent, *found), solved))
    return lines, sorted(marks, key=lambda mark: list(labels.values()).index(mark.label))


def _columns(heading: str) -> list[str]:
    return ["Agent", heading, "Solved", "Change from blind", "Feasible", "Latency s", "CVA"]


def _on_machine(machine: str, row: AnyRow) -> bool:
    return isinstance(row, ScheduleRow) and row.case.machine == machine
