"""A table that any output can draw, and how figures are written in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from peakbench.statistics import Estimate

UNKNOWN = "-"


@dataclass(frozen=True)
class Figure:
    """A number as it is shown, with the value behind it for sorting and export."""

    text: str
    value: float | None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return self.text


Cell = str | Figure


@dataclass(frozen=True)
class Table:
    name: str
    """Fit to be a file's name."""
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()

    def to_data(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, map(_cell_data, row), strict=True)) for row in self.rows]
        return {"name": self.name, "title": self.title, "rows": rows, "notes": list(self.notes)}

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)


def _cell_data(cell: Cell) -> object:
    return cell if isinstance(cell, str) else {"value": cell.value, "low": cell.low, "high": cell.high}


def number(value: float | None, style: str = ",") -> Figure:
    """`style` is a format such as `.2f` or `.0%`."""
    return Figure(UNKNOWN if value is None else _written(value, style), value)


def mean(estimate: Estimate | None, style: str) -> Figure:
    if estimate is None:
        return number(None)
    return Figure(_written(estimate.mean, style), estimate.mean, estimate.low, estimate.high)


def with_interval(estimate: Estimate | None, style: str) -> Figure:
    if estimate is None or estimate.low is None or estimate.high is None:
        return mean(estimate, style)
    low, high = (_written(bound, style).removesuffix("%") for bound in (estimate.low, estimate.high))
    between = " to " if estimate.low < 0 or style.startswith("+") else "-"
    return Figure(
        f"{_written(estimate.mean, style)} ({low}{between}{high})", estimate.mean, estimate.low, estimate.high
    )


def _written(value: float, style: str) -> str:
    """What rounds to nothing has no sign."""
    text = format(value, style)
    return text if text.strip("+-0.%") else text.lstrip("+-")
