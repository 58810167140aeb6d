"""Which agents can be told apart."""

from collections.abc import Sequence
from itertools import combinations

from peakbench.core.errors import command_line
from peakbench.report.studies.study import PAIRED, Line, Missing, Study, change, counted, ranked, shared_cases
from peakbench.report.summary import Standing, Summary

_YARDSTICKS = ("critical-path", "word-overlap")
_TEST = (
    "The finding is a paired test's, corrected for the number of pairs on the leaderboard; so an interval "
    "may just exclude zero where two still cannot be told apart. Invalid and unscored count both sides."
)


def paired_differences(summary: Summary) -> Study:
    title = "Paired differences"
    tables = [
        counted(name, heading, ["Agent", "Against", column, "Finding"], _lines(standings), PAIRED, _TEST)
        for name, heading, column, standings in (
            ("pairs", title, "Change in solved", summary.scheduling),
            ("pairs-planning", f"{title} in planning", "Change in edge F1", summary.planning),
        )
    ]
    return Study.of(
        "Is one agent really ahead of another? Each pair is compared on the same cases.",
        tables,
        [],
        lambda: Missing("It needs two agents; this ranks the baselines.", [command_line("run")]),
    )


def _lines(standings: Sequence[Standing]) -> list[Line]:
    lines = []
    for one, other in combinations(ranked(standings), 2):
        if _comparable(one, other):
            cases = shared_cases(one, other)
            lead = change(one, other, one.main_metric)
            lines.append(
                Line([one.label, other.label, lead, _finding(one, other, cases)], [one, other], cases)
            )
    return sorted(lines, key=lambda line: any(one.is_baseline for one in line.sources))


def _comparable(one: Standing, other: Standing) -> bool:
    """Agents that were told the same, and each of the user's own with the usual baseline."""
    if one.is_baseline != other.is_baseline:
        baseline = one if one.is_baseline else other
        return baseline.agent.name in _YARDSTICKS or not baseline.agent.reference
    return one.setting == other.setting and not (one.agent.reference or other.agent.reference)


def _finding(one: Standing, other: Standing, cases: int) -> str:
    if not cases:
        return "no case in common"
    if other.label in one.tied_with:
        return "cannot be told apart"
    return "ahead" if other.label in one.ahead_of else "behind"
