"""A chart as data. drawing.py turns it into SVG."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from peakbench.report.table import Figure


@dataclass(frozen=True)
class Axis:
    label: str
    percent: bool = False


SOLVED = Axis("Solved", percent=True)


@dataclass(frozen=True)
class Mark:
    label: str
    group: str
    """Marks of one group look alike. In `lines` they are joined, and the label is the place on the line."""
    value: Figure
    against: Figure | None = None
    """In a scatter, the horizontal position."""


@dataclass(frozen=True)
class Chart:
    name: str
    """Fit to be a file's name."""
    title: str
    kind: Literal["scatter", "intervals", "lines"]
    """`intervals` has a row for each label."""
    value: Axis
    marks: Sequence[Mark]
    against: Axis | None = None
    note: str = ""
    joined: str = ""
    """In a scatter, the group whose marks are joined by a line."""

    @property
    def known(self) -> list[Mark]:
        return [
            mark
            for mark in self.marks
            if mark.value.value is not None and (mark.against is None or mark.against.value is not None)
        ]

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"marks": [asdict(mark) for mark in self.known]}
