"""A schedule drawn in characters: a bar for each step, over each resource's load."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from peakbench.report.terminal import console, say, text
from peakbench.scoring.replay import Replay
from peakbench.workflow.wording import decimal, quantity, resource_name

_LEVELS = " ▁▂▃▄▅▆▇█"
_ASCII = str.maketrans("▁▂▃▄▅▆▇█·", "__--==+#.")
MAX_DRAWN_STEPS = 60
MAX_LABEL_WIDTH = 24


class CharacterDrawing:
    """Prints labelled bars on one scale of time, fitted to the terminal's width. Times are milliseconds."""

    def __init__(self, labels: Sequence[str], end: int) -> None:
        self._screen = console()
        self._margin = min(max(map(len, labels)), MAX_LABEL_WIDTH)
        self.cells = max(min(self._screen.width, 100) - self._margin - 36, 10)
        self.scale = self.cells / max(end, 1)

    def cell(self, time: int) -> int:
        return min(round(time * self.scale), self.cells - 1)

    def line(self, label: str, bar: str, remark: str) -> None:
        drawn = Text(bar.translate(_ASCII) if self._screen.options.ascii_only else bar)
        drawn.highlight_regex("!+", "bold red")
        name = text(f"{label[: self._margin]:<{self._margin}} |")
        self._screen.print(name + drawn + Text(f"| {remark}"), soft_wrap=True)

    def load_bar(self, curve: Sequence[tuple[int, int]], limit: int) -> str:
        """Draw a load curve. Each cell shows its greatest load, so that no overload is too brief to see."""
        peaks = [0] * self.cells
        for (start, load), (end, _) in pairwise(curve):
            first = self.cell(start)
            if start * self.scale < self.cells:
                for cell in range(first, min(max(round(end * self.scale), first + 1), self.cells)):
                    peaks[cell] = max(peaks[cell], load)
        return "".join("!" if peak > limit else _LEVELS[-(-8 * peak // limit)] for peak in peaks)


def show_timeline(run: Replay) -> None:
    """Print a replay's steps and loads."""
    steps = sorted(run.starts, key=run.starts.__getitem__)
    names = [*steps[:MAX_DRAWN_STEPS], *map(resource_name, run.problem.limits)]
    drawing = CharacterDrawing(names, run.latency)
    for step in steps[:MAX_DRAWN_STEPS]:
        start, end = run.starts[step], run.starts[step] + run.problem.durations[step]
        first, ready = drawing.cell(start), drawing.cell(run.problem.ready_at(step, run.starts))
        bar = " " * ready + "·" * (first - ready) + "█" * max(round(end * drawing.scale) - first, 1)
        drawing.line(step, bar.ljust(drawing.cells), f"{start / 1000:g} to {end / 1000:g} s")
    if len(steps) > MAX_DRAWN_STEPS:
        say(f"and {len(steps) - MAX_DRAWN_STEPS:,} later steps")
    for resource, limit in run.problem.limits.items():
        curve = run.curve(resource)
        peak = max((load for _, load in curve), default=0)
        remark = f"peak {decimal(peak / 1000, 2)} of {quantity(resource, limit / 1000)}"
        drawing.line(resource_name(resource), drawing.load_bar(curve, limit), remark)
    say("Dots are a step's delay; ! is load over capacity.", "dim")
