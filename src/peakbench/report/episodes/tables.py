"""The tables and charts of a report on episodes."""

from collections.abc import Sequence
from statistics import median

from peakbench.episodes.metrics import cost_s
from peakbench.episodes.policies import INFORMED
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.episodes.summary import CAUSE_NAMES, FAILURE_COSTS_S, EpisodeStanding, EpisodeSummary
from peakbench.report.leaderboard import RANK_NOTE, UNRANKED_NOTE, spending_table
from peakbench.report.table import INTERVAL_NOTE, Cell, Table, number
from peakbench.report.terminal import say_lines, show
from peakbench.statistics import ranks
from peakbench.workflow.wording import capitalized, counted

_COLUMNS = {"cost_s": "Cost s", "failures": "Failures", "no_failure": "No failure"}


def show_episodes(summary: EpisodeSummary, whole: bool, brief: bool = False) -> None:
    """Prints the sentences and the ranking. A `whole` report has every table, and a `brief` one none."""
    say_lines([*summary.answer(), ""], "bold")
    tables = episode_tables(summary) if whole else [*_rankings(summary), *_costs_and_reality(summary)]
    for table in () if brief else tables:
        if table.rows:
            show(table)
    say_lines(summary.caveats())


def episode_tables(summary: EpisodeSummary) -> list[Table]:
    tables = [*_rankings(summary), _families(summary), _lost_time(summary), _failure_costs(summary)]
    return [table for table in [*tables, *_costs_and_reality(summary)] if table.rows]


def episode_charts(summary: EpisodeSummary) -> list[Chart]:
    rivals = [one for one in summary.board if one.agent.name != INFORMED]
    scores = [
        Mark(one.label, "policy" if one.is_baseline else "yours", one.figure("score")) for one in rivals
    ]
    priced = [
        Mark(f"{price} s", one.label, number(one.score_at(price), ".2f"))
        for one in rivals
        for price in FAILURE_COSTS_S
    ]
    charts = [
        Chart("episode-scores", "Score", "intervals", Axis("Score; informed has 1"), scores),
        Chart(
            "failure-cost",
            "Score as failures cost more",
            "lines",
            Axis("Score"),
            priced,
            Axis("Cost of a failure"),
        ),
    ]
    return [chart for chart in charts if chart.known]


def _rankings(summary: EpisodeSummary) -> list[Table]:
    has_turns = bool(summary.spending)

    def cells(one: EpisodeStanding) -> list[Cell]:
        turns: list[Cell] = [one.figure("turns").brief if one.is_paid else ""] if has_turns else []
        return [one.label, one.figure("score"), *(one.figure(name).brief for name in _COLUMNS), *turns]

    columns = ["Agent", "Score", *_COLUMNS.values(), *(["Turns"] if has_turns else [])]
    notes = [
        "Score: informed's cost over the agent's. informed knows every cost, and is simulated.",
        "Cost: a workflow's mean time from arrival to end, plus the price of its failed calls. "
        "Failures: calls killed or refused, in a mean episode. "
        "No failure: the episodes that were finished without one.",
        "Times are measured on real servers." if summary.results.real else "Episodes are simulated.",
    ]
    if any(one.invalid for one in summary.board):
        notes.append("An episode that was not finished scores 0, and is left out of the cost.")
    title = (
        f"Episodes: does it finish early without overloading? ({counted(len(summary.episodes), 'episode')})"
    )
    notes += [RANK_NOTE, INTERVAL_NOTE] if len(summary.episodes) > 1 else [RANK_NOTE]
    rows = [[number(one.rank), *cells(one), number(len(one.ahead_of))] for one in summary.board]
    apart = [[*cells(one), one.coverage] for one in summary.standings if not one.rank]
    return [
        Table("episodes", title, ["#", *columns, "Ahead of"], rows, notes),
        Table("episodes-unranked", "Not ranked", [*columns, "Episodes"], apart, [UNRANKED_NOTE]),
    ]


def _rivals(summary: EpisodeSummary) -> Sequence[EpisodeStanding]:
    return [one for one in summary.board if one.agent.name != INFORMED or summary.results.real]


def _families(summary: EpisodeSummary) -> Table:
    families = summary.families if len(summary.families) > 1 else []
    rows: list[list[Cell]] = [
        [one.label, *(one.in_family(family).figure("score").brief for family in families)]
        for one in _rivals(summary)
        if families
    ]
    headings = {family: capitalized(family.replace("-", " ")) for family in families}
    return Table("families", "Score by family", ["Agent", *families], rows, own_headings=headings)


def _lost_time(summary: EpisodeSummary) -> Table:
    rows: list[list[Cell]] = [
        [one.label, *(number(lost, "+.1f") for lost in (*parts.values(), sum(parts.values())))]
        for one in _rivals(summary)
        if (parts := one.lost_s)
    ]
    notes = [
        "Seconds for each workflow, beyond informed's, in the episodes that were finished. While a workflow "
        "is open, its time is shared out as the cores were: to calls that failed (their price is added), to "
        "nothing, to starting servers, and to useful work. More of the last is contention: it waited behind "
        "others."
    ]
    columns = ["Agent", *map(capitalized, CAUSE_NAMES.values()), "In all"]
    return Table("lost-time", "Where the time was lost", columns, rows, notes)


def _failure_costs(summary: EpisodeSummary) -> Table:
    rivals = _rivals(summary)
    rows: list[list[Cell]] = [[one.label] for one in rivals]
    for price in FAILURE_COSTS_S:
        scores = [one.score_at(price) for one in rivals]
        for row, score, place in zip(rows, scores, ranks(scores), strict=True):
            row += [number(score, ".2f"), number(place)]
    columns = [f"{kind} at {price}s" for price in FAILURE_COSTS_S for kind in ("Score", "Rank")]
    notes = [
        "The same plays, priced anew, and ranked among these agents alone. To let a scheduler react to "
        "another price, use --failure-cost."
    ]
    headings = {name: name.replace("0s", "0 s") for name in columns}
    return Table(
        "failure-costs", "If a failure cost more, or nothing", ["Agent", *columns], rows, notes, headings
    )


def _costs_and_reality(summary: EpisodeSummary) -> list[Table]:
    rows: list[list[Cell]] = []
    for one in summary.standings:
        pairs = [
            (row.score, row.twin, cost_s(row.episode, row.twin)) for row in one.rows if row.score and row.twin
        ]
        if errors := [twin_s / real.cost_s - 1 for real, _, twin_s in pairs if real.cost_s and twin_s]:
            agree = [bool(real.failures) == bool(twin.failures) for real, twin, _ in pairs]
            error, bias = number(median(map(abs, errors)), ".0%"), number(median(errors), "+.0%")
            rows.append([one.label, error, bias, number(sum(agree) / len(agree), ".0%")])
    columns = ["Agent", "Median error in cost", "Bias", "Agree on whether a call failed"]
    notes = [
        "Each real play beside the same scheduler's simulated play of that episode. Errors are shares of the "
        "real cost. A bias below zero means that real plays cost more than simulated ones."
    ]
    return [
        Table("reality", "The simulator against these runs", columns, rows, notes),
        spending_table(summary.spending),
    ]
