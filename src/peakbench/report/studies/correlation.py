"""Whether planning a workflow well goes with scheduling it well."""

from peakbench.evaluation.rows import ScheduleRow
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.studies.study import Line, Study, flagged, studied, study_table
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Summary
from peakbench.report.table import INTERVAL_NOTE, Figure, mean
from peakbench.statistics import correlation

_COLUMNS = {
    "Edge F1 with CVA": ("edge_f1", "cva"),
    "Exact with CVA": ("exact", "cva"),
    "Exact with solved": ("exact", "solved"),
}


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
        for planned, scheduled in _COLUMNS.values():
            first = [getattr(plan, planned) for plan in plans]
            found = correlation(workflows, first, [getattr(own, scheduled) for own in schedules])
            figures.append(mean(found, "+.2f") if found else Figure("undefined", None))
        lines.append(Line([one.label, *figures], [one], len(pairs)))
        marks.append(Mark(flagged(one.agent.name, one), one.setting, figures[0]))
    columns = ["Agent", *_COLUMNS]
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
