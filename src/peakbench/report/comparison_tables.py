"""Pairs of a model and a harness, as tables and charts."""

from collections.abc import Callable, Sequence

from peakbench.compare.comparison import Comparison, PairGroup
from peakbench.compare.frontier import Frontier, FrontierPoint, FrontierStep
from peakbench.compare.pair import Pair
from peakbench.live.trial import FINDING_KINDS
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.table import UNKNOWN, Cell, Figure, Table, mean, number, with_interval
from peakbench.statistics import Estimate

_ON, _OFF = "on the frontier", "another is as cheap and as good"
_OPTIONAL: dict[str, Callable[[Pair], Figure]] = {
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


def dollars(amount: float | None, at_least: bool = False) -> Figure:
    if amount is None:
        return number(None)
    written = (
        f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.{4 if amount >= 0.001 else 6}f}"
    )
    return Figure(f">= {written}" if at_least else written, amount)


def comparison_tables(comparison: Comparison) -> list[Table]:
    tables = [contest_table(contest, at) for at, contest in enumerate(comparison.contests, start=1)]
    tables += [frontier_table(comparison, one, at) for at, one in _trade_offs(comparison)]
    return [table for table in (*tables, audit_table(comparison)) if table.rows]


def comparison_charts(comparison: Comparison) -> list[Chart]:
    charts = [
        share_chart(comparison, "Pass rate", "Trials passed", lambda pair: pair.pass_rate),
        *(frontier_chart(comparison, one, at) for at, one in _trade_offs(comparison)),
        share_chart(comparison, "Overload", "Trials over capacity", lambda pair: pair.overload_rate),
    ]
    return [chart for chart in charts if chart.known]


def _trade_offs(comparison: Comparison) -> list[tuple[int, Frontier]]:
    """Where all pass alike, money buys nothing and the costs in the main table say it all."""
    uneven = [one for one in comparison.frontiers if len({point.pass_rate for point in one.points}) > 1]
    return list(enumerate(uneven, start=1))


def contest_table(contest: PairGroup, position: int) -> Table:
    """A column that nobody has a figure for is left out."""
    pairs = contest.pairs
    figures = {title: [figure(pair) for pair in pairs] for title, figure in _OPTIONAL.items()}
    figures = {title: cells for title, cells in figures.items() if any(c.value is not None for c in cells)}
    if "Unscored" in figures:
        figures["Unscored"] = [number(pair.unscored) for pair in pairs]
    if "Overload" in figures or all(pair.passed == len(pair.scored) for pair in pairs):
        figures.pop("Time passing s", None)  # For room; the JSON has it.
    rows: list[list[Cell]] = [
        [
            contest.name(pair),
            Figure(f"{pair.passed:,}/{len(pair.scored):,}", pair.passed),
            with_interval(pair.pass_rate, ".0%"),
            *([number(len(contest.behind(pair)))] if contest.leads else []),
            *(cells[index] for cells in figures.values()),
        ]
        for index, pair in enumerate(pairs)
    ]
    columns = [
        contest.varied.title(),
        "Passed",
        "Pass rate",
        *(["Ahead of"] if contest.leads else []),
        *figures,
    ]
    notes = {
        "Pass rate": "Brackets: 95% interval.",
        "Ahead of": "Ahead of: how many others a paired test finds worse.",
        "Cost known": "Cost per success: all spending, failures included, over the passes; a lower "
        "bound (>=) unless the cost of every trial is known.",
        "Time s": "Steps, times and sizes are medians.",
        "Overload": "Overload: trials that went over capacity in memory or a quota.",
        "Slowdown": "Slowdown: how long calls took, over how long they take alone.",
    }
    said = [note for title, note in notes.items() if title in columns]
    said += [] if "Cost known" in figures else ["No cost is known."]
    said += [] if len({pair.tasks for pair in pairs}) == 1 else ["They were not scored on the same tasks."]
    title = f"{contest.fixed}, across {'harnesses' if contest.varied == 'harness' else 'models'}"
    return Table(f"pairs-{position}", title, columns, rows, said)


def frontier_table(comparison: Comparison, frontier: Frontier, position: int) -> Table:
    rows: list[list[Cell]] = [
        [
            comparison.name(step.point.pair),
            number(step.point.pass_rate, ".0%"),
            _cost(step.point),
            _price(step),
            _gain(comparison, step),
        ]
        for step in frontier.steps
    ]
    columns = ["Pair", "Pass rate", "Cost per trial", "One more success", "Its gain in passes"]
    notes = [
        f"On the tasks that all priced pairs share ({len(frontier.tasks):,}). No other pair is both as "
        "cheap and as good as these. One more success: the added cost over the added passes, against the "
        "next cheaper row; ~ where part of either cost is unknown."
    ]
    return Table(f"frontier-{position}", _frontier_title(frontier), columns, rows, notes)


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
    comparison: Comparison, title: str, axis: str, share: Callable[[Pair], Estimate | None]
) -> Chart:
    marks = [
        Mark(pair.harness_label, pair.model_label, with_interval(share(pair), ".0%"))
        for pair in comparison.pairs
    ]
    return Chart(title.lower().replace(" ", "-"), title, "intervals", Axis(axis, percent=True), marks)


def frontier_chart(comparison: Comparison, frontier: Frontier, position: int) -> Chart:
    best = [step.point for step in frontier.steps]
    points: Sequence[FrontierPoint] = [*best, *(point for point in frontier.points if point not in best)]
    marks = [
        Mark(
            comparison.name(one.pair), _ON if one in best else _OFF, number(one.pass_rate, ".0%"), _cost(one)
        )
        for one in points
    ]
    note = "Upper left is better. The points are estimates: see the intervals before choosing by height."
    note += " Some costs are lower bounds." if any(point.cost_is_partial for point in points) else ""
    axes = Axis("Pass rate", percent=True), Axis("Cost per trial, US dollars")
    return Chart(
        f"frontier-{position}", _frontier_title(frontier), "scatter", axes[0], marks, axes[1], note, _ON
    )


def _frontier_title(frontier: Frontier) -> str:
    return f"Cost against success{' (scripted)' if frontier.pairs[0].scripted else ''}"


def _cost(point: FrontierPoint) -> Figure:
    return dollars(point.cost_usd, point.cost_is_partial)


def _price(step: FrontierStep) -> Figure:
    price = dollars(step.price_usd)
    rough = step.below and (step.point.cost_is_partial or step.below.cost_is_partial)
    return Figure(f"~{price.text}", price.value) if rough else price


def _gain(comparison: Comparison, step: FrontierStep) -> str:
    if step.below is None:
        return UNKNOWN
    return "confirmed" if comparison.is_ahead(step.point.pair, step.below.pair) else "may be chance"
