"""Pairs of a model and a harness, as tables and charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from peakbench.compare.comparison import Comparison, PairGroup
from peakbench.compare.frontier import FrontierPoint, FrontierStep
from peakbench.compare.pair import Pair
from peakbench.live.trial import FINDING_KINDS
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.table import (
    INTERVAL_NOTE,
    UNKNOWN,
    Cell,
    Figure,
    Table,
    dollars,
    mean,
    number,
    out_of,
    with_interval,
)
from peakbench.statistics import Estimate

Columns = Mapping[str, Sequence[Cell]]
_ON_FRONTIER, _OFF_FRONTIER = "on the frontier", "another is as cheap and as good"
_OPTIONAL_COLUMNS: dict[str, Callable[[Pair], Figure]] = {
    "Unscored": lambda pair: number(pair.unscored or None),
    "Cost per success": lambda pair: dollars(pair.cost_per_success_usd, pair.cost_coverage < 1),
    "Cost known": lambda pair: number(None if pair.spent_usd is None else pair.cost_coverage, ".0%"),
    "Steps": lambda pair: number(pair.median("steps"), ",g"),
    "Time s": lambda pair: number(pair.median("duration_s"), ",.1f"),
    "Time passing s": lambda pair: number(pair.median("duration_s", passes=True), ",.1f"),
    "Overload": lambda pair: mean(pair.overload_rate, ".0%"),
    "Peak MB": lambda pair: number(pair.median("peak_mb"), ",.0f"),
    "Slowdown": lambda pair: number(pair.median("slowdown"), ".2f"),
}
_COLUMN_NOTES = {
    "Pass rate": INTERVAL_NOTE,
    "Ahead of": "Ahead of: how many others a paired test finds worse.",
    "Cost known": "Cost per success: all spending, failures included, over the passes; a lower "
    "bound unless the cost of every trial is known.",
    "Time s": "Steps, times and sizes are medians.",
    "Overload": "Overload: trials that went over capacity in memory or a quota.",
    "Slowdown": "Slowdown: how long calls took, over how long they take alone.",
}


def comparison_tables(comparison: Comparison) -> list[Table]:
    contests = [contest for group in comparison.rivals for contest in group.contests]
    tables = [
        *(contest_table(comparison, contest, position) for position, contest in enumerate(contests, start=1)),
        *(frontier_table(comparison, group, position) for group, position in _trade_offs(comparison).items()),
        incomplete_table(comparison),
        audit_table(comparison),
    ]
    return [table for table in tables if table.rows]


def comparison_charts(comparison: Comparison) -> list[Chart]:
    """Draw each group of rivals apart, and no incomplete pair."""
    charts, trade_offs = [], _trade_offs(comparison)
    for group in comparison.rivals:
        charts.append(share_chart(comparison, group, "Pass rate", "Trials passed", lambda one: one.pass_rate))
        if group in trade_offs:
            charts.append(frontier_chart(comparison, group, trade_offs[group]))
        overload = "Overload", "Trials over capacity"
        charts.append(share_chart(comparison, group, *overload, lambda one: one.overload_rate))
    return [chart for chart in charts if chart.known]


def _trade_offs(comparison: Comparison) -> dict[PairGroup, int]:
    """Number the groups whose frontier is worth showing. Where all pass alike, money buys nothing."""
    uneven = [one for one in comparison.rivals if len({point.pass_rate for point in one.frontier.points}) > 1]
    return {group: position for position, group in enumerate(uneven, start=1)}


def contest_table(comparison: Comparison, contest: PairGroup, position: int) -> Table:
    across = "harnesses" if contest.varied == "harness" else "models"
    title = f"{contest.fixed}, across {across}{_which_tasks(comparison, contest)}"
    leads = {"Ahead of": [number(len(contest.behind(pair))) for pair in contest.pairs]}
    names = {contest.varied.title(): list(map(contest.name, contest.pairs))}
    return _pairs_table(f"pairs-{position}", title, contest.pairs, names, leads if contest.leads else {})


def incomplete_table(comparison: Comparison) -> Table:
    pairs = comparison.incomplete
    names = {"Pair": list(map(comparison.name, pairs))}
    tasks = [out_of(len(one.tasks), len(one.tasks_tried) + comparison.missing_tasks[one]) for one in pairs]
    table = _pairs_table("pairs-unranked", "Not ranked", pairs, names, {"Tasks": tasks})
    note = "These lack a score for some trials or tasks, so their figures cannot be set beside the others'."
    return replace(table, notes=[note, *table.notes])


def _pairs_table(name: str, title: str, pairs: Sequence[Pair], names: Columns, extra: Columns) -> Table:
    """Tabulate the pairs' figures, without the columns that none of them has."""
    columns = {
        **names,
        "Passed": [Figure(f"{pair.passed:,}/{len(pair.scored):,}", pair.passed) for pair in pairs],
        "Pass rate": [with_interval(pair.pass_rate, ".0%") for pair in pairs],
        **extra,
    }
    for column, figure in _OPTIONAL_COLUMNS.items():
        if any(figure(pair).value is not None for pair in pairs):
            columns[column] = list(map(figure, pairs))
    if "Unscored" in columns:
        columns["Unscored"] = [number(pair.unscored) for pair in pairs]
    if "Overload" in columns or all(pair.passed == len(pair.scored) for pair in pairs):
        columns.pop("Time passing s", None)  # For room; the JSON has it.
    notes = [note for column, note in _COLUMN_NOTES.items() if column in columns]
    notes += [] if "Cost known" in columns else ["No cost is known."]
    return Table(name, title, list(columns), list(zip(*columns.values(), strict=True)), notes)


def frontier_table(comparison: Comparison, group: PairGroup, position: int) -> Table:
    rows: list[list[Cell]] = [
        [
            comparison.name(step.point.pair),
            number(step.point.pass_rate, ".0%"),
            _cost(step.point),
            _price(step),
            _gain(group, step),
        ]
        for step in group.frontier.steps
    ]
    columns = ["Pair", "Pass rate", "Cost per trial", "One more success", "Its gain in passes"]
    notes = [
        "No other pair is both as cheap and as good as these. Each task weighs the same. One more success: "
        "the added cost over the added passes, against the next cheaper row; ~ if a cost is partly unknown."
    ]
    return Table(
        f"frontier-{position}", _title("Cost against success", comparison, group), columns, rows, notes
    )


def audit_table(comparison: Comparison) -> Table:
    audited = [pair for pair in comparison.pairs if pair.findings]
    rows: list[list[Cell]] = [
        [
            comparison.name(pair),
            number(len(pair.scored)),
            *(number(pair.findings.get(k)) for k in FINDING_KINDS),
        ]
        for pair in audited
    ]
    columns = ["Pair", "Trials", *(kind.replace("-", " ").capitalize() for kind in FINDING_KINDS)]
    notes = ["Trials with each finding, whether they passed or not. A dash: no trial gave a way to judge."]
    return Table("audit", "What the audit found", columns, rows, notes)


def share_chart(
    comparison: Comparison, group: PairGroup, title: str, axis: str, share: Callable[[Pair], Estimate | None]
) -> Chart:
    marks = [
        Mark(one.harness_label, one.model_label, with_interval(share(one), ".0%")) for one in group.pairs
    ]
    position = comparison.rivals.index(group) + 1
    name = title.lower().replace(" ", "-") + (f"-{position}" if position > 1 else "")
    return Chart(name, _title(title, comparison, group), "intervals", Axis(axis, percent=True), marks)


def frontier_chart(comparison: Comparison, group: PairGroup, position: int) -> Chart:
    best = [step.point for step in group.frontier.steps]
    points = sorted(group.frontier.points, key=lambda point: point not in best)
    marks = [
        Mark(
            comparison.name(point.pair),
            _ON_FRONTIER if point in best else _OFF_FRONTIER,
            number(point.pass_rate, ".0%"),
            _cost(point),
        )
        for point in points
    ]
    note = "Upper left is better. The points are estimates: see the intervals before choosing by height."
    note += " Some costs are lower bounds." if any(point.cost_is_partial for point in points) else ""
    title = _title("Cost against success", comparison, group)
    rate, cost = Axis("Pass rate", percent=True), Axis("Cost per trial, US dollars")
    return Chart(f"frontier-{position}", title, "scatter", rate, marks, cost, note, _ON_FRONTIER)


def _title(subject: str, comparison: Comparison, group: PairGroup) -> str:
    return f"{subject}{' (scripted)' if group.pairs[0].scripted else ''}{_which_tasks(comparison, group)}"


def _which_tasks(comparison: Comparison, group: PairGroup) -> str:
    """Name the group's set of tasks in a title, if there are several sets."""
    return f", on {name}" if (name := comparison.task_set_name(group)) else ""


def _cost(point: FrontierPoint) -> Figure:
    return dollars(point.cost_usd, point.cost_is_partial)


def _price(step: FrontierStep) -> Figure:
    price = dollars(step.price_usd)
    rough = step.below and (step.point.cost_is_partial or step.below.cost_is_partial)
    return Figure(f"~{price.text}", price.value) if rough else price


def _gain(group: PairGroup, step: FrontierStep) -> str:
    if step.below is None:
        return UNKNOWN
    return "confirmed" if (step.point.pair, step.below.pair) in group.leads else "may be chance"
