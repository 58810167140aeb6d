"""What one call costs its server's whole process tree."""

import asyncio
import os
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from peakbench.core.units import MEASURED_RESOURCES
from peakbench.system.gpu import gpu_mb, gpu_problem
from peakbench.system.process_tree import HAS_PROC, MB, TICK_S, ProcessTree, TreeReading, read_proc
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.measurement import Sample

WINDOW_S = 0.1
INTERVAL_S = 0.01
LONGEST_SETTLING_S = 2.0
_SHARE_OF_A_CORE = 0.05
_IO_COUNTERS = ("read_bytes", "write_bytes", "cancelled_write_bytes", "wchar")
_RELAYS = ("docker", "podman", "kubectl", "ssh", "mcp-remote")


@dataclass(frozen=True)
class Measurement:
    sample: Sample
    processes: int = 0
    """The server, and the most processes that the call added at once; 0 if unknown."""
    cpu_s: float | None = None
    foreign_cpu_s: float | None = None
    """What the rest of the machine used meanwhile, good to about 20 ms."""
    unmeasured: Mapping[str, str] = field(default_factory=dict)
    """For each resource that has no figure, the reason."""

    @property
    def disturbed(self) -> bool:
        """Whether other work took a quarter of a core, or on a large machine half of the cores beyond two."""
        cores = max(0.25, ((os.cpu_count() or 1) - 2) / 2)
        return (self.foreign_cpu_s or 0) > 3 * TICK_S + cores * self.sample.duration_s


def why_time_only(spec: ServerSpec) -> str:
    """Why the work is not in a process tree that we can read; empty if it is."""
    if spec.remote or any(arg.partition("@")[0] == "mcp-remote" for arg in spec.args):
        return "the server is remote"
    if (program := Path(spec.command or "").name) in _RELAYS:
        return f"the server runs behind {program}, outside the process tree"
    return "" if HAS_PROC else "only Linux shows this"


def time_only(duration_s: float, reason: str) -> Measurement:
    return Measurement(Sample(duration_s=duration_s), unmeasured=dict.fromkeys(MEASURED_RESOURCES, reason))


async def idle_size(tree: ProcessTree) -> dict[str, float]:
    """Waits for the tree to fall quiet, since a server may go on starting after its first answer."""
    deadline = time.monotonic() + LONGEST_SETTLING_S
    reading = tree.read()
    while time.monotonic() < deadline:
        await asyncio.sleep(0.005)
        before, reading = reading, tree.read()
        if not reading.running and reading.cpu_s - before.cpu_s < 0.0005:
            break
    on_gpu = gpu_mb(reading.pids)
    return {"memory_mb": round(reading.memory_mb, 1)} | ({} if on_gpu is None else {"gpu_mb": round(on_gpu)})


class Meter:
    """Samples a tree from a thread of ours while its `with` block runs. Only the tree's own use counts."""

    def __init__(self, tree: ProcessTree, resident: Mapping[str, float]) -> None:
        self._tree, self._resident = tree, resident
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._keep_sampling, daemon=True)
        self._cpu: list[tuple[float, float]] = []
        self._peak_mb = 0.0
        self._processes = 0
        self._on_gpu: list[float | None] = []
        self._gpu_due = 0.0

    def __enter__(self) -> "Meter":
        self._helpers = len(self._tree.read().pids) - 1  # Reading also resets the high-water marks.
        self._before = self._totals()
        self._sample()
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._sampler.join()
        self._gpu_due = 0
        self._last = self._sample()
        self._after = self._totals()

    def result(self, duration_s: float, units: Mapping[str, float]) -> Measurement:
        """`units` are the quota units that the call drew."""
        span_s = max(duration_s, WINDOW_S)
        cpu_s = self._cpu[-1][1] - self._cpu[0][1]
        idle_mb = self._resident["memory_mb"]
        demand = {"cpu": round(cpu_s / span_s, 1), "memory_mb": round(max(self._peak_mb - idle_mb, 0), 1)}
        unmeasured = {}
        if None in self._on_gpu:
            unmeasured["gpu_mb"] = gpu_problem() or "the GPU's driver does not report memory by process"
        else:
            peak_mb = max(size or 0 for size in self._on_gpu)
            demand["gpu_mb"] = round(max(peak_mb - self._resident.get("gpu_mb", 0), 0))
        for resource, moved_mb in (
            ("network_mb_s", self._growth("network_mb")),
            ("disk_mb_s", self._disk_mb()),
        ):
            if moved_mb is None:
                unmeasured[resource] = "the system does not show this counter"
            else:
                demand[resource] = round(moved_mb / span_s, 2)
        sample = Sample(
            duration_s=max(duration_s, 0.001),
            demand=demand | {name: amount for name, amount in units.items() if amount},
            retained_mb=round(max(self._last.memory_mb - idle_mb, 0), 1),
            peak_cpu=round(max(peak_cpu(self._cpu), cpu_s / span_s), 1),
        )
        foreign_s = max((self._growth("busy_s") or 0) - (self._growth("our_s") or 0) - cpu_s, 0)
        return Measurement(sample, self._processes, cpu_s, round(foreign_s, 2), unmeasured)

    def _disk_mb(self) -> float | None:
        grown = [amount for name in _IO_COUNTERS if (amount := self._growth(name)) is not None]
        if len(grown) < len(_IO_COUNTERS):
            return None
        read, dirtied, cancelled, passed_to_write = grown
        # Large pages are dirtied whole and the excess cancelled. But replacing a file cancels the earlier
        # file's pages too, so what the server really passed to write() is not taken off.
        return (read + min(dirtied, max(dirtied - cancelled, passed_to_write))) / MB

    def _growth(self, counter: str) -> float | None:
        before, after = self._before[counter], self._after[counter]
        return None if before is None or after is None else max(after - before, 0)

    def _totals(self) -> dict[str, float | None]:
        user, nice, system, _, _, irq, softirq, steal = map(int, read_proc("stat").split(None, 9)[1:9])
        io = self._tree.io_counters() or {}
        return {
            "busy_s": (user + nice + system + irq + softirq + steal) * TICK_S,
            "our_s": time.process_time(),
            "network_mb": self._tree.network_mb(),
            **{name: io.get(name) for name in _IO_COUNTERS},
        }

    def _keep_sampling(self) -> None:
        cost_s = 0.0
        while not self._done.wait(max(INTERVAL_S, cost_s / _SHARE_OF_A_CORE)):
            began = time.thread_time()
            self._sample()
            cost_s = time.thread_time() - began

    def _sample(self) -> TreeReading:
        reading = self._tree.read()
        now = time.monotonic()
        self._cpu.append((now, reading.cpu_s))
        self._peak_mb = max(self._peak_mb, reading.peak_mb)
        self._processes = max(self._processes, len(reading.pids) - self._helpers)
        if now >= self._gpu_due:
            self._on_gpu.append(gpu_mb(reading.pids))
            self._gpu_due = now + WINDOW_S
        return reading


def peak_cpu(readings: Sequence[tuple[float, float]]) -> float:
    """The most cores in use between two (time, CPU seconds) readings that are about 100 ms apart."""
    peak, first = 0.0, 0
    for now, cpu_s in readings:
        while first + 1 < len(readings) and readings[first + 1][0] <= now - WINDOW_S:
            first += 1
        then, earlier_s = readings[first]
        peak = max(peak, (cpu_s - earlier_s) / max(now - then, WINDOW_S))
    return min(peak, os.cpu_count() or peak)
