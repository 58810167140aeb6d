"""A schedule drawn in characters: a bar for each step, over each resource's load."""

from itertools import pairwise

from rich.text import Text

from peakbench.report.terminal import console, text
from peakbench.scoring.replay import Replay
from peakbench.workflow.wording import decimal, quantity, resource_name

_LEVELS = " ▁▂▃▄▅▆▇█"
_ASCII = str.maketrans("▁▂▃▄▅▆▇█·", "__--==+#.")
MAX_DRAWN_STEPS = 60
MAX_LABEL_WIDTH = 24


def show_timeline(run: Replay) -> None:
    """Print the drawing, fitted to the terminal's width."""
    screen = console()
    steps = sorted(run.starts, key=run.starts.__getitem__)
    names = [*steps[:MAX_DRAWN_STEPS], *map(resource_name, run.problem.limits)]
    margin = min(max(map(len, names)), MAX_LABEL_WIDTH)
    cells = max(min(screen.width, 100) - margin - 36, 10)
    scale = cells / max(run.latency, 1)

    def line(label: str, drawing: str, remark: str) -> None:
        drawn = Text(drawing.translate(_ASCII) if screen.options.ascii_only else drawing)
        drawn.highlight_regex("!+", "bold red")
        screen.print(text(f"{label[:margin]:<{margin}} |") + drawn + Text(f"| {remark}"), soft_wrap=True)

    for step in steps[:MAX_DRAWN_STEPS]:
        start, end = run.starts[step], run.starts[step] + run.problem.durations[step]
        first = min(round(start * scale), cells - 1)
        ready = min(round(run.problem.ready_at(step, run.starts) * scale), first)
        bar = " " * ready + "·" * (first - ready) + "█" * max(round(end * scale) - first, 1)
        line(step, bar.ljust(cells), f"{start / 1000:g} to {end / 1000:g} s")
    if len(steps) > MAX_DRAWN_STEPS:
        screen.print(f"and {len(steps) - MAX_DRAWN_STEPS:,} later steps")
    for resource, limit in run.problem.limits.items():
        curve = run.curve(resource)
        peak = max((load for _, load in curve), default=0)
        remark = f"peak {decimal(peak / 1000, 2)} of {quantity(resource, limit / 1000)}"
        line(resource_name(resource), _load_bar(curve, limit, scale, cells), remark)
    screen.print("Dots are a step's delay; ! is load over capacity.", style="dim")


def _load_bar(curve: list[tuple[int, int]], limit: int, scale: float, cells: int) -> str:
    """Draw a load curve. Each cell shows its greatest load, so that no overload is too brief to see."""
    peaks = [0] * cells
    for (start, load), (end, _) in pairwise(curve):
        first = min(round(start * scale), cells - 1)
        if start * scale < cells:
            for cell in range(first, min(max(round(end * scale), first + 1), cells)):
                peaks[cell] = max(peaks[cell], load)
    return "".join("!" if peak > limit else _LEVELS[-(-8 * peak // limit)] for peak in peaks)
