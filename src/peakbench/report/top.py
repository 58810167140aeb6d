"""Lays out the daemon's status for `peakbench top`."""

from typing import Any

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table

from peakbench.report.terminal import text
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.wording import amount, capitalized, resource_name

_MAX_ROWS = 12
_CALL = {"server": "Project or server", "tool": "Command or tool", "client": "From", "seconds": "Seconds"}
_EXPECTED = {"expected_mb": "Expected MB"}


def top_view(status: dict[str, Any]) -> RenderableType:
    """Return the budget's bars, and the tables of running calls, waiting calls and servers."""
    bars, capacity = Table.grid(padding=(0, 2)), Capacity.parse(status["capacity"])
    for name, limit in capacity.limits.items():
        used, whole = status["used"].get(name), amount(name, limit, capacity.windows_s.get(name))
        bar = ProgressBar(limit, used or 0, width=40, complete_style="green", finished_style="red")
        figure = whole if used is None else f"{used:,.{0 if name.endswith('_mb') else 1}f} of {whole}"
        bars.add_row(text(capitalized(resource_name(name))), bar, text(figure))
    if not status["pid"]:
        return Group(bars, text("No daemon is running. The next `wrap` or `admit` will start one."))
    servers = sorted(status["servers"], key=lambda one: -(one["memory_mb"] or 0))
    servers = [one | {"state": "up" if one["started"] else "not started"} for one in servers]
    return Group(
        bars,
        *_table("Running", status["running"], _CALL | _EXPECTED | {"memory_mb": "MB now"}),
        *_table("Waiting", status["waiting"], _CALL | _EXPECTED | {"reason": "Waits for"}),
        *_table("Servers", servers, {"name": "Name", "state": "State", "memory_mb": "MB now"}),
    )


def _table(title: str, rows: list[dict[str, Any]], columns: dict[str, str]) -> list[RenderableType]:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for key, heading in columns.items():
        table.add_column(heading, justify="right" if key.endswith(("_mb", "seconds")) else "left")
    for row in rows[:_MAX_ROWS]:
        cells = (row[key] for key in columns)
        table.add_row(*(text(f"{one:,.0f}" if isinstance(one, int | float) else one or "-") for one in cells))
    more = [text(f"and {len(rows) - _MAX_ROWS} more", "dim")] if len(rows) > _MAX_ROWS else []
    return [text(""), text(f"{title}: {len(rows)}", "bold"), *([table] if rows else []), *more]
