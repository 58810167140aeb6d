"""Draws cost against input size from a profiles file: two small plots for each tool, in one SVG."""

import math
from collections.abc import Callable, Sequence
from statistics import median

from peakbench.core.errors import InputError
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.drawing import Drawing, Scale
from peakbench.report.label_placement import wrapped
from peakbench.report.table import Figure
from peakbench.workflow.profiles import InputProfile, Profiles, ProfileSample

_COLUMNS, _PLOT_WIDTH, _PLOT_HEIGHT, _MARGIN, _GAP = 3, 96, 56, 40, 32
_TOOL_WIDTH = 2 * (_MARGIN + _PLOT_WIDTH) + _GAP
_TITLE = "Measured cost against input size: each tool's duration, and its peak memory above the idle server's"
_NOTE = "Each dot is a sample, and lines join the medians. Every axis starts at 0, and has its own scale."

_Measure = Callable[[ProfileSample], float | None]
_MEASURES: dict[str, _Measure] = {
    "s": lambda sample: sample.duration_s,
    "MB": lambda sample: sample.demand.get("memory_mb"),
}


def sized_inputs(profiles: Profiles) -> dict[str, list[InputProfile]]:
    """For each SERVER/TOOL that was measured at several sizes, those inputs, from the smallest up."""
    found = {
        f"{name}/{tool}": sorted((one for one in profile.inputs if one.size), key=lambda one: one.size or 0)
        for name, server in sorted(profiles.servers.items())
        for tool, profile in server.tools.items()
    }
    return {name: inputs for name, inputs in found.items() if len(inputs) > 1}


def curves_svg(profiles: Profiles) -> str:
    if not (tools := list(sized_inputs(profiles).items())):
        raise InputError("no tool was measured at several sizes, so there is no curve; give a call `sizes`")
    groups = {"cold": "cold: the first call on a fresh process", "warm": "warm: the second"}
    chart = Chart("curves", _TITLE, "lines", Axis(""), [Mark("", group, Figure("", 0)) for group in groups])
    drawing = Drawing(chart, _TOOL_WIDTH * max(min(_COLUMNS, len(tools)), 2))
    drawing.paragraph(_TITLE)
    drawing.paragraph(_NOTE)
    drawing.legend(groups.items())
    for row in range(math.ceil(len(tools) / _COLUMNS)):
        for column, (name, inputs) in enumerate(tools[row * _COLUMNS : (row + 1) * _COLUMNS]):
            drawing.text(column * _TOOL_WIDTH, drawing.top + 6, wrapped(name, _TOOL_WIDTH)[0])
            for index, unit in enumerate(_MEASURES):
                left = column * _TOOL_WIDTH + index * (_MARGIN + _PLOT_WIDTH) + _MARGIN
                _plot(drawing, inputs, unit, left)
        drawing.top += _PLOT_HEIGHT + 56
    return drawing.document(titled=True)


def _plot(drawing: Drawing, inputs: Sequence[InputProfile], unit: str, left: float) -> None:
    def values(given: InputProfile, group: str) -> list[float]:
        return [value for value in map(_MEASURES[unit], getattr(given, group)) if value is not None]

    top, bottom = drawing.top + 24, drawing.top + 24 + _PLOT_HEIGHT
    if not (every := [value for one in inputs for group in drawing.groups for value in values(one, group)]):
        drawing.text(left, (top + bottom) / 2, "not measured")
        return
    across, label = _sizes(inputs)
    x = Scale(Axis(""), [0, *across], left, left + _PLOT_WIDTH, padding=0)
    y = Scale(Axis(""), [0, highest := max(every) or 1], bottom, top, padding=0)
    drawing.path(f"M{left} {top}h{_PLOT_WIDTH}", "grid")
    drawing.path(f"M{left} {top}V{bottom}h{_PLOT_WIDTH}", "axis")
    drawing.text(left - 4, top, _short(highest), "end")
    drawing.text(left - 4, top + 13, unit, "end")
    drawing.text(left - 4, bottom, "0", "end")
    drawing.text(x.end, bottom + 10, label, "end")
    for group in reversed(drawing.groups):
        taken = [(x(size), values(one, group)) for size, one in zip(across, inputs, strict=True)]
        drawing.trend([(at, y(median(samples))) for at, samples in taken if samples], group)
        drawing.dots([(at, y(value)) for at, samples in taken for value in samples], group)


def _sizes(inputs: Sequence[InputProfile]) -> tuple[list[float], str]:
    """The inputs' MB, and the axis's label. Where a size is no file's, as with a count, it stands itself."""
    in_mb = [one.input_mb or 0 for one in inputs]
    if in_mb[-1] > 1.5 * in_mb[0]:
        return in_mb, f"{_short(max(in_mb))} MB of input"
    return [one.size or 0 for one in inputs], f"size {inputs[-1].size:,}"


def _short(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 10 else f"{amount:.2g}"
