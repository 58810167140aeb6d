"""A study, and the parts that its tables are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from peakbench.report.chart import Chart
from peakbench.report.leaderboard import with_counts
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import INTERVAL_NOTE, Cell, Figure, Table, number, with_interval
from peakbench.statistics import difference

PAIRED_NOTE = (
    f"A change is measured on the cases that both sides have; one in % is in points. {INTERVAL_NOTE}"
)


@dataclass(frozen=True)
class Missing:
    """Why a study has no data, and what would supply it."""

    reason: str
    commands: Sequence[str] = ()


@dataclass(frozen=True)
class Study:
    """A question, with the tables and figures that answer it."""

    name: str
    title: str
    question: str
    tables: Sequence[Table]
    charts: Sequence[Chart]
    missing: Missing | None

    @classmethod
    def of(
        cls, question: str, tables: Sequence[Table], charts: Sequence[Chart], missing: Callable[[], Missing]
    ) -> "Study":
        """Make a study named after its first table, without the tables and figures that are empty."""
        filled = [table for table in tables if table.rows]
        drawn = [chart for chart in charts if filled and chart.known]
        return cls(tables[0].name, tables[0].title, question, filled, drawn, None if filled else missing())

    def to_data(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "question": self.question,
            "tables": [table.to_data() for table in self.tables],
            "figures": [chart.to_data() for chart in self.charts],
            "missing": self.missing
            and {"reason": self.missing.reason, "commands": list(self.missing.commands)},
        }


@dataclass(frozen=True)
class Line:
    """A table's row, with the standings whose cases are counted beside it."""

    cells: Sequence[Cell]
    sources: Sequence[Standing]
    cases: int | None = None
    """Where it is not all that the first source has scored."""


def study_table(name: str, title: str, columns: Sequence[str], lines: Sequence[Line], *notes: str) -> Table:
    counts = [
        (
            line.sources[0].coverage if line.cases is None else number(line.cases),
            sum(one.invalid for one in line.sources),
            sum(one.unscored for one in line.sources),
        )
        for line in lines
    ]
    return with_counts(Table(name, title, columns, [line.cells for line in lines], notes), counts)


def shown(standing: Standing, metric: str) -> Figure:
    """Write the standing's mean of a metric, with its interval."""
    return with_interval(standing.mean(metric), standing.metrics[metric].style)


def change(standing: Standing, other: Standing | None, metric: str) -> Figure:
    """Write how much higher the standing's metric is than the other's, on the cases that both have."""
    theirs = other.series(metric) if other and other is not standing else {}
    found = difference(standing.series(metric), theirs, standing.metrics[metric].share)
    return with_interval(found, f"+{standing.metrics[metric].style}")


def shared_cases(standing: Standing, other: Standing) -> int:
    return len(standing.scores.keys() & other.scores.keys())


def flagged(name: str, *standings: Standing) -> str:
    """Label a mark in a figure, which has no column of counts to show that an agent is incomplete."""
    return name if all(one.complete for one in standings) else f"{name} (incomplete)"


def own_agents(summary: Summary) -> list[str]:
    return [agent.name for agent in summary.results.agents if agent.record.kind != "baseline"]


def studied(standings: Sequence[Standing]) -> list[Standing]:
    """Return the leaderboard's standings that have any score, the incomplete ones last."""
    return [one for one in standings if one.listed and one.scored]
