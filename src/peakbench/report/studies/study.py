"""A study, and the parts that its tables are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from peakbench.report.chart import Chart
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import Cell, Figure, Table, number, with_interval
from peakbench.statistics import Series, difference

PAIRED = (
    "A change is paired, on the cases that both sides have; one in % is in points. Brackets: 95% interval."
)


@dataclass(frozen=True)
class Missing:
    """Why a study has no data, and what would supply it."""

    reason: str
    commands: Sequence[str] = ()


@dataclass(frozen=True)
class Study:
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
        """It takes its name and title from the first table."""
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


def counted(name: str, title: str, columns: Sequence[str], lines: Sequence[Line], *notes: str) -> Table:
    """Adds the denominators, and the invalid and unscored cases where there are any."""
    counts = [
        [
            line.sources[0].scored if line.cases is None else line.cases,
            sum(one.invalid for one in line.sources),
            sum(one.unscored for one in line.sources),
        ]
        for line in lines
    ]
    added = ["Cases", "Invalid", "Unscored"] if any(any(own[1:]) for own in counts) else ["Cases"]
    rows = [[*line.cells, *map(number, own[: len(added)])] for line, own in zip(lines, counts, strict=True)]
    return Table(name, title, [*columns, *added], rows, notes)


def shown(standing: Standing, metric: str) -> Figure:
    return with_interval(standing.mean(metric), standing.metrics[metric].style)


def change(standing: Standing, other: Standing | None, metric: str) -> Figure:
    theirs = other.series(metric) if other and other is not standing else {}
    return gap(standing.series(metric), theirs, standing.metrics[metric].style)


def gap(first: Series, second: Series, style: str) -> Figure:
    found = difference(first, second)
    return with_interval(found.estimate if found else None, f"+{style}")


def shared_cases(standing: Standing, other: Standing) -> int:
    return len(standing.series(standing.main_metric).keys() & other.series(other.main_metric).keys())


def own_agents(summary: Summary) -> list[str]:
    return [agent.name for agent in summary.results.agents if agent.record.kind != "baseline"]


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    return [one for one in standings if one.rank]
