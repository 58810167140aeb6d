"""A study, and the parts that its tables are made of."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from peakbench.report.chart import Chart
from peakbench.report.leaderboard import with_counts
from peakbench.report.summary import Standing
from peakbench.report.table import INTERVAL_NOTE, Cell, Table, number

PAIRED_NOTE = f"A change is measured on the cases that both have; one in % is in points. {INTERVAL_NOTE}"


@dataclass(frozen=True)
class Missing:
    """Why a study has no data, and what would supply it."""

    reason: str
    commands: Sequence[str] = ()


class Study:
    """A question, with the tables and charts that answer it. It is named after the first table.

    Empty tables and charts are left out. `missing` is kept only if that leaves no table.
    """

    def __init__(
        self, question: str, tables: Sequence[Table], charts: Sequence[Chart], missing: Missing
    ) -> None:
        self.name, self.title, self.question = tables[0].name, tables[0].title, question
        self.tables = [table for table in tables if table.rows]
        self.charts = [chart for chart in charts if self.tables and chart.known]
        self.missing = None if self.tables else missing

    def to_data(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "question": self.question,
            "tables": [table.to_data() for table in self.tables],
            "figures": [chart.to_data() for chart in self.charts],
            "missing": self.missing and asdict(self.missing),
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


def flagged(name: str, *standings: Standing) -> str:
    """Label a mark in a figure, which has no column of counts to show that an agent is incomplete."""
    return name if all(one.complete for one in standings) else f"{name} (incomplete)"


def studied(standings: Sequence[Standing]) -> list[Standing]:
    """Return the leaderboard's standings that have any score, the incomplete ones last."""
    return [one for one in standings if one.listed and one.scored]
