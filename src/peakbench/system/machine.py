"""The machine that we run on: what we may use of it, and its description for files of figures."""

import os
import platform
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from peakbench.system.cgroups import ROOT, own_cgroups
from peakbench.system.process_tree import MB, read_proc
from peakbench.workflow.capacity import Capacity

SHARE_OF_FREE_MEMORY = 0.9


@dataclass(frozen=True)
class OwnMachine:
    """What this process may use: the machine's resources, within the limits of its cgroups."""

    cores: float
    memory_mb: float
    free_mb: float

    def capacity(self, ours_mb: float = 0) -> Capacity:
        """The default budget. `ours_mb` is in use already, and will be charged to it."""
        memory_mb = max(round(self.free_mb * SHARE_OF_FREE_MEMORY + ours_mb), 1)
        return Capacity({"cpu": round(self.cores, 3), "memory_mb": memory_mb})


def own_machine(root: Path = ROOT) -> OwnMachine:
    import psutil

    memory = psutil.virtual_memory()
    total, free = memory.total, memory.available
    for group in own_cgroups("memory", root):
        if limit := group.memory_limit():
            total, free = min(total, limit), min(free, limit - group.memory_used())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = (quota for group in own_cgroups("cpu", root) if (quota := group.cpu_limit()))
    return OwnMachine(min([cores, *quotas]), total / MB, free / MB)


@cache
def describe_machine() -> str:
    """Describes the hardware and the system, in words that name no host, user or path."""
    import psutil

    model = platform.machine()
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", read_proc("cpuinfo").decode()):
            model = f"{found[1].strip()}, {model}"
    memory_gb = psutil.virtual_memory().total / 2**30
    kernel = ".".join(platform.release().split(".")[:2])
    return f"{os.cpu_count()} cores ({model}), {memory_gb:.0f} GB of memory, {platform.system()} {kernel}"
