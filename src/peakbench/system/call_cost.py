"""The full cost of a call that runs alone, as `profile` and `build` store it."""

import asyncio
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from peakbench.core.units import MEASURED_RESOURCES
from peakbench.system.meter import CPU_WINDOW_S, TreeMeter, gpu_problem
from peakbench.system.process_tree import MAX_SAMPLING_CORES, MB, TICK_S, read_proc
from peakbench.workflow.measurement import MemoryMethod, Sample

SAMPLING_INTERVAL_S = 0.01
MAX_SETTLING_S = 2.0
_IO_COUNTERS = ("read_bytes", "write_bytes", "cancelled_write_bytes", "wchar")


@dataclass(frozen=True)
class Measurement:
    """One call's figures, and what is known of their quality."""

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


def time_only(duration_s: float, reason: str) -> Measurement:
    return Measurement(Sample(duration_s=duration_s), unmeasured=dict.fromkeys(MEASURED_RESOURCES, reason))


class CallSampler:
    """Reads a server's meter closely during one call at a time."""

    def __init__(self, pid: int, wrappers: int, method: MemoryMethod) -> None:
        self._meter = TreeMeter(pid, wrappers, gpu=True, method=method)
        self._resident: dict[str, float] = {}

    async def settle(self) -> dict[str, float]:
        """Waits until the server is quiet, since it may work on after an answer.

        Returns its idle size as first measured, so call it before the server's first call.
        """
        meter, deadline = self._meter, time.monotonic() + MAX_SETTLING_S
        meter.read()
        span = meter.begin()
        while time.monotonic() < deadline:
            cpu_s = meter.cpu_s
            await asyncio.sleep(0.005)
            meter.read()
            if not meter.reading.running and meter.cpu_s - cpu_s < 0.0005:
                break
        meter.end(span)
        self._resident = self._resident or {name: round(size, 1) for name, size in meter.size.items()}
        return self._resident

    @contextmanager
    def sampling(self) -> Iterator[None]:
        """Samples from a thread while the block runs. Call `settle` before, and `result` after."""
        meter, done = self._meter, threading.Event()
        before = self._counters()
        meter.read()
        self._idle_processes = len(meter.reading.pids)
        self._span = meter.begin()
        self._cpu = [(meter.read_at, meter.cpu_s)]
        thread = threading.Thread(target=self._sample_until, args=[done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            meter.end(self._span)
            self._cpu.append((meter.read_at, meter.cpu_s))
            after = self._counters()
            self._growth = {name: max(after[name] - before[name], 0) for name in before if name in after}

    def result(self, duration_s: float, units: Mapping[str, float]) -> Measurement:
        """The cost of the last sampled call, which drew the quota `units`."""
        span, window_s = self._span, max(duration_s, CPU_WINDOW_S)
        demand = {"cpu": round(span.cpu_s / window_s, 1)}
        demand |= {name: self._above_idle(name, peak) for name, peak in span.peak.items()}
        unmeasured = {}
        if "gpu_mb" not in demand:
            unmeasured["gpu_mb"] = gpu_problem() or "the GPU's driver does not report memory by process"
        moved_mb = {"network_mb_s": self._growth.get("network_mb"), "disk_mb_s": self._disk_mb()}
        for resource, amount in moved_mb.items():
            if amount is None:
                unmeasured[resource] = "the system does not show this counter"
            else:
                demand[resource] = round(amount / window_s, 2)
        sample = Sample(
            duration_s=max(duration_s, 0.001),
            demand=demand | {name: amount for name, amount in units.items() if amount},
            retained_mb=self._above_idle("memory_mb", self._meter.size["memory_mb"]),
            peak_cpu=round(max(peak_cpu(self._cpu), span.cpu_s / window_s), 1),
        )
        foreign_s = round(max(self._growth["machine_cpu_s"] - self._growth["our_cpu_s"] - span.cpu_s, 0), 2)
        processes = span.processes - self._idle_processes + 1
        return Measurement(sample, processes, span.cpu_s, foreign_s, unmeasured)

    def _above_idle(self, resource: str, size: float) -> float:
        return round(max(size - self._resident.get(resource, 0), 0), 1)

    def _disk_mb(self) -> float | None:
        if not self._growth.keys() >= set(_IO_COUNTERS):
            return None
        read, dirtied, cancelled, passed_to_write = (self._growth[name] for name in _IO_COUNTERS)
        # Large pages are dirtied whole and the excess cancelled. But replacing a file cancels the earlier
        # file's pages too, so what the server really passed to write() is not taken off.
        return (read + min(dirtied, max(dirtied - cancelled, passed_to_write))) / MB

    def _counters(self) -> dict[str, float]:
        user, nice, system, _, _, irq, softirq, steal = map(int, read_proc("stat").split(None, 9)[1:9])
        network_mb = self._meter.tree.network_mb()
        return {
            "machine_cpu_s": (user + nice + system + irq + softirq + steal) * TICK_S,
            "our_cpu_s": time.process_time(),
            **({} if network_mb is None else {"network_mb": network_mb}),
            **self._meter.tree.io_counters(),
        }

    def _sample_until(self, done: threading.Event) -> None:
        cost_s = 0.0
        while not done.wait(max(SAMPLING_INTERVAL_S, cost_s / MAX_SAMPLING_CORES)):
            began = time.thread_time()
            self._meter.read()
            self._cpu.append((self._meter.read_at, self._meter.cpu_s))
            cost_s = time.thread_time() - began


def peak_cpu(readings: Sequence[tuple[float, float]]) -> float:
    """The most cores in use between two (time, CPU seconds) readings that are about 100 ms apart."""
    peak, first = 0.0, 0
    for now, cpu_s in readings:
        while first + 1 < len(readings) and readings[first + 1][0] <= now - CPU_WINDOW_S:
            first += 1
        then, earlier_s = readings[first]
        peak = max(peak, (cpu_s - earlier_s) / max(now - then, CPU_WINDOW_S))
    return min(peak, os.cpu_count() or peak)
