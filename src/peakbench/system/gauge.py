"""Following a live process tree, and what each call adds to it."""

import time
from contextlib import suppress
from dataclasses import dataclass

from peakbench.system.gpu import gpu_mb
from peakbench.system.meter import WINDOW_S, why_time_only
from peakbench.system.process_tree import HAS_PROC, MB, ProcessTree, TreeReading
from peakbench.system.server_spec import ServerSpec

_FRESH_S = 0.02
_QUIET_CORES = 0.05


def works_elsewhere(spec: ServerSpec) -> bool:
    """Whether its work is outside its process tree, as with a container. A lack of /proc is no such case."""
    return why_time_only(spec) != why_time_only(ServerSpec(spec.name))


class PortableTree:
    """For systems without /proc. It misses spikes between readings, and the CPU of exited children."""

    def __init__(self, root: int, wrappers: int = 0) -> None:
        self._root, self._wrappers = root, wrappers

    def read(self) -> TreeReading:
        import psutil

        reading, members = TreeReading(), []
        with suppress(psutil.Error):
            root = psutil.Process(self._root)
            members = [root, *root.children(recursive=True)][self._wrappers :]
        for member in members:
            with suppress(psutil.Error):
                reading.memory_mb += member.memory_info().rss / MB
                reading.cpu_s += sum(member.cpu_times()[:2])
                reading.pids.append(member.pid)
        reading.peak_mb = reading.memory_mb
        return reading


@dataclass(eq=False)
class Observation:
    """One call's time on a tree."""

    tool: str
    before: dict[str, float]
    peak: dict[str, float]
    cpu_before_s: float
    crowd: int = 1
    """The most calls that the server had at once."""
    mixed: bool = False
    """Whether any of them was to another tool."""


class Gauge:
    def __init__(self, pid: int, wrappers: int = 0, gpu: bool = False) -> None:
        self._tree = (ProcessTree if HAS_PROC else PortableTree)(pid, wrappers)
        self._gpu = gpu
        self._open: dict[Observation, None] = {}
        self.size: dict[str, float] = {}
        self.cpu_s = 0.0
        self.read_at = self.worked_at = time.monotonic()
        self.read()

    def read(self) -> None:
        reading, now = self._tree.read(), time.monotonic()
        if reading.cpu_s - self.cpu_s > _QUIET_CORES * (now - self.read_at):
            self.worked_at = now
        self.size = {"memory_mb": reading.memory_mb}
        if self._gpu and (on_gpu := gpu_mb(reading.pids)) is not None:
            self.size["gpu_mb"] = on_gpu
        self.cpu_s, self.read_at = max(reading.cpu_s, self.cpu_s), now
        for name, amount in (self.size | {"memory_mb": reading.peak_mb}).items():
            for seen in self._open:
                if amount > seen.peak.get(name, 0):
                    seen.peak[name] = amount

    def begin(self, tool: str) -> Observation:
        if time.monotonic() - self.read_at > _FRESH_S:
            self.read()
        new = Observation(tool, self.size, dict(self.size), self.cpu_s)
        self._open[new] = None
        mixed = any(seen.tool != tool for seen in self._open)
        for seen in self._open:
            seen.crowd, seen.mixed = max(seen.crowd, len(self._open)), seen.mixed or mixed
        return new

    def end(self, seen: Observation, duration_s: float) -> dict[str, float]:
        """The call's demand. Calls to one tool share theirs; among other tools, it is charged with all."""
        self.read()
        del self._open[seen]
        demand = {name: peak - seen.before.get(name, 0) for name, peak in seen.peak.items()}
        demand["cpu"] = (self.cpu_s - seen.cpu_before_s) / max(duration_s, WINDOW_S)
        return {name: amount / (1 if seen.mixed else seen.crowd) for name, amount in demand.items()}
