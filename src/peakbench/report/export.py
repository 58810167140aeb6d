"""Tables as CSV and Markdown, and figures as SVG. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from peakbench.core.storage import write_atomically
from peakbench.evaluation.results import Results
from peakbench.report.chart import Chart
from peakbench.report.drawing import svg
from peakbench.report.table import Cell, Figure, Table

_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_MARKUP = re.compile(r"([\\`*_\[\]<>|&~$#!])")
_CASE_COLUMNS = (
    *("agent", "setting", "workflow", "machine", "trial", "tier", "status", "valid", "reason", "verdict"),
    *("exact", "edge_f1", "ged", "contested", "solved", "latency_s", "optimal_latency_s", "cva"),
    *("avoidable_cva", "strict_mru"),
)


def export(folder: Path, results: Results, tables: Iterable[Table], charts: Iterable[Chart]) -> None:
    export_figures(folder, tables, charts)
    write_atomically(folder / "cases.csv", _cases_csv(results))


def export_figures(folder: Path, tables: Iterable[Table], charts: Iterable[Chart]) -> None:
    for table in tables:
        write_atomically(folder / f"{table.name}.csv", as_csv(table))
        write_atomically(folder / f"{table.name}.md", as_markdown(table))
    for chart in charts:
        write_atomically(folder / f"{chart.name}.svg", svg(chart))


def as_csv(table: Table) -> str:
    """Figures are unrounded, with their intervals in columns of their own; an unknown one is empty."""
    bounded = [
        any(isinstance(cell := row[index], Figure) and cell.low is not None for row in table.rows)
        for index in range(len(table.columns))
    ]
    header = [
        f"{title}{suffix}"
        for title, bounds in zip(table.columns, bounded, strict=True)
        for suffix in (("", " low", " high") if bounds else ("",))
    ]
    rows = [
        [
            value
            for cell, bounds in zip(row, bounded, strict=True)
            for value in _values(cell)[: 3 if bounds else 1]
        ]
        for row in table.rows
    ]
    return _csv([header, *rows])


def as_markdown(table: Table) -> str:
    rule = ["--:" if table.is_numeric(index) else "---" for index in range(len(table.columns))]
    grid = [map(_escaped, table.headings), rule, *(map(_escaped, row) for row in table.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in grid)
    return "\n\n".join([f"## {_escaped(table.title)}", lines, *map(_escaped, table.notes)]) + "\n"


def _cases_csv(results: Results) -> str:
    rows: list[Sequence[object]] = [[*_CASE_COLUMNS, "task", "reply"]]
    for row in results.rows:
        data = row.to_data()
        rows.append([*map(data.get, _CASE_COLUMNS), row.workflow.task, row.reply and row.reply.text])
    return _csv(rows)


def _csv(rows: Iterable[Sequence[object]]) -> str:
    """All text is quoted, and a spreadsheet reads what follows an apostrophe as text, not as a formula."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()


def _values(cell: Cell) -> tuple[object, object, object]:
    return (cell, None, None) if isinstance(cell, str) else (cell.value, cell.low, cell.high)


def _escaped(cell: Cell) -> str:
    return cell.text if isinstance(cell, Figure) else _MARKUP.sub(r"\\\1", " ".join(cell.split()))
