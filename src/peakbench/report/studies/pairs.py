"""Which agents can be told apart."""

from collections.abc import Sequence
from itertools import combinations

from peakbench.core.errors import command_line
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.studies.study import PAIRED_NOTE, Line, Missing, Study, flagged, studied, study_table
from peakbench.report.summary import Standing, Summary

_USUAL_BASELINES = ("critical-path", "word-overlap")
_TEST_NOTE = (
    "The finding is a paired test's, corrected for the number of pairs on the leaderboard; so an interval "
    "may just exclude zero where two still cannot be told apart. Invalid and unscored count both sides."
)


def paired_differences(summary: Summary) -> Study:
    scheduling, planning = _lines(summary.scheduling), _lines(summary.planning)
    tables, charts = [], []
    for name, title, column, lines in (
        ("pairs", "Paired differences", "Change in solved", scheduling),
        ("pairs-planning", "Paired differences in planning", "Change in edge F1", planning),
    ):
        columns = ["Agent", "Against", column, "Finding"]
        tables.append(study_table(name, title, columns, lines, PAIRED_NOTE, _TEST_NOTE))
        axis = Axis(f"{column}; above 0, the first is ahead", percent=lines is scheduling)
        charts.append(Chart(name, f"{title}: each against the next", "intervals", axis, _marks(lines)))
    return Study(
        "Is one agent really ahead of another? Each pair is compared on the same cases.",
        tables,
        charts,
        Missing("It needs two agents; this ranks the baselines.", [command_line("run")]),
    )


def _lines(standings: Sequence[Standing]) -> list[Line]:
    lines = []
    for one, other in combinations(studied(standings), 2):
        if _comparable(one, other):
            cases = one.shared_cases(other)
            lead = one.change(other, one.main_metric)
            finding = _finding(one, other, cases)
            lines.append(Line([one.label, other.label, lead, finding], [one, other], cases))
    return sorted(lines, key=lambda line: any(one.is_baseline for one in line.sources))


def _marks(lines: Sequence[Line]) -> list[Mark]:
    """Draw only each agent's first line, since the number of pairs grows as the square of the agents."""
    marks: dict[Standing, Mark] = {}
    for line in lines:
        one, other = line.sources
        label = flagged(f"{one.label} against {other.label}", one, other)
        marks.setdefault(one, Mark(label, str(line.cells[-1]), one.change(other, one.main_metric)))
    return list(marks.values())


def _comparable(one: Standing, other: Standing) -> bool:
    """Compare agents that were told the same, and each of the user's own with the usual baseline."""
    if one.is_baseline != other.is_baseline:
        baseline = one if one.is_baseline else other
        return baseline.agent.name in _USUAL_BASELINES or not baseline.agent.reference
    return one.setting == other.setting and not (one.agent.reference or other.agent.reference)


def _finding(one: Standing, other: Standing, cases: int) -> str:
    if not cases:
        return "no case in common"
    if not (one.rank and other.rank):
        return "not tested: incomplete"
    if other.label in one.tied_with:
        return "cannot be told apart"
    return "ahead" if other.label in one.ahead_of else "behind"
