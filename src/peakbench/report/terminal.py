"""Tables and text for a terminal. Users' text is never read as markup or as control codes."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from peakbench.report.table import Cell, Figure, Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WIDTH_WHEN_PIPED = 110
_MIN_NAME_WIDTH = 13


def console() -> Console:
    width = None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED
    return Console(width=width, markup=False, emoji=False, highlight=False)


def text(content: object, style: str = "") -> Text:
    """Make text that is safe to print: control characters become question marks."""
    return Text(_CONTROL.sub("?", str(content)), style)


def say(content: object = "", style: str = "") -> None:
    console().print(text(content, style))


def say_lines(lines: Iterable[str], style: str = "") -> None:
    """Print lines with no breaks added, so that each can be copied or searched for whole."""
    for line in lines:
        console().print(text(line, style), soft_wrap=True)


def show(table: Table) -> None:
    """Print a table. Where it is too wide, each interval moves below its mean."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    rows = [list(map(str, row)) for row in table.rows]
    if sum(_minimum_widths(table, rows)) + 2 * len(table.columns) - 2 > console().width:
        rows = [list(map(_stacked, row)) for row in table.rows]
    for index, (title, width) in enumerate(zip(table.headings, _minimum_widths(table, rows), strict=True)):
        if table.is_numeric(index):
            grid.add_column(text("\n".join(wrap(title, width))), justify="right", min_width=width)
        else:
            grid.add_column(text(title), overflow="fold", min_width=width)
    for row in rows:
        grid.add_row(*map(text, row))
    say(table.title, "bold")
    console().print(grid, crop=False)
    for note in table.notes:
        say(note, "dim")
    say()


def show_metrics(title: str, metrics: Mapping[str, object]) -> None:
    """Print one score's metrics, leaving out those that are unknown."""
    say(title, "bold")
    known = {name: value for name, value in metrics.items() if value not in (None, {})}
    for name, value in known.items():
        say(f"  {name:<{max(map(len, known))}}  {_plain(value)}")


def _minimum_widths(table: Table, rows: Sequence[Sequence[str]]) -> list[int]:
    """Measure each column. A heading wraps between words, a long name anywhere, and a figure never."""
    widths = []
    for index, title in enumerate(table.headings):
        width = max(map(len, [*(line for row in rows for line in row[index].split("\n")), *title.split()]))
        widths.append(width if table.is_numeric(index) else min(width, _MIN_NAME_WIDTH))
    return widths


def _stacked(cell: Cell) -> str:
    """Write a cell with its interval on a line of its own."""
    return cell.text.replace(" (", "\n(") if isinstance(cell, Figure) else cell


def _plain(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {_plain(inner)}" for name, inner in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{round(value, 6):.10g}" if isinstance(value, float) else str(value)
