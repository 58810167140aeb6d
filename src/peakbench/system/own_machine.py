"""What this process may really use: the machine's resources, within the limits of its cgroups."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peakbench.system.process_tree import MB
from peakbench.workflow.capacity import Capacity

_SHARE_OF_FREE_MEMORY = 0.9
_MEMORY_FILES = (
    (
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
    ("", "memory.max", "memory.current", ("active_file", "inactive_file")),
)


@dataclass(frozen=True)
class OwnMachine:
    cores: float
    memory_mb: float
    free_mb: float

    def capacity(self, ours_mb: float = 0) -> Capacity:
        """`ours_mb` is in use already, and will be charged to the budget."""
        memory_mb = max(round(self.free_mb * _SHARE_OF_FREE_MEMORY + ours_mb), 1)
        return Capacity({"cpu": round(self.cores, 3), "memory_mb": memory_mb})


def own_machine(root: Path = Path("/")) -> OwnMachine:
    import psutil

    memory = psutil.virtual_memory()
    total, free = memory.total, memory.available
    for controller, limit_file, usage_file, cache_fields in _MEMORY_FILES:
        for group in _groups(root, controller):
            if limit := _number(group / limit_file):
                words = _words(group / "memory.stat")
                cache = sum(int(words[words.index(name) + 1]) for name in cache_fields if name in words)
                total, free = min(total, limit), min(free, limit - _number(group / usage_file) + cache)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    shares = [
        (_number(g / "cpu.cfs_quota_us"), _number(g / "cpu.cfs_period_us")) for g in _groups(root, "cpu")
    ]
    shares += [(_number(g / "cpu.max"), _number(g / "cpu.max", 1)) for g in _groups(root, "")]
    return OwnMachine(
        min([cores, *(time / period for time, period in shares if time)]), total / MB, free / MB
    )


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """Our group and those above it, any of which may set a limit. Version 2 has the controller ""."""
    for line in _words(root / "proc/self/cgroup", "\n"):
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (root / "sys/fs/cgroup" / controller / group for group in (own, *own.parents))


def _words(path: Path, separator: str | None = None) -> list[str]:
    try:
        return list(filter(None, path.read_text().split(separator)))
    except OSError:
        return []


def _number(path: Path, place: int = 0) -> int:
    """0 where the file is absent, or says "max" or -1 for no limit."""
    words = _words(path)
    return int(words[place]) if len(words) > place and words[place].isdigit() else 0
