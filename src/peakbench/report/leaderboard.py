"""The tables that rank agents. Incomplete agents get a table of their own, with no rank."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from peakbench.report.summary import Spending, Standing, Summary, ranked
from peakbench.report.table import (
    INTERVAL_NOTE,
    Cell,
    Figure,
    Table,
    dollars,
    mean,
    number,
    with_interval,
)
from peakbench.workflow.wording import capitalized, counted, resource_name

MAX_LISTED_REASONS = 5
MAX_REASON_LENGTH = 300
OVERLOAD_NOTE = "Overload: seconds times the share over capacity (CVA)."
SAFE_USE_NOTE = "Safe use: the mean use of the machine, counted as 0 with any overload (strict MRU)."
_RANK_NOTE = (
    f"# is the order of the scores. Ahead of: how many agents a paired test finds worse. {INTERVAL_NOTE}"
)
_UNRANKED_NOTE = (
    "These lack a score on some of the cases, so their figures cannot be set beside the others'. "
    "Run the same command again to fill a gap; report a smaller run alone to rank it."
)
_PLANNING_COLUMNS = {
    "Edge F1": "edge_f1",
    "Exact": "exact",
    "Wrong edges": "ged",
    "Overlap agreement": "concurrency_agreement",
}
_SCHEDULING_COLUMNS = {
    "Solved": "headline",
    "Contested": "solved_contested",
    "The rest": "solved_uncontested",
    "Latency s": "latency_s",
    "Overload": "avoidable_cva",
}


def leaderboards(summary: Summary) -> list[Table]:
    """Return the tables for a terminal, where the scheduling ranking comes last and stays in view."""
    tables = [*_planning_tables(summary), *_scheduling_tables(summary), spending_table(summary.spending)]
    return [table for table in tables if table.rows]


def every_board(summary: Summary) -> list[Table]:
    """Return the tables for the page and exports, which have room for tokens and cost beside each model."""
    tables = [
        *_scheduling_tables(summary, wide=True),
        *_planning_tables(summary, wide=True),
        verdict_table(summary),
        overload_table(summary),
        spending_table(summary.spending),
    ]
    return [table for table in tables if table.rows]


def _planning_tables(summary: Summary, wide: bool = False) -> Iterator[Table]:
    notes = [
        "Edge F1: how well its prerequisites match the true ones; 1 is perfect.",
        "Overlap agreement: pairs of steps for which it knows if they may run at once.",
    ]
    title = "Planning: does it know what depends on what?"
    return _boards("planning", title, summary.planning, _PLANNING_COLUMNS, notes, wide)


def _scheduling_tables(summary: Summary, wide: bool = False) -> Iterator[Table]:
    cases = summary.cases
    notes = [
        "Solved: no avoidable overload, and within 10% or 0.25 s of the optimum. It is the mean of the "
        f"next two shares: of the contested cases ({sum(row.case.contested for row in cases):,}), where "
        "starting everything at once (asap) overloads the machine, and of the rest.",
        "Overload: seconds times the share over capacity, where that could be avoided.",
        "Schedules are simulated, by replay of each step's figures.",
    ]
    if unproven := sum(row.score is not None and not row.score.proven for row in cases):
        notes.append(f"For {counted(unproven, 'case')} the best schedule found stands in for the optimum.")
    title = "Scheduling: does it stay within budget and finish early?"
    return _boards("scheduling", title, summary.scheduling, _SCHEDULING_COLUMNS, notes, wide)


def _boards(
    name: str,
    title: str,
    standings: Sequence[Standing],
    metrics: dict[str, str],
    notes: Sequence[str],
    wide: bool,
) -> Iterator[Table]:
    """Yield the ranking, then the table of those that are not ranked. The first metric is the score."""

    def figures(one: Standing) -> list[Cell]:
        others = [mean(one.mean(metric), one.metrics[metric].style) for metric in list(metrics.values())[1:]]
        return [with_interval(one.score, one.main_metric.style), *others]

    def finished(table: Table, shown: Sequence[Standing]) -> Table:
        if wide:
            return _with_spending(_with_counts(table, shown), shown)
        counts = {one.scored for one in shown}
        if len(counts) == 1 and all(one.rank and not one.invalid for one in shown):  # To fit 80 columns.
            return replace(table, title=f"{table.title} ({counted(counts.pop(), 'case')})")
        return _with_counts(table, shown)

    board = ranked(standings)
    rows = [[number(one.rank), one.label, *figures(one), number(len(one.ahead_of))] for one in board]
    yield finished(
        Table(name, title, ["#", "Agent", *metrics, "Ahead of"], rows, [*notes, _RANK_NOTE]), board
    )
    apart = [one for one in standings if one.listed and not one.rank]
    rows = [[one.label, *figures(one)] for one in apart]
    title = f"Not ranked in {name}"
    yield finished(Table(f"{name}-unranked", title, ["Agent", *metrics], rows, [_UNRANKED_NOTE]), apart)


def overload_table(summary: Summary) -> Table:
    board = ranked(summary.scheduling)
    areas = [one.cva_by_resource for one in board]
    resources = {name: _resource_heading(name) for own in areas for name in own}
    rows: list[list[Cell]] = [
        [
            one.label,
            *(mean(one.mean(name), one.metrics[name].style) for name in ("feasible", "strict_mru", "cva")),
            *(number(own.get(resource), ".3f") for resource in resources),
        ]
        for one, own in zip(board, areas, strict=True)
    ]
    columns = ["Agent", "Feasible", "Strict MRU", "CVA", *resources]
    notes = [
        f"Feasible: no overload at all. {SAFE_USE_NOTE}",
        f"{OVERLOAD_NOTE} Here it includes steps too big to fit even alone, and is split by resource.",
    ]
    return _with_counts(Table("overload", "Overload by resource", columns, rows, notes, resources), board)


def _resource_heading(resource: str) -> str:
    """Name a resource in plain words, but leave a user's own name for one as they spelt it."""
    return resource if resource_name(resource) == resource else capitalized(resource_name(resource))


def verdict_table(summary: Summary) -> Table:
    kinds = {"Ok": "Both right", "Logical": "Plan wrong", "Physical": "Schedule wrong", "Both": "Both wrong"}
    rows: list[list[Cell]] = [
        [one.label, *(number(one.verdicts[kind.lower()]) for kind in kinds)]
        for one in ranked(summary.scheduling)
        if one.verdicts
    ]
    notes = ["A plan is wrong unless it is exact. A schedule is wrong if it is invalid, overloaded or slow."]
    return Table("verdicts", "Why cases failed", ["Agent", *kinds], rows, notes, kinds)


def spending_table(spending: Sequence[Spending]) -> Table:
    rows: list[list[Cell]] = [
        [
            one.agent,
            number(one.replies),
            number(one.usage.input_tokens),
            number(one.usage.cached_tokens),
            number(one.usage.output_tokens),
            number(one.usage.reasoning_tokens),
            cost(one),
            number(one.seconds, ",.1f"),
        ]
        for one in spending
    ]
    usage = ["Tokens in", "of them cached", "Tokens out", "of them reasoning"]
    columns = ["Agent", "Replies", *usage, "Cost", "Time s"]
    notes = ["A dash is unknown, which is not zero."]
    return Table("spending", "What the answers cost", columns, rows, notes)


def cost(spending: Spending) -> Figure:
    if spending.cost_usd is None:
        return Figure("unknown", None)
    return dollars(spending.cost_usd, at_least=spending.priced_replies < spending.replies)


def tokens(spending: Spending) -> Figure:
    counts = (spending.usage.input_tokens, spending.usage.output_tokens)
    known = [count for count in counts if count is not None]
    return number(sum(known) if known else None)


def _with_spending(table: Table, board: Sequence[Standing]) -> Table:
    if not any(one.is_paid for one in board):
        return table
    rows = [
        [*row, *((tokens(one.spending), cost(one.spending)) if one.is_paid else ("", ""))]
        for row, one in zip(table.rows, board, strict=True)
    ]
    return replace(table, columns=[*table.columns, "Tokens", "Cost"], rows=rows)


def _with_counts(table: Table, board: Sequence[Standing]) -> Table:
    return with_counts(table, [(one.coverage, one.invalid, one.unscored) for one in board])


def with_counts(table: Table, counts: Sequence[tuple[Figure, int, int]]) -> Table:
    """Add each row's count of cases, and its invalid and unscored ones where the table has any."""
    troubled = any(invalid or unscored for _, invalid, unscored in counts)
    rows = [
        [*row, cases, *(map(number, failures) if troubled else ())]
        for row, (cases, *failures) in zip(table.rows, counts, strict=True)
    ]
    columns = [*table.columns, "Cases", *(["Invalid", "Unscored"] if troubled else [])]
    return replace(table, columns=columns, rows=rows)


def troubles(summary: Summary) -> list[str]:
    """List the commonest reasons for unscored cases, then those for invalid answers."""
    reasons: Counter[tuple[str, str, str]] = Counter()
    for row in summary.results.rows:
        if row.score is None:
            reasons[row.agent, "unscored", row.unscored_because[:MAX_REASON_LENGTH]] += 1
        elif row.score.reason:
            reasons[row.agent, "invalid", row.score.reason[:MAX_REASON_LENGTH]] += 1
    ordered = sorted(reasons.most_common(), key=lambda entry: entry[0][1] == "invalid")
    return [
        f"{agent}: {count:,} {kind}, because {reason}"
        for (agent, kind, reason), count in ordered[:MAX_LISTED_REASONS]
    ]
