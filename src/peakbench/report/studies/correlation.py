"""Whether planning a workflow well goes with scheduling it well."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from peakbench.evaluation.rows import ScheduleRow
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.studies.study import Line, Study, counted, ranked
from peakbench.report.studies.supply import ask_for
from peakbench.report.summary import Summary
from peakbench.report.table import Figure, with_interval
from peakbench.statistics import Estimate, Floats, resamples, tail

_PAIRS = (("edge_f1", "cva"), ("exact", "cva"), ("exact", "solved"))
_LEAST_VARIANCE = 1e-9


def planning_and_scheduling(summary: Summary) -> Study:
    lines, marks = [], []
    for one in ranked(summary.scheduling):
        pairs = [
            (row.workflow.id, row.plan_row.score, row.score)
            for row in one.rows
            if isinstance(row, ScheduleRow) and row.score and row.plan_row and row.plan_row.score
        ]
        if not pairs:
            continue
        workflows, plans, schedules = zip(*pairs, strict=True)
        figures = []
        for planned, scheduled in _PAIRS:
            found = correlation(
                workflows,
                [getattr(plan, planned) for plan in plans],
                [getattr(own, scheduled) for own in schedules],
            )
            figures.append(with_interval(found, "+.2f") if found else Figure("undefined", None))
        lines.append(Line([one.label, *figures], [one], len(pairs)))
        marks.append(Mark(one.agent.name, one.setting, figures[0]))
    columns = ["Agent", "Edge F1 with CVA", "Exact with CVA", "Exact with solved"]
    notes = (
        "Pearson's r, case by case; undefined where either side never varies. Brackets: 95% interval, "
        "by resampling workflows. Large workflows are harder in both dimensions, which alone gives some r."
    )
    axis = Axis("Correlation of edge F1 with CVA; below 0, better plans go with less overload")
    return Study.of(
        "Where an agent gets a workflow's graph right, does it also schedule that workflow safely?",
        [counted("correlation", "Planning with scheduling", columns, lines, notes)],
        [Chart("correlation", "Correlation, case by case", "intervals", axis, marks)],
        partial(ask_for, summary, "correlation", ["plan", "blind"]),
    )


def correlation(workflows: Sequence[str], first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """None where either side never varies. The interval resamples whole workflows."""
    x, y = np.array(first, dtype=float), np.array(second, dtype=float)
    if min(np.ptp(x), np.ptp(y)) < _LEAST_VARIANCE:
        return None
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    clusters = np.unique(np.array(workflows, dtype=object), return_inverse=True)[1]
    moments = np.stack(
        [np.bincount(clusters, part) for part in (np.ones_like(x), x, y, x * x, y * y, x * y)], 1
    )
    whole = float(np.clip((x * y).mean(), -1, 1))
    if len(moments) < 2:
        return Estimate(whole, None, None, len(x))
    share = tail(len(moments))
    low, high = np.quantile(_pearson(resamples(len(moments)) @ moments), [share, 1 - share])
    return Estimate(whole, min(float(low), whole), max(float(high), whole), len(x))


def _pearson(sums: Floats) -> Floats:
    """One r for each row of summed moments. A resample with no variance shows no relation, so it is 0."""
    x, y, xx, yy, xy = (sums[:, 1:] / sums[:, :1]).T
    spread = (xx - x * x) * (yy - y * y)
    varied = spread > _LEAST_VARIANCE
    return np.clip(np.where(varied, (xy - x * y) / np.sqrt(np.where(varied, spread, 1)), 0.0), -1, 1)
