"""Tables as CSV and Markdown, and figures as SVG. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from peakbench.core.storage import write_atomically
from peakbench.episodes.results import EpisodeResults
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


def export_figures(folder: Path, tables: Iterable[Table], charts: Iterable[Chart]) -> None:
    """Write each table as CSV and Markdown, and each chart as SVG."""
    for table in tables:
        write_atomically(folder / f"{table.name}.csv", as_csv(table))
        write_atomically(folder / f"{table.name}.md", as_markdown(table))
    for chart in charts:
        write_atomically(folder / f"{chart.name}.svg", svg(chart))


def as_csv(table: Table) -> str:
    """Write a table's figures unrounded, with intervals in columns of their own. An unknown one is empty."""
    columns = []
    for index, title in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        columns.append([title, *(getattr(cell, "value", cell) for cell in cells)])
        for bound in ("low", "high"):
            if any(isinstance(cell, Figure) and cell.low is not None for cell in cells):
                columns.append([f"{title} {bound}", *(getattr(cell, bound, None) for cell in cells)])
    return _csv(zip(*columns, strict=True))


def as_markdown(table: Table) -> str:
    rule = ["--:" if table.is_numeric(index) else "---" for index in range(len(table.columns))]
    grid = [map(_escaped, table.headings), rule, *(map(_escaped, row) for row in table.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in grid)
    return "\n\n".join([f"## {_escaped(table.title)}", lines, *map(_escaped, table.notes)]) + "\n"


def export_cases(folder: Path, results: Results) -> None:
    rows: list[Sequence[object]] = [[*_CASE_COLUMNS, "task", "reply"]]
    for row in results.rows:
        data = row.to_data()
        rows.append([*map(data.get, _CASE_COLUMNS), row.workflow.task, row.reply and row.reply.text])
    write_atomically(folder / "cases.csv", _csv(rows))


def export_plays(folder: Path, results: EpisodeResults) -> None:
    columns = (
        "agent",
        "episode",
        "family",
        "status",
        "ending",
        "reason",
        "score",
        "cost_s",
        "failures",
        "turns",
    )
    rows = [list(map(row.to_data().get, columns)) for row in results.rows]
    write_atomically(folder / "plays.csv", _csv([columns, *rows]))


def _csv(rows: Iterable[Sequence[object]]) -> str:
    """Write CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()


def _escaped(cell: Cell) -> str:
    return cell.text if isinstance(cell, Figure) else _MARKUP.sub(r"\\\1", " ".join(cell.split()))
