"""Pairs of a model and a harness, as tables and charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from peakbench.compare.comparison import Comparison, PairGroup
from peakbench.compare.pair import Pair
from peakbench.live.trial import FINDING_KINDS
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.table import INTERVAL_NOTE, Cell, Figure, Table, dollars, mean, number, out_of

Columns = Mapping[str, Sequence[Cell]]
_ON_FRONTIER, _OFF_FRONTIER = "on the frontier", "another is as cheap and as good"
_OPTIONAL_COLUMNS: dict[str, Callable[[Pair], Figure]] = {
    "Cost per success": lambda pair: dollars(pair.cost_per_success_usd, pair.cost_coverage < 1),
    "Cost known": lambda pair: number(None if pair.spent_usd is None else pair.cost_coverage, ".0%"),
    "Steps": lambda pair: number(pair.median("steps"), ",g"),
    "Time s": lambda pair: number(pair.median("duration_s"), ",.1f"),
    "Time passing s": lambda pair: number(pair.median("duration_s", passes=True), ",.1f"),
    "Overload": lambda pair: mean(pair.overload_rate, ".0%").brief,
    "Peak MB": lambda pair: number(pair.median("peak_mb"), ",.0f"),
    "Slowdown": lambda pair: number(pair.median("slowdown"), ".2f"),
}
_COLUMN_NOTES = {
    "Tasks": "These lack a score for some trials or tasks, so they cannot be set beside the others.",
    "Ahead of": "Ahead of: how many others a paired test finds worse.",
    "Cost known": "Cost per success: all spending, failures included, over the passes; a lower "
    "bound unless the cost of every trial is known.",
    "Time s": "Steps, times and sizes are medians.",
    "Overload": "Overload: trials that went over capacity in memory or a quota.",
    "Slowdown": "Slowdown: how long calls took, over how long they take alone.",
}


def comparison_tables(comparison: Comparison) -> list[Table]:
    """Tabulate each contest, each frontier, the incomplete pairs and the audit's findings."""
    contests = [contest for group in comparison.rivals for contest in group.contests]
    tables = [
        *(_contest_table(comparison, contest, place) for place, contest in enumerate(contests, start=1)),
        *(_frontier_table(comparison, group, name) for group, name in _frontier_names(comparison).items()),
        _incomplete_table(comparison),
        _audit_table(comparison),
    ]
    return [table for table in tables if table.rows]


def comparison_charts(comparison: Comparison) -> list[Chart]:
    """Draw each group of rivals apart, and no incomplete pair."""
    return [chart for group in comparison.rivals for chart in _charts(comparison, group) if chart.known]


def _frontier_names(comparison: Comparison) -> dict[PairGroup, str]:
    """Name the frontiers that are worth showing. Where all pass alike, money buys nothing."""
    uneven = [group for group in comparison.rivals if len({pair.task_rate for pair in group.priced}) > 1]
    return {group: f"frontier-{place}" for place, group in enumerate(uneven, start=1)}


def _contest_table(comparison: Comparison, contest: PairGroup, place: int) -> Table:
    across = "harnesses" if contest.varied == "harness" else "models"
    title = _title(f"{contest.fixed}, across {across}", comparison, contest)
    leads = {"Ahead of": [number(len(contest.behind(pair))) for pair in contest.pairs]}
    names = {contest.varied.title(): list(map(contest.name, contest.pairs))}
    return _pairs_table(f"pairs-{place}", title, contest.pairs, names, leads if contest.leads else {})


def _incomplete_table(comparison: Comparison) -> Table:
    pairs = comparison.incomplete
    names = {"Pair": list(map(comparison.name, pairs))}
    tasks = [out_of(len(one.tasks), len(one.tasks_tried) + comparison.missing_tasks[one]) for one in pairs]
    unscored = [number(pair.unscored) for pair in pairs]
    return _pairs_table("pairs-unranked", "Not ranked", pairs, names, {"Tasks": tasks, "Unscored": unscored})


def _pairs_table(name: str, title: str, pairs: Sequence[Pair], names: Columns, extra: Columns) -> Table:
    """Tabulate the pairs' figures, without the columns that none of them has."""
    columns = {
        **names,
        "Passed": [Figure(f"{pair.passed:,}/{len(pair.scored):,}", pair.passed) for pair in pairs],
        "Pass rate": [mean(pair.pass_rate, ".0%") for pair in pairs],
        **extra,
    }
    for column, figure in _OPTIONAL_COLUMNS.items():
        if any(figure(pair).value is not None for pair in pairs):
            columns[column] = list(map(figure, pairs))
    if "Overload" in columns or all(pair.passed == len(pair.scored) for pair in pairs):
        columns.pop("Time passing s", None)  # For room; the JSON has it.
    notes = [INTERVAL_NOTE] if any(len(pair.tasks) > 1 for pair in pairs) else []
    notes += [note for column, note in _COLUMN_NOTES.items() if column in columns]
    notes += [] if "Cost known" in columns else ["No cost is known."]
    return Table(name, title, list(columns), list(zip(*columns.values(), strict=True)), notes)


def _frontier_table(comparison: Comparison, group: PairGroup, name: str) -> Table:
    rows: list[list[Cell]] = []
    for pair, cheaper in group.frontier.items():
        price = dollars(group.one_more_success_usd(pair))
        if cheaper and min(pair.cost_coverage, cheaper.cost_coverage) < 1:
            price = Figure(f"~{price}", price.value)
        gain = "confirmed" if (pair, cheaper) in group.leads else "may be chance" if cheaper else "-"
        rows.append([comparison.name(pair), *_rate_and_cost(pair), price, gain])
    columns = ["Pair", "Pass rate", "Cost per trial", "One more success", "Its gain in passes"]
    note = (
        "No other pair is known to be both as cheap and as good as these. Each task weighs the same. "
        "One more success: the added cost over the added passes, against the next cheaper row; "
        "~ if a cost is partly unknown."
    )
    return Table(name, _title("Cost against success", comparison, group), columns, rows, [note])


def _audit_table(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [comparison.name(pair), *map(number, [len(pair.scored), *map(pair.findings.get, FINDING_KINDS)])]
        for pair in comparison.pairs
        if pair.findings
    ]
    columns = ["Pair", "Trials", *(kind.replace("-", " ").capitalize() for kind in FINDING_KINDS)]
    notes = ["Trials with each finding, whether they passed or not. A dash: no trial gave a way to judge."]
    return Table("audit", "What the audit found", columns, rows, notes)


def _charts(comparison: Comparison, group: PairGroup) -> Iterator[Chart]:
    def shares(name: str, title: str, axis: str, figures: Mapping[Pair, Figure]) -> Chart:
        marks = [Mark(pair.harness_label, pair.model_label, figure) for pair, figure in figures.items()]
        name += f"-{place + 1}" if (place := comparison.rivals.index(group)) else ""
        return Chart(name, _title(title, comparison, group), "intervals", Axis(axis, percent=True), marks)

    passes = {pair: mean(pair.pass_rate, ".0%") for pair in group.pairs}
    yield shares("pass-rate", "Pass rate", "Trials passed", passes)
    if name := _frontier_names(comparison).get(group):
        yield _frontier_chart(comparison, group, name)
    overloads = {pair: mean(pair.overload_rate, ".0%") for pair in group.pairs}
    yield shares("overload", "Overload", "Trials over capacity", overloads)


def _frontier_chart(comparison: Comparison, group: PairGroup, name: str) -> Chart:
    best = group.frontier
    pairs = sorted(group.priced, key=lambda pair: pair not in best)
    marks = [
        Mark(comparison.name(pair), _ON_FRONTIER if pair in best else _OFF_FRONTIER, *_rate_and_cost(pair))
        for pair in pairs
    ]
    note = "Upper left is better. The points are estimates: see the intervals before choosing by height."
    note += " Some costs are lower bounds." if any(pair.cost_coverage < 1 for pair in pairs) else ""
    title = _title("Cost against success", comparison, group)
    rate, cost = Axis("Pass rate", percent=True), Axis("Cost per trial, US dollars")
    return Chart(name, title, "scatter", rate, marks, cost, note, _ON_FRONTIER)


def _title(subject: str, comparison: Comparison, group: PairGroup) -> str:
    """Add to a title whether the group is scripted, and which of several sets of tasks it ran."""
    subject += " (scripted)" if group.pairs[0].scripted and "scripted" not in subject else ""
    return ", on ".join(filter(None, [subject, comparison.task_set_name(group)]))


def _rate_and_cost(pair: Pair) -> tuple[Figure, Figure]:
    return number(pair.task_rate, ".0%"), dollars(pair.task_cost_usd, pair.cost_coverage < 1)
