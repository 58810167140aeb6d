"""The tables and charts that rank agents. Incomplete agents get a table of their own, with no rank."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.standing import Spending, ranked
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import (
    INTERVAL_NOTE,
    MAX_LISTED_REASONS,
    MAX_REASON_LENGTH,
    Cell,
    Figure,
    Table,
    number,
)
from peakbench.workflow.wording import capitalized, counted, resource_name

OVERLOAD_NOTE = "Overload: seconds times the share over capacity (CVA)."
SAFE_USE_NOTE = "Safe use: the mean use of the machine, counted as 0 with any overload (strict MRU)."
RANK_NOTE = "# is the order of the scores. Ahead of: how many agents a paired test finds worse."
UNRANKED_NOTE = (
    "These lack a score on some of the cases, so their figures cannot be set beside the others'. "
    "Run the same command again to fill a gap; report a smaller run alone to rank it."
)
_COLUMNS = {
    "headline": "Solved",
    "solved_contested": "Contested",
    "solved_uncontested": "The rest",
    "latency_s": "Latency s",
    "avoidable_cva": "Overload",
    "edge_f1": "Edge F1",
    "exact": "Exact",
    "ged": "Wrong edges",
    "concurrency_agreement": "Overlap agreement",
}
_TITLES = {
    "planning": "Planning: does it know what depends on what?",
    "scheduling": "Scheduling: does it stay within budget and finish early?",
}
_PLANNING_NOTES = (
    "Edge F1: how well its prerequisites match the true ones; 1 is perfect.",
    "Overlap agreement: pairs of steps for which it knows if they may run at once.",
)
_SETTINGS = "Policy: a fixed rule. Blind: told nothing of resources. Rasc: told the capacity and each cost."


def leaderboards(summary: Summary, wide: bool = False) -> list[Table]:
    """Return the rankings and the costs.

    In a terminal the scheduling ranking comes last, and so stays in view. The `wide` tables, for the page
    and exports, begin with it, and have room for counts, tokens and cost beside each agent.
    """
    planning = [*_ranking_tables("planning", summary.planning, _PLANNING_NOTES, wide)]
    scheduling = [*_ranking_tables("scheduling", summary.scheduling, _scheduling_notes(summary), wide)]
    tables = [*scheduling, *planning, *failure_tables(summary)] if wide else [*planning, *scheduling]
    return [table for table in [*tables, spending_table(summary.spending)] if table.rows]


def failure_tables(summary: Summary) -> list[Table]:
    return [table for table in (_verdict_table(summary), _overload_table(summary)) if table.rows]


def _scheduling_notes(summary: Summary) -> list[str]:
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
    return notes


def _ranking_tables(
    name: str, standings: Sequence[Standing], notes: Sequence[str], wide: bool
) -> Iterator[Table]:
    """Yield the ranking, then the table of those that are not ranked."""
    metrics = [metric for metric in _COLUMNS if standings and metric in standings[0].metrics]
    columns = ["Agent", *(_COLUMNS[metric] for metric in metrics)]

    def cells(one: Standing) -> list[Cell]:
        return [one.label, one.figure(metrics[0]), *(one.figure(metric).brief for metric in metrics[1:])]

    board, apart = ranked(standings), [one for one in standings if one.listed and not one.rank]
    rows = [[number(one.rank), *cells(one), number(len(one.ahead_of))] for one in board]
    table = Table(name, _TITLES[name], ["#", *columns, "Ahead of"], rows, [*notes, RANK_NOTE, INTERVAL_NOTE])
    if wide or len({one.scored for one in board}) != 1 or any(one.invalid for one in board):
        yield _with_totals(table, board, wide)
    else:  # One count in the title, to fit 80 columns.
        yield replace(table, title=f"{table.title} ({counted(board[0].scored, 'case')})")
    rows = list(map(cells, apart))
    table = Table(f"{name}-unranked", f"Not ranked in {name}", columns, rows, [UNRANKED_NOTE])
    yield _with_totals(table, apart, wide)


def _overload_table(summary: Summary) -> Table:
    board = ranked(summary.scheduling)
    areas = [one.cva_by_resource for one in board]
    resources = {name: _resource_heading(name) for own in areas for name in own}
    rows: list[list[Cell]] = [
        [
            one.label,
            *(one.figure(name).brief for name in ("feasible", "strict_mru", "cva")),
            *(number(own.get(resource), ".3f") for resource in resources),
        ]
        for one, own in zip(board, areas, strict=True)
    ]
    columns = ["Agent", "Feasible", "Strict MRU", "CVA", *resources]
    notes = [
        f"Feasible: no overload at all. {SAFE_USE_NOTE}",
        f"{OVERLOAD_NOTE} Here it includes steps too big to fit even alone, and is split by resource.",
    ]
    return _with_totals(Table("overload", "Overload by resource", columns, rows, notes, resources), board)


def _resource_heading(resource: str) -> str:
    """Name a resource in plain words, but leave a user's own name for one as they spelt it."""
    return resource if resource_name(resource) == resource else capitalized(resource_name(resource))


def _verdict_table(summary: Summary) -> Table:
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
            *map(number, (one.replies, one.usage.input_tokens, one.usage.cached_tokens)),
            *map(number, (one.usage.output_tokens, one.usage.reasoning_tokens)),
            one.cost,
            number(one.seconds, ",.1f"),
        ]
        for one in spending
    ]
    usage = ["Tokens in", "of them cached", "Tokens out", "of them reasoning"]
    columns = ["Agent", "Replies", *usage, "Cost", "Time s"]
    notes = ["A dash is unknown, which is not zero."]
    return Table("spending", "What the answers cost", columns, rows, notes)


def _with_totals(table: Table, board: Sequence[Standing], spending: bool = False) -> Table:
    """Add each agent's counts of cases and, if `spending`, each model's tokens and cost."""
    table = with_counts(table, [(one.coverage, one.invalid, one.unscored) for one in board])
    if not (spending and any(one.is_paid for one in board)):
        return table
    rows = [
        [*row, *((one.spending.tokens, one.spending.cost) if one.is_paid else ("", ""))]
        for row, one in zip(table.rows, board, strict=True)
    ]
    return replace(table, columns=[*table.columns, "Tokens", "Cost"], rows=rows)


def with_counts(table: Table, counts: Sequence[tuple[Figure, int, int]]) -> Table:
    """Add each row's count of cases, and its invalid and unscored ones where the table has any."""
    troubled = any(invalid or unscored for _, invalid, unscored in counts)
    rows = [
        [*row, cases, *(map(number, failures) if troubled else ())]
        for row, (cases, *failures) in zip(table.rows, counts, strict=True)
    ]
    columns = [*table.columns, "Cases", *(["Invalid", "Unscored"] if troubled else [])]
    return replace(table, columns=columns, rows=rows)


def failure_reasons(summary: Summary) -> list[str]:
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
