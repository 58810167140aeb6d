"""The two figures that stand beside the leaderboard."""

from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.summary import Standing, Summary, ranked


def overview_charts(summary: Summary) -> list[Chart]:
    charts = [latency_against_overload(summary), planning_against_scheduling(summary)]
    return [chart for chart in charts if chart.known]


def _plotted(summary: Summary) -> list[Standing]:
    """History has a figure in its own study, and would crowd these."""
    board = ranked(summary.scheduling)
    told = any(one.setting == "rasc" for one in board) or all(one.is_baseline for one in board)
    return [one for one in board if not (told and one.setting == "history")] or board


def latency_against_overload(summary: Summary) -> Chart:
    marks = [
        Mark(one.agent.name, one.setting, one.figure("avoidable_cva"), one.figure("latency_s"))
        for one in _plotted(summary)
    ]
    return Chart(
        "latency-overload",
        "Latency against overload",
        "scatter",
        Axis("Overload (avoidable CVA)"),
        marks,
        Axis("Mean latency, seconds"),
        "Lower left is better: early, and within capacity. Schedules are simulated by replay.",
    )


def planning_against_scheduling(summary: Summary) -> Chart:
    marks = [
        Mark(one.agent.name, one.setting, one.figure("headline"), plan.figure("edge_f1"))
        for one in _plotted(summary)
        if (plan := summary.find(one.agent.name, "plan"))
    ]
    return Chart(
        "planning-scheduling",
        "Planning against scheduling",
        "scatter",
        Axis("Scheduling: cases solved", percent=True),
        marks,
        Axis("Planning: edge F1"),
        "Upper right is better. A scheduler is given the true graph, so the two skills are tested apart.",
    )
