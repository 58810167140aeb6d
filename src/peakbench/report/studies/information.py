"""What an agent gains from being told more: RASC, each of its inputs, and noise in them."""

from collections.abc import Mapping

from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import Setting
from peakbench.report.chart import SOLVED, Axis, Chart, Mark
from peakbench.report.studies.study import PAIRED_NOTE, Line, Study, flagged, study_table
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Standing, Summary

_INPUTS = ("blind", "durations", "cpu-memory", "full", "rasc")
_NOISY = ("rasc-noise10", "rasc-noise25", "rasc-noise50")


def rasc_effect(summary: Summary) -> Study:
    machines = list(dict.fromkeys(row.case.machine for row in summary.cases))
    lines, marks = [], []
    for agent in summary.own_agents:
        if not ((rasc := summary.find(agent, "rasc")) and (blind := summary.find(agent, "blind"))):
            continue
        for machine in [*machines, None] if len(machines) > 1 else machines:
            told, untold = _on_machine(rasc, machine), _on_machine(blind, machine)
            changes = [told.change(untold, name) for name in ("headline", "latency_s", "cva", "strict_mru")]
            lines.append(Line([agent, machine or "all", *changes], [told, untold], told.shared_cases(untold)))
            marks += [Mark(flagged(agent, rasc, blind), machine, changes[0])] if machine else []
    columns = ["Agent", "Machine", "Solved", "Latency s", "CVA", "Strict MRU"]
    note = (
        "RASC, resource-aware scheduling context, is the setting that tells an agent the capacity and each "
        "step's cost. Each figure is rasc less blind. Invalid and unscored count both."
    )
    axis = Axis("Change in cases solved, rasc less blind", percent=True)
    return Study(
        "Does telling an agent the capacity and each step's cost make its schedules better?",
        [study_table("rasc", "RASC against blind", columns, lines, note, PAIRED_NOTE)],
        [Chart("rasc", "What RASC adds on each machine", "intervals", axis, marks)],
        ask_for(summary, "rasc", ["blind", "rasc"]),
    )


def input_ablation(summary: Summary) -> Study:
    lines, marks = _settings_beside_blind(summary, {name: name for name in _INPUTS})
    return Study(
        "Which input brings the gain: durations, CPU and memory, the full profile, or RASC's ratios?",
        [study_table("ablation", "Input ablation", _columns("Setting"), lines, PAIRED_NOTE)],
        [Chart("ablation", "Cases solved as inputs are added", "lines", SOLVED, marks)],
        ask_for(summary, "ablation", _INPUTS),
    )


def noise(summary: Summary) -> Study:
    asked = {Setting.parse(name) for run in summary.results.runs for name in run.manifest.settings}
    levels = sorted({0, *(one.noise_percent for one in asked if one.kind == "rasc")})
    labels = {Setting("rasc", level).name: f"{level}%" if level else "exact" for level in levels}
    lines, marks = _settings_beside_blind(summary, labels | {"blind": "blind"})
    note = "Noise: each figure shown is off by up to this much. The replay uses the true figures."
    return Study(
        "Does RASC still help when its figures are wrong?",
        [study_table("noise", "Noisy figures", _columns("Noise"), lines, note, PAIRED_NOTE)],
        [Chart("noise", "Cases solved as noise grows", "lines", SOLVED, marks)],
        ask_for(summary, "noise", ["blind", "rasc", *_NOISY]),
    )


def _settings_beside_blind(summary: Summary, labels: Mapping[str, str]) -> tuple[list[Line], list[Mark]]:
    """Make a line for each labelled setting, for the agents that were asked in more than blind and rasc."""
    lines, marks = [], []
    for agent in summary.own_agents:
        found = [one for setting in labels if (one := summary.find(agent, setting))]
        if all(one.setting in ("blind", "rasc") for one in found):
            continue
        blind = summary.find(agent, "blind")
        for one in found:
            means = [one.figure(name).brief for name in ("feasible", "latency_s", "cva")]
            solved, gain = one.figure("headline"), one.change(blind, "headline")
            lines.append(Line([agent, labels[one.setting], solved, gain, *means], [one]))
            marks.append(Mark(labels[one.setting], flagged(agent, *found), solved))
    return lines, sorted(marks, key=lambda mark: list(labels.values()).index(mark.label))


def _columns(heading: str) -> list[str]:
    return ["Agent", heading, "Solved", "Change from blind", "Feasible", "Latency s", "CVA"]


def _on_machine(standing: Standing, machine: str | None) -> Standing:
    rows = (row for row in standing.rows if isinstance(row, ScheduleRow) and row.case.machine == machine)
    return standing.with_rows(rows) if machine else standing
