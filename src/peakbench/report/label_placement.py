"""Measure text, and place a scatter chart's labels so that none touches a mark, a line or another label."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, product

LINE_HEIGHT = 14
Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
_Cells = set[tuple[int, int]]
_CELL_SIZE = 2
_SAME_PLACE = 3
_DISTANCES = (9, 18, 30, 44, 60)
_ANGLES = (0, 180, -30, 30, -150, 150, -60, 60, -120, 120, -90, 90)


@dataclass(frozen=True)
class Label:
    text: str
    at: Point
    """Its left edge, at half its height."""
    leader: tuple[Point, Point] | None
    """The line to its mark, where it does not stand right beside it."""


def text_width(text: str) -> float:
    """Estimate the width of 11 px text. The viewer chooses the font, so this allows for a wide one."""
    return sum(
        4.4 if letter in "fijlrt I.,:;'()-/" else 11.5 if letter in "mwMW%@" or letter > "\u052f" else 7.2
        for letter in text
    ) + sum(map(str.isupper, text))


def wrapped(text: str, width: float) -> list[str]:
    """Break a text into lines that fit `width` pixels."""
    letters = len(text) or 1
    while any(text_width(line) > width for line in textwrap.wrap(text, letters)):
        letters = letters * 9 // 10
    return textwrap.wrap(text, letters)


def place_labels(
    points: Sequence[Point], names: Sequence[str], lines: Iterable[tuple[Point, Point]], area: Box
) -> tuple[list[Label], list[int]]:
    """Label each point with its name or, where the names do not all fit, with a number.

    Returns the labels, and each point's number, or no numbers if names are used. Points that are too close
    to be labelled apart share a number.
    """
    obstacles = _mark_cells(points).union(*(_line_cells(*line) for line in lines))
    labels = _place(list(zip(points, names, strict=True)), obstacles, area)
    numbers: list[int] = []
    for attempt in count(1):
        if labels is not None or attempt > 9:
            break
        centres: list[Point] = []
        for point in sorted(points):
            if all(math.dist(point, centre) > 2**attempt for centre in centres):
                centres.append(point)
        numbers = [1 + centres.index(min(centres, key=lambda at: math.dist(at, point))) for point in points]
        labels = _place([(at, str(number)) for number, at in enumerate(centres, 1)], obstacles, area)
    return labels or [], numbers


def _place(wanted: Sequence[tuple[Point, str]], obstacles: _Cells, area: Box) -> list[Label] | None:
    """Give each text the nearest free place around its point, the most crowded first, or return None."""
    labels: list[Label] = []
    taken, written = set(obstacles), _Cells()
    for point, text in sorted(wanted, key=lambda one: -sum(math.dist(one[0], at) < 30 for at, _ in wanted)):
        width = text_width(text)
        others = [at for at, _ in wanted if math.dist(at, point) > _SAME_PLACE]
        avoided = written | _mark_cells(others) - _mark_cells([point])
        for distance, angle in product(_DISTANCES, _ANGLES):
            across, down = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            end = (point[0] + distance * across, point[1] + distance * down)
            left = end[0] - (width / 2 if abs(angle) == 90 else width + 1 if across < 0 else -1)
            middle = end[1] + 8 * down
            box = (left, middle - 6.5, left + width, middle + 6.5)
            inside = area[0] <= box[0] and area[1] <= box[1] and box[2] <= area[2] and box[3] <= area[3]
            # A label beside another mark, or a leader through one, would seem to name that mark.
            if not inside or any(_distance(at, box) < min(_distance(point, box), 14) for at in others):
                continue
            if taken.isdisjoint(_box_cells(box)) and avoided.isdisjoint(_line_cells(point, end)):
                break
        else:
            return None
        written.update(_box_cells(box))
        taken.update(_box_cells(box), _line_cells(point, end))
        labels.append(Label(text, (left, middle), (point, end) if distance > _DISTANCES[0] else None))
    return labels


def _distance(point: Point, box: Box) -> float:
    x, y = point
    return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))


def _mark_cells(points: Iterable[Point]) -> _Cells:
    return {cell for x, y in points for cell in _box_cells((x - 5, y - 5, x + 5, y + 5))}


def _box_cells(box: Box) -> Iterable[tuple[int, int]]:
    left, top, right, bottom = (int(edge // _CELL_SIZE) for edge in box)
    return product(range(left, right + 1), range(top, bottom + 1))


def _line_cells(start: Point, end: Point) -> _Cells:
    (x, y), (across, down) = start, (end[0] - start[0], end[1] - start[1])
    steps = math.ceil(math.dist(start, end)) or 1
    shares = (step / steps for step in range(steps + 1))
    return {(int((x + across * t) // _CELL_SIZE), int((y + down * t) // _CELL_SIZE)) for t in shares}
