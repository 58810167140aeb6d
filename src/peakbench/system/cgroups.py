"""Linux control groups, versions 1 and 2: reading the limits above us, and making a memory limit of our own.

The meter does not use them: most users may not make one, and its memory figures include the page cache.
"""

import os
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from peakbench.core.errors import PeakBenchError
from peakbench.system.process_tree import MB

ROOT = Path("/")


class NoCgroup(PeakBenchError):
    """This system does not let us make a memory cgroup."""


class Cgroup(NamedTuple):
    """An existing group. Where a method takes two file names, they are those of versions 1 and 2."""

    path: Path
    version: int

    def file(self, version_1: str, version_2: str) -> Path:
        return self.path / (version_1 if self.version == 1 else version_2)

    def memory_limit(self) -> int | None:
        """The lowest limit in bytes. Above `memory.high` the kernel kills nothing, but stalls the group."""
        names = ("memory.limit_in_bytes", "memory.max", "memory.high")
        return min((limit for name in names for limit in _numbers(self.path / name)), default=None)

    def memory_used(self) -> int:
        """The bytes in use, without the page cache."""
        stat, prefix = _counters(self.path / "memory.stat"), "total_" if self.version == 1 else ""
        cache = stat.get(f"{prefix}active_file", 0) + stat.get(f"{prefix}inactive_file", 0)
        return sum(_numbers(self.file("memory.usage_in_bytes", "memory.current"))) - cache

    def memory_kills(self) -> int | None:
        """How many of its processes the kernel has killed for lack of memory, here or on the machine."""
        return _counters(self.file("memory.oom_control", "memory.events")).get("oom_kill")

    def cpu_limit(self) -> float | None:
        """The limit in cores."""
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us", "cpu.max")
        numbers = [number for name in names for number in _numbers(self.path / name)]
        return numbers[0] / numbers[1] if len(numbers) == 2 else None


def own_cgroups(controller: str, root: Path = ROOT) -> Iterator[Cgroup]:
    """Our group for a controller, and then those above it, any of which may set a limit."""
    lines = (line.split(":", 2) for line in _text(root / "proc/self/cgroup").splitlines() if line)
    paths = {name: Path(path.lstrip("/")) for _, names, path in lines for name in names.split(",")}
    mount = controller if controller in paths else ""  # Version 2 names no controller.
    for path in (paths[mount], *paths[mount].parents) if mount in paths else ():
        yield Cgroup(root / "sys/fs/cgroup" / mount / path, 1 if mount else 2)


def memory_kills(root: Path = ROOT) -> int:
    """Counts the kernel's kills for lack of memory, in our nearest group that does, else on the machine."""
    counts = (count for group in own_cgroups("memory", root) if (count := group.memory_kills()) is not None)
    return next(counts, _counters(root / "proc/vmstat").get("oom_kill", 0))


class MemoryGroup:
    """A new cgroup with a memory limit. End its processes before closing: only an empty one is removed."""

    def __init__(self, limit_mb: float) -> None:
        if (own := next(own_cgroups("memory"), None)) is None:
            raise NoCgroup("no memory cgroup can be made here (this system has none)")
        # In version 2 a group that holds processes, as ours does, cannot limit its children: make a sibling.
        parent = own.path if own.version == 1 or own.path.name == "cgroup" else own.path.parent
        self.path = parent / f"peakbench-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self._group = Cgroup(self.path, own.version)
        self.prefix = ["/bin/sh", "-c", 'echo $$ > "$0" && exec "$@"', str(self.path / "cgroup.procs")]
        """Words that make a command join the group before it starts."""
        try:
            _remove_abandoned(parent)
            self.path.mkdir()
        except OSError as error:
            raise NoCgroup(f"no memory cgroup can be made here ({error.strerror})") from None
        try:
            self._set_limit(str(round(limit_mb * MB)))
        except OSError as error:
            self.close()
            raise NoCgroup(f"a cgroup's memory cannot be limited here ({error.strerror or error})") from None

    @classmethod
    def if_possible(cls, limit_mb: float) -> Self | None:
        """Makes a group, or returns None if that is impossible or would escape a limit on our own."""
        own = next(own_cgroups("memory"), None)
        if own and own.version == 2 and (own.memory_limit() or own.cpu_limit()):
            return None
        try:
            return cls(limit_mb)
        except NoCgroup:
            return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def kills(self) -> int:
        """How many of its processes the kernel has killed for lack of memory."""
        return self._group.memory_kills() or 0

    @property
    def peak_mb(self) -> float:
        """The most that the group was charged, page cache included. Version 2 has it since Linux 5.19."""
        return int(self._group.file("memory.max_usage_in_bytes", "memory.peak").read_text()) / MB

    def close(self) -> None:
        with suppress(OSError):
            self.path.rmdir()

    def _set_limit(self, limit: str) -> None:
        if not (file := self._group.file("memory.limit_in_bytes", "memory.max")).exists():
            raise OSError(f"the memory controller is not enabled below {self.path.parent}")
        # In version 2, joining also takes the right to write to the nearest group above both.
        if subprocess.run([*self.prefix, "true"], capture_output=True, check=False).returncode:
            raise OSError(f"no process may be moved within {self.path.parent}")
        file.write_text(limit)
        with suppress(OSError):  # Absent where swap is not counted.
            swap = self._group.file("memory.memsw.limit_in_bytes", "memory.swap.max")
            swap.write_text(limit if self._group.version == 1 else "0")


def _remove_abandoned(parent: Path) -> None:
    """Removes the groups that a killed command left. The kernel refuses if one holds a process."""
    for group in parent.glob("peakbench-*-*"):
        if not Path("/proc", group.name.split("-")[1]).exists():
            with suppress(OSError):
                group.rmdir()


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def _numbers(path: Path) -> list[int]:
    """The numbers in a file, without "max" and -1, which mean that there is no limit."""
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _counters(path: Path) -> dict[str, int]:
    words = _text(path).split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))
