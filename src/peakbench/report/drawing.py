"""Draw a chart as SVG, for the page and for `--export`.

A drawing needs no style sheet, so a paper can use it as it is. The page recolours it through its classes.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from peakbench.core.errors import printable
from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.label_placement import LINE_HEIGHT, Point, place_labels, text_width, wrapped

EXPORT_WIDTH = 680
_COLOURS = ("#1f66b0", "#c8570f", "#12805c", "#8b52b8", "#b8336a", "#8a7400", "#0d8296", "#5f6b7a")
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z",
    "m0-5.5 5.5 9.5h-11z",
    "m0 5.5 5.5-9.5h-11z",
    "m-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
    "m5.5 0-9.5 5.5v-11z",
    "m-5.5 0 9.5 5.5v-11z",
)
_USUAL_SETTINGS = ["rasc", "blind", "policy", "history"]
_PLOT_HEIGHT = 290
_PLOT_LEFT = 52


def svg(chart: Chart, width: int = EXPORT_WIDTH, titled: bool = True) -> str:
    """Draw a chart with its legend, `width` pixels wide and as high as it needs."""
    drawing = Drawing(chart, width)
    if titled:
        drawing.paragraph(chart.title)
    drawing.legend((group, group) for group in dict.fromkeys(mark.group for mark in chart.known))
    {"scatter": drawing.scatter, "intervals": drawing.intervals, "lines": drawing.lines}[chart.kind]()
    if chart.kind != "scatter" and any(mark.value.low is not None for mark in chart.known):
        drawing.paragraph("The line through a mark is its 95% interval.")
    return drawing.document(titled)


@dataclass(frozen=True)
class Scale:
    """Maps an axis's values to the pixels from `start` to `end`."""

    axis: Axis
    values: Sequence[float]
    start: float
    end: float
    padding: float = 0.05

    def __call__(self, value: float | None) -> float:
        low, high = self.bounds()
        return round(self.start + ((value or 0) - low) / (high - low) * (self.end - self.start), 1)

    def bounds(self) -> tuple[float, float]:
        low, high = min(self.values), max(self.values)
        margin = (high - low or abs(high) or 1) * self.padding
        return low - margin, high + margin

    def ticks(self, spacing: int) -> Iterator[tuple[float, str]]:
        """Yield the position and text of round values, at least `spacing` pixels apart."""
        low, high = self.bounds()
        least = (high - low) * spacing / abs(self.end - self.start)
        steps = (factor * 10.0 ** math.floor(math.log10(least)) for factor in (1, 2, 5, 10))
        step = next(size for size in steps if size >= least)
        for index in range(math.ceil(low / step), math.floor(high / step) + 1):
            value = index * step
            # The margins get no tick below 0 or above 1, unless a value lies there too.
            if (value >= 0 or min(self.values) < 0) and (value < 1.0001 or max(self.values) > 1):
                yield self(value), f"{value * 100:.4g}%" if self.axis.percent else f"{value:,.10g}"


class Drawing:
    """SVG elements, added from the top down. `top` is where the next part begins."""

    def __init__(self, chart: Chart, width: int) -> None:
        self.chart, self.marks, self.width = chart, chart.known, width
        self.elements: list[str] = []
        self.top = 0.0
        self.groups = list(dict.fromkeys(mark.group for mark in self.marks))
        if chart.kind != "lines" and set(self.groups) <= set(_USUAL_SETTINGS):
            self.groups = _USUAL_SETTINGS  # So that a setting looks the same in every chart.

    def document(self, titled: bool) -> str:
        """Return the SVG. One that is `titled` stands alone, and so has a background."""
        width, height = self.width, math.ceil(self.top)
        paper = ' style="background:#fff;color:#000"' if titled else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="11" '
            f'fill="currentColor" role="img" aria-label="{_escaped(self.chart.title)}"{paper}>'
            f"{''.join(self.elements)}</svg>"
        )

    def scatter(self) -> None:
        against = self.chart.against or Axis("")
        across = [(mark.against and mark.against.value) or 0 for mark in self.marks]
        x = Scale(against, across, _PLOT_LEFT, self.width - 14, 0.14)
        y = self.vertical_axis([mark.value.value or 0 for mark in self.marks], grid=False, padding=0.14)
        for at, text in x.ticks(55):
            self.path(f"M{at} {y.start}v4", "axis")
            self.text(at, y.start + 13, text, "middle")
        self.path(f"M{_PLOT_LEFT} {y.end}V{y.start}H{self.width}", "axis")
        self.top += 22
        self.paragraph(against.label, "end")
        points = [(x(value), y(mark.value.value)) for value, mark in zip(across, self.marks, strict=True)]
        joined = [at for at, mark in zip(points, self.marks, strict=True) if mark.group == self.chart.joined]
        self.trend(joined, self.chart.joined)
        area = (_PLOT_LEFT + 2, y.end, self.width, y.start - 2)
        labels, numbers = place_labels(points, [mark.label for mark in self.marks], pairwise(joined), area)
        for label in labels:
            if label.leader:
                self.path(_polyline(label.leader), "axis")
            self.text(*label.at, label.text)
        for point, mark in zip(points, self.marks, strict=True):
            self.symbol(point, mark.group, _tooltip(mark))
        numbered = sorted(zip(numbers, self.marks, strict=False), key=lambda entry: entry[0])
        self.legend((mark.group, f"{number}: {mark.label}") for number, mark in numbered)

    def intervals(self) -> None:
        """Draw a row for each label. Where names have no room at the side, each stands above its marks."""
        names = list(dict.fromkeys(mark.label for mark in self.marks))
        margin = max(map(text_width, names)) + 16
        beside = margin < self.width * 0.42
        values = [0, *_extent(self.marks)]
        values += [1] if self.chart.value.percent and min(values) == 0 else []
        x = Scale(self.chart.value, values, margin if beside else 14, self.width - 18)
        ticks = list(x.ticks(48))
        self.paragraph(self.chart.value.label, "end")
        self.tick_row(ticks)
        for name in names:
            marks = [mark for mark in self.marks if mark.label == name]
            height = 10 * len(marks) + 8
            if beside:
                self.text(0, self.top + height / 2, name)
            else:
                self.paragraph(name, gap=1)
            self.path("".join(f"M{at} {self.top:g}v{height}" for at, _ in ticks), "grid")
            self.path(f"M{x(0)} {self.top:g}v{height}", "axis")
            for index, mark in enumerate(marks):
                y, figure = self.top + 9 + 10 * index, mark.value
                interval = "" if figure.low is None else f"M{x(figure.low)} {y:g}H{x(figure.high)}"
                self.symbol((x(figure.value), y), mark.group, _tooltip(mark), interval)
            self.top += height + 5
        self.tick_row(ticks)

    def lines(self) -> None:
        """Draw a line for each group, across the labels. Groups are set slightly apart, so intervals show."""
        names = list(dict.fromkeys(mark.label for mark in self.marks))
        y = self.vertical_axis(_extent(self.marks), grid=True, padding=0.05)
        room = (self.width - _PLOT_LEFT) / len(names)
        centres = {name: _PLOT_LEFT + room * (index + 0.5) for index, name in enumerate(names)}
        for index, group in enumerate(self.groups):
            shift = min(6, room / 2 / len(self.groups)) * (index - (len(self.groups) - 1) / 2)
            marks = [mark for mark in self.marks if mark.group == group]
            points = [(round(centres[mark.label] + shift, 1), y(mark.value.value)) for mark in marks]
            self.trend(points, group)
            for point, mark in zip(points, marks, strict=True):
                low, high = mark.value.low, mark.value.high
                interval = "" if low is None else f"M{point[0]} {y(low)}V{y(high)}"
                self.symbol(point, group, _tooltip(mark), interval)
        rows = math.ceil((max(map(text_width, names)) + 4) / room)
        for index, (name, centre) in enumerate(centres.items()):
            x = min(centre, self.width - text_width(name) / 2)
            self.text(x, self.top + 12 + LINE_HEIGHT * (index % rows), name, "middle")
        self.top += 12 + LINE_HEIGHT * rows

    def vertical_axis(self, values: Sequence[float], grid: bool, padding: float) -> Scale:
        self.paragraph(self.chart.value.label)
        y = Scale(self.chart.value, values, self.top + _PLOT_HEIGHT, self.top, padding)
        for at, text in y.ticks(38):
            right, kind = (self.width, "grid") if grid else (_PLOT_LEFT, "axis")
            self.path(f"M{_PLOT_LEFT - 4} {at}H{right}", kind)
            self.text(_PLOT_LEFT - 7, at, text, "end")
        self.top += _PLOT_HEIGHT
        return y

    def tick_row(self, ticks: Iterable[tuple[float, str]]) -> None:
        for at, text in ticks:
            self.text(at, self.top + 6, text, "middle")
        self.top += 18

    def legend(self, entries: Iterable[tuple[str, str]]) -> None:
        """Draw a legend that wraps like text. Each entry is a group, whose symbol is drawn, and a text."""
        x = 0.0
        for group, text in entries:
            if x and x + 16 + text_width(text) > self.width:
                x, self.top = 0, self.top + LINE_HEIGHT + 2
            self.symbol((round(x) + 6, self.top + 7), group)
            for index, line in enumerate(wrapped(text, self.width - 16)):
                self.top += LINE_HEIGHT if index else 0
                self.text(x + 16, self.top + 7, line)
            x += text_width(text) + 28
        self.top += LINE_HEIGHT + 10 if x else 0

    def paragraph(self, text: str, anchor: str = "start", gap: int = 6) -> None:
        for line in wrapped(text, self.width):
            self.text(self.width if anchor == "end" else 0, self.top + 7, line, anchor)
            self.top += LINE_HEIGHT
        self.top += gap

    def text(self, x: float, y: float, text: str, anchor: str = "start") -> None:
        """Draw a line of text whose middle is at the height `y`."""
        anchored = "" if anchor == "start" else f' text-anchor="{anchor}"'
        self.elements.append(f'<text x="{x:.0f}" y="{y + 4:.0f}"{anchored}>{_escaped(text)}</text>')

    def path(self, outline: str, kind: str) -> None:
        colour = {"grid": "#e2e4e6", "axis": "#a3abb5"}[kind]
        self.elements.append(f'<path class="{kind}" d="{outline}" fill="none" stroke="{colour}"/>')

    def trend(self, points: Sequence[Point], group: str) -> None:
        if len(points) > 1:
            outline = f'd="{_polyline(points)}" fill="none" stroke="currentColor" stroke-width="1.8"'
            self.elements.append(f"<path {self.colour(group, 'trend')} {outline}/>")

    def dots(self, points: Iterable[Point], group: str) -> None:
        outline = "".join(f"M{x:g} {y:g}h0" for x, y in points)
        stroke = 'stroke="currentColor" stroke-width="4" stroke-linecap="round"'
        self.elements.append(f'<path {self.colour(group, "key")} d="{outline}" {stroke}/>')

    def symbol(self, at: Point, group: str, tooltip: str = "", interval: str = "") -> None:
        """Draw a group's symbol, which differs from the others in shape as well as in colour."""
        shape = f"M{at[0]:g} {at[1]:g}{_SHAPES[self.groups.index(group) % 8]}"
        self.elements.append(
            f'<path {self.colour(group, "mark" if tooltip else "key")} d="{interval}{shape}" '
            f'stroke="currentColor">{tooltip}</path>'
        )

    def colour(self, group: str, kind: str) -> str:
        """Return a group's colour attributes. They shift when the shapes run out, so 64 groups differ."""
        colour = sum(divmod(self.groups.index(group), 8)) % 8
        return f'class="{kind} s{colour}" color="{_COLOURS[colour]}"'


def _extent(marks: Iterable[Mark]) -> list[float]:
    values = (value for mark in marks for value in (mark.value.value, mark.value.low, mark.value.high))
    return [value for value in values if value is not None]


def _polyline(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _tooltip(mark: Mark) -> str:
    figures = ", ".join(figure.text for figure in (mark.against, mark.value) if figure)
    return f"<title>{_escaped(f'{mark.label} ({mark.group}): {figures}')}</title>"


def _escaped(text: str) -> str:
    return escape(printable(text))
