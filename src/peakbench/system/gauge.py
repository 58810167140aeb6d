"""A former module, until its callers have moved to `meter`."""

from dataclasses import dataclass
from typing import Any

from peakbench.system.meter import CPU_WINDOW_S, Span, TreeMeter, why_unmetered
from peakbench.system.process_tree import ProcessTree
from peakbench.system.server_spec import ServerSpec


def works_elsewhere(spec: ServerSpec) -> bool:
    return bool(why_unmetered(spec))


@dataclass(eq=False)
class Observation:
    """One call's time on a tree."""

    tool: str
    span: Span
    crowd: int = 1
    """The most calls that the server had at once."""
    mixed: bool = False
    """Whether any of them was to another tool."""


class Gauge:
    def __init__(self, pid: int, wrappers: int = 0, gpu: bool = False) -> None:
        self._meter = TreeMeter(pid, wrappers, gpu)
        self._open: dict[Observation, None] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._meter, name)

    def begin(self, tool: str) -> Observation:
        new = Observation(tool, self._meter.begin())
        self._open[new] = None
        mixed = any(seen.tool != tool for seen in self._open)
        for seen in self._open:
            seen.crowd, seen.mixed = max(seen.crowd, len(self._open)), seen.mixed or mixed
        return new

    def end(self, seen: Observation, duration_s: float) -> dict[str, float]:
        del self._open[seen]
        span = self._meter.end(seen.span)
        demand = span.growth | {"cpu": span.cpu_s / max(duration_s, CPU_WINDOW_S)}
        return {name: amount / (1 if seen.mixed else seen.crowd) for name, amount in demand.items()}


class PortableTree:
    def __init__(self, root: int) -> None:
        self.read = lambda: ProcessTree(root).read()
