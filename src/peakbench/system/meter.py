"""The meter: follows a live process tree, and tells what it used over any span of time."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from peakbench.system.process_tree import HAS_PROC, MB, MEMORY_METHOD, ProcessTree
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.measurement import MemoryMethod

CPU_WINDOW_S = 0.1
"""CPU use is averaged over at least this long, so that a very short call does not claim a whole core."""
_MAX_READING_AGE_S = 0.02
_GPU_INTERVAL_S = 0.1
_IDLE_CORES = 0.05
_REMOTE_LAUNCHERS = ("docker", "podman", "kubectl", "ssh", "mcp-remote")


def why_unmetered(spec: ServerSpec) -> str:
    """Why a server's work happens outside its process tree, as with a container. Empty if it does not."""
    if spec.remote or any(arg.partition("@")[0] == "mcp-remote" for arg in spec.args):
        return "the server is remote"
    if (program := Path(spec.command or "").name) in _REMOTE_LAUNCHERS:
        return f"the server runs behind {program}, outside the process tree"
    return ""


def why_time_only(spec: ServerSpec) -> str:
    """Why a server cannot be measured well enough for stored figures. Empty if it can."""
    return why_unmetered(spec) or ("" if HAS_PROC else "only Linux shows this")


@dataclass(eq=False)
class Span:
    """What the whole tree has used since `TreeMeter.begin`. Each reading updates it until it is ended."""

    before: dict[str, float]
    peak: dict[str, float]
    cpu_before_s: float
    cpu_s: float = 0
    processes: int = 0
    """The most processes at once."""

    @property
    def growth(self) -> dict[str, float]:
        """How far each size rose above its start."""
        return {name: peak - self.before.get(name, 0) for name, peak in self.peak.items()}


class TreeMeter:
    """Measures the process `pid` and its descendants, whenever it is read. It starts no thread."""

    def __init__(
        self, pid: int, wrappers: int = 0, gpu: bool = False, method: MemoryMethod = MEMORY_METHOD
    ) -> None:
        self.tree = ProcessTree(pid, wrappers, method)
        self.size: dict[str, float] = {}
        """`memory_mb` at the last reading, and `gpu_mb` if that was asked for and is known."""
        self.cpu_s = 0.0
        self.read_at = self.worked_at = time.monotonic()
        """When it was last read, and when the tree was last seen to use CPU."""
        self._spans: set[Span] = set()
        self._gpu, self._gpu_due_at = gpu, 0.0
        self._gpu_mb: float | None = None
        self.read()

    def read(self, quick: bool = False) -> None:
        """Updates the size and every open span. A `quick` reading keeps the last count of shared pages."""
        self.reading, now = self.tree.read(quick), time.monotonic()
        if self.reading.cpu_s - self.cpu_s > _IDLE_CORES * (now - self.read_at):
            self.worked_at = now
        self.cpu_s, self.read_at = max(self.reading.cpu_s, self.cpu_s), now
        if self._gpu and now >= self._gpu_due_at:
            self._gpu_mb, self._gpu_due_at = gpu_mb(self.reading.pids), now + _GPU_INTERVAL_S
        on_gpu = {} if self._gpu_mb is None else {"gpu_mb": self._gpu_mb}
        self.size = {"memory_mb": self.reading.memory_mb} | on_gpu
        for span in self._spans:
            span.cpu_s = self.cpu_s - span.cpu_before_s
            span.processes = max(span.processes, len(self.reading.pids))
            for name, amount in ({"memory_mb": self.reading.peak_mb} | on_gpu).items():
                span.peak[name] = max(span.peak.get(name, 0), amount)

    def begin(self) -> Span:
        """Opens a span. Spans may overlap, and then each shows the use of all."""
        if time.monotonic() - self.read_at > _MAX_READING_AGE_S:
            self.read(quick=True)
        span = Span(self.size, dict(self.size), self.cpu_s, processes=len(self.reading.pids))
        self._spans.add(span)
        return span

    def end(self, span: Span) -> Span:
        """Takes a last reading for the span, and returns it."""
        self._gpu_due_at = 0
        self.read(quick=True)
        self._spans.discard(span)
        return span


@cache
def gpu_problem() -> str | None:
    """Why GPU memory cannot be measured here; None if it can."""
    try:
        nvml = import_module("pynvml")
    except ImportError:
        return "nvidia-ml-py is not installed (it comes with peakbench[gpu])"
    try:
        nvml.nvmlInit()
        return None if nvml.nvmlDeviceGetCount() else "no NVIDIA GPU was found"
    except nvml.NVMLError as error:
        return f"no NVIDIA GPU was found ({error})"


def gpu_mb(pids: Collection[int]) -> float | None:
    """Adds up the processes' GPU memory. None where there is no GPU, or its driver does not say."""
    if gpu_problem():
        return None
    nvml = import_module("pynvml")
    held = {}
    try:
        for index in range(nvml.nvmlDeviceGetCount()):
            device = nvml.nvmlDeviceGetHandleByIndex(index)
            users = nvml.nvmlDeviceGetComputeRunningProcesses(device)
            for user in users + nvml.nvmlDeviceGetGraphicsRunningProcesses(device):
                if user.pid in pids:
                    held[index, user.pid] = user.usedGpuMemory
    except nvml.NVMLError:
        return None
    return None if None in held.values() else sum(held.values()) / MB
