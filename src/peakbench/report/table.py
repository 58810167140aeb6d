"""Tables as data that every output can draw, and how figures are written in their cells."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from peakbench.models.prices import format_usd
from peakbench.statistics import DIGITS, Estimate

UNKNOWN = "-"
MAX_LISTED_REASONS = 5
MAX_REASON_LENGTH = 300
INTERVAL_NOTE = "Brackets hold the 95% interval."
PLAIN_HEADINGS = {
    "GED": "Wrong edges",
    "CVA": "All overload",
    "Avoidable CVA": "Avoidable overload",
    "Strict MRU": "Safe use",
    "Edge F1 with CVA": "Edge F1 with overload",
    "Exact with CVA": "Exact with overload",
}


@dataclass(frozen=True)
class Figure:
    """A number as it is shown, with the value behind it for sorting and export."""

    text: str
    value: float | None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return self.text

    @property
    def brief(self) -> "Figure":
        """The figure without the interval in its text. The bounds stay, for export."""
        return replace(self, text=self.text.partition(" (")[0])


Cell = str | Figure


@dataclass(frozen=True)
class Table:
    """Rows under named columns. `name` is fit to be a file's name.

    Programs read `columns` as keys in JSON and CSV, so those never change. People read `headings`.
    """

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    own_headings: Mapping[str, str] = field(default_factory=dict)

    @property
    def headings(self) -> list[str]:
        plain = {**PLAIN_HEADINGS, **self.own_headings}
        return [plain.get(key) or re.sub(r" (s|MB|USD)$", r" (\1)", key) for key in self.columns]

    def to_data(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, map(_cell_data, row), strict=True)) for row in self.rows]
        return {"name": self.name, "title": self.title, "rows": rows, "notes": list(self.notes)}

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)


def _cell_data(cell: Cell) -> object:
    return cell if isinstance(cell, str) else {"value": cell.value, "low": cell.low, "high": cell.high}


def number(value: float | None, style: str = ",") -> Figure:
    """Write a number in a format such as `.2f` or `.0%`. Only 0 reads as 0%, and only 1 as 100%."""
    if value is None:
        return Figure(UNKNOWN, None)
    size = abs(round(value, DIGITS))
    if style.endswith(".0%") and 0 < size < 1 and not 0.005 < size < 0.995:
        shown = math.copysign(min(max(size, 0.001), 0.999), value)
        return Figure(format(shown, style.replace(".0", ".1")), value)
    return Figure(_rounded(value, style), value)


def dollars(amount: float | None, at_least: bool = False) -> Figure:
    return Figure(UNKNOWN if amount is None else "at least " * at_least + format_usd(amount), amount)


def in_utc(timestamp: str) -> str:
    return f"{timestamp[:19].replace('T', ' ')} UTC"


def out_of(part: int, whole: int) -> Figure:
    """Write a count as "6 of 60", or just as "60" if nothing is lacking."""
    return Figure(f"{part:,} of {whole:,}", part) if part < whole else number(part)


def mean(estimate: Estimate | None, style: str) -> Figure:
    """Write a mean with its interval, as in "63% (44-80)"."""
    if estimate is None:
        return number(None)
    text = number(estimate.mean, style).text
    if estimate.low is not None and estimate.high is not None:
        bounds = (_rounded(bound, style).removesuffix("%") for bound in (estimate.low, estimate.high))
        text += f" ({(' to ' if style.startswith('+') else '-').join(bounds)})"
    return Figure(text, estimate.mean, estimate.low, estimate.high)


def _rounded(value: float, style: str) -> str:
    """Format a number, with no sign if it rounds to zero."""
    text = format(value, style)
    return text if text.strip("+-0.%") else text.lstrip("+-")
