"""The two charts that stand above the leaderboard."""

from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.summary import Summary, ranked

_SETTINGS = "Policy: a fixed rule. Blind: told nothing of resources. Rasc: told the capacity and each cost."


def overview_charts(summary: Summary) -> list[Chart]:
    """Plot the ranked schedulers. Where it can be, history is left to its own study, since it would crowd."""
    board = ranked(summary.scheduling)
    if any(one.setting == "rasc" for one in board) or all(one.is_baseline for one in board):
        board = [one for one in board if one.setting != "history"] or board
    overloads = [
        Mark(one.agent.name, one.setting, one.figure("avoidable_cva"), one.figure("latency_s"))
        for one in board
    ]
    skills = [
        Mark(one.agent.name, one.setting, one.figure("headline"), plan.figure("edge_f1"))
        for one in board
        if (plan := summary.find(one.agent.name, "plan")) and plan.complete
    ]
    charts = [
        Chart(
            "latency-overload",
            "Latency against overload",
            "scatter",
            Axis("Avoidable overload: seconds times the share over capacity"),
            overloads,
            Axis("Mean latency, seconds"),
            f"Lower left is better: early, and within capacity. Schedules are simulated. {_SETTINGS}",
        ),
        Chart(
            "planning-scheduling",
            "Planning against scheduling",
            "scatter",
            Axis("Scheduling: cases solved", percent=True),
            skills,
            Axis("Planning: edge F1"),
            "Upper right is better. A scheduler is given the true graph, so the two skills are tested apart.",
        ),
    ]
    return [chart for chart in charts if chart.known]
