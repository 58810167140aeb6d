"""A schedule drawn in characters: a bar for each step, over each resource's load."""

from itertools import pairwise

from rich.text import Text

from peakbench.core.units import plain
from peakbench.report.terminal import console, text
from peakbench.scoring.replay import Replay

_LEVELS = " ▁▂▃▄▅▆▇█"
_ASCII = str.maketrans("▁▂▃▄▅▆▇█·", "__--==+#.")
_MOST_STEPS = 60
_LONGEST_LABEL = 24


def show_timeline(run: Replay) -> None:
    screen = console()
    steps = sorted(run.starts, key=run.starts.__getitem__)
    names = [*steps[:_MOST_STEPS], *run.problem.limits]
    margin = min(max(map(len, names)), _LONGEST_LABEL)
    cells = max(min(screen.width, 100) - margin - 26, 10)
    scale = cells / max(run.latency, 1)

    def line(label: str, drawing: str, remark: str) -> None:
        drawn = Text(drawing.translate(_ASCII) if screen.options.ascii_only else drawing)
        drawn.highlight_regex("!+", "bold red")
        screen.print(text(f"{label[:margin]:<{margin}} |") + drawn + Text(f"| {remark}"), soft_wrap=True)

    for step in steps[:_MOST_STEPS]:
        start, end = run.starts[step], run.starts[step] + run.problem.durations[step]
        first = min(round(start * scale), cells - 1)
        ready = min(round(run.problem.ready_at(step, run.starts) * scale), first)
        bar = " " * ready + "·" * (first - ready) + "█" * max(round(end * scale) - first, 1)
        line(step, bar.ljust(cells), f"{start / 1000:g} to {end / 1000:g} s")
    if len(steps) > _MOST_STEPS:
        screen.print(f"and {len(steps) - _MOST_STEPS:,} later steps")
    for resource, limit in run.problem.limits.items():
        curve = run.curve(resource)
        peak = max((load for _, load in curve), default=0)
        line(
            resource, _load(curve, limit, scale, cells), f"peak {plain(peak / 1000)} of {plain(limit / 1000)}"
        )
    screen.print("Dots are a step's delay; ! is load over capacity.", style="dim")


def _load(curve: list[tuple[int, int]], limit: int, scale: float, cells: int) -> str:
    """Each cell shows its greatest load, so that no overload is too brief to see."""
    peaks = [0] * cells
    for (start, load), (end, _) in pairwise(curve):
        first = min(round(start * scale), cells - 1)
        if start * scale < cells:
            for cell in range(first, min(max(round(end * scale), first + 1), cells)):
                peaks[cell] = max(peaks[cell], load)
    return "".join("!" if peak > limit else _LEVELS[-(-8 * peak // limit)] for peak in peaks)
