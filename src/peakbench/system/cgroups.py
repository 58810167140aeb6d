"""A control group of our own, for holding a set of servers to a real memory limit.

The meters do not use one: most users may not make one, and its memory figures include the page cache.
"""

import os
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

from peakbench.core.errors import PeakBenchError
from peakbench.system.process_tree import MB

_MOUNT = Path("/sys/fs/cgroup")


class NoCgroup(PeakBenchError):
    """This system does not let us make a memory cgroup."""


class MemoryGroup:
    """Give `prefix` to a Workspace, and close that first: only an empty group can be removed."""

    def __init__(self, limit_mb: float) -> None:
        try:
            parent, self._version = _parent()
            _remove_abandoned(parent)
            self.path = parent / f"peakbench-{os.getpid()}-{uuid.uuid4().hex[:8]}"
            self.path.mkdir()
        except OSError as error:
            raise NoCgroup(f"no memory cgroup can be made here ({error.strerror})") from None
        try:
            self._limit(str(round(limit_mb * MB)))
        except OSError as error:
            self.close()
            raise NoCgroup(f"a cgroup's memory cannot be limited here ({error.strerror or error})") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def prefix(self) -> list[str]:
        """Words that make a command join the group before it starts."""
        return ["/bin/sh", "-c", 'echo $$ > "$0" && exec "$@"', str(self.path / "cgroup.procs")]

    @property
    def kills(self) -> int:
        """How many processes the kernel has killed for want of memory, here or on the whole machine."""
        words = self._file("memory.oom_control", "memory.events").read_text().split()
        return int(words[words.index("oom_kill") + 1])

    @property
    def peak_mb(self) -> float:
        """The most that the group was charged, page cache included. Version 2 has it since Linux 5.19."""
        return int(self._file("memory.max_usage_in_bytes", "memory.peak").read_text()) / MB

    def close(self) -> None:
        with suppress(OSError):
            self.path.rmdir()

    def _limit(self, limit: str) -> None:
        if not (file := self._file("memory.limit_in_bytes", "memory.max")).exists():
            raise OSError(f"the memory controller is not enabled below {self.path.parent}")
        # In version 2, joining also takes the right to write to the nearest group above both.
        if subprocess.run([*self.prefix, "true"], capture_output=True, check=False).returncode:
            raise OSError(f"no process may be moved within {self.path.parent}")
        file.write_text(limit)
        with suppress(OSError):  # Absent where swap is not counted.
            swap = self._file("memory.memsw.limit_in_bytes", "memory.swap.max")
            swap.write_text(limit if self._version == 1 else "0")

    def _file(self, version_1: str, version_2: str) -> Path:
        return self.path / (version_1 if self._version == 1 else version_2)


def _remove_abandoned(parent: Path) -> None:
    """Those of a command that was killed. The kernel refuses to remove one that holds a process."""
    for group in parent.glob("peakbench-*-*"):
        if not Path("/proc", group.name.split("-")[1]).exists():
            with suppress(OSError):
                group.rmdir()


def _parent() -> tuple[Path, int]:
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    groups = {name: path.lstrip("/") for _, names, path in lines for name in names.split(",")}
    if "memory" in groups:
        return _MOUNT / "memory" / groups["memory"], 1
    # In version 2 a group that holds processes, as ours does, cannot limit its children: make a sibling.
    return _MOUNT / Path(groups.get("", "")).parent, 2
