"""Reading a process tree's CPU, memory and disk counters from Linux's /proc, without privileges."""

import os
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

MB = 2**20
TICK_S = 1 / os.sysconf("SC_CLK_TCK")
HAS_PROC = os.access("/proc/self/status", os.R_OK)
_LISTS_CHILDREN = os.access("/proc/thread-self/children", os.R_OK)
_FORKED_WITHOUT_EXEC = 0x40
_GONE = (OSError, IndexError, ValueError)
_STALE_S = 0.1
_ABOUT_TO_EXEC_S = 0.008


def read_proc(path: str) -> bytes:
    """Several times faster than opening a file object, which matters at hundreds of reads a second."""
    descriptor = os.open(f"/proc/{path}", os.O_RDONLY)
    try:
        return b"".join(iter(lambda: os.read(descriptor, 2**16), b""))
    finally:
        os.close(descriptor)


@dataclass
class TreeReading:
    cpu_s: float = 0
    memory_mb: float = 0
    peak_mb: float = 0
    """The most since the reading before."""
    running: bool = False
    pids: list[int] = field(default_factory=list)
    """The server's own processes."""


class ProcessTree:
    """The descendants of `root`. The first `wrappers` generations count only for the orphans they collect."""

    def __init__(self, root: int, wrappers: int = 0) -> None:
        self._root, self._wrappers = root, wrappers
        self._members: list[tuple[int, int]] = []
        self._listed = (b"", 0.0)
        self._own_cpu_s: dict[int, float] = {}
        self._high_water_mb: dict[int, float] = {}
        self._private_mb: dict[int, tuple[float, float]] = {}
        self._cpu_s = 0.0

    def read(self) -> TreeReading:
        reading = TreeReading()
        sizes = {}
        # Parents come first, so a child that is collected meanwhile is missed once, and never counted twice.
        for pid, depth in self._list():
            with suppress(*_GONE):
                stat = read_proc(f"{pid}/stat").rpartition(b")")[2].split()
                if collected := int(stat[13]) + int(stat[14]):
                    # Its exited children: two counters, each rounded down by half a tick on average.
                    reading.cpu_s += (collected + 1) * TICK_S
                if depth < self._wrappers:
                    continue
                self._own_cpu_s[pid] = time.clock_gettime(~pid << 3 | 2)  # clock_getcpuclockid(pid)
                reading.cpu_s += self._own_cpu_s[pid]
                sizes[pid] = stat[20:22]
                if int(stat[6]) & _FORKED_WITHOUT_EXEC and depth > self._wrappers:
                    # Until it execs, the child of a vfork has its parent's very pages, and so the same sizes.
                    now = peak = 0 if sizes.get(int(stat[1])) == sizes[pid] else self._fork_size(pid)
                else:
                    now, peak = self._size(pid)
                reading.memory_mb += now
                reading.peak_mb += peak
                reading.running |= stat[0] in b"RD"
                reading.pids.append(pid)
        # Collected children are counted in whole ticks, and not at all by a parent that ignores SIGCHLD.
        self._cpu_s = reading.cpu_s = max(self._cpu_s, reading.cpu_s, sum(self._own_cpu_s.values()))
        return reading

    def io_counters(self) -> dict[str, int] | None:
        """The tree's totals so far. The system adds a collected child's to its parent's."""
        totals: Counter[str] = Counter()
        for pid, _ in self._list():
            with suppress(*_GONE):
                lines = (line.split(": ") for line in read_proc(f"{pid}/io").decode().splitlines())
                totals.update({name: int(amount) for name, amount in lines})
        return dict(totals) or None

    def network_mb(self) -> float | None:
        """All traffic so far in the server's network namespace; on loopback, one direction."""
        with suppress(*_GONE):
            total, server = 0, self._list()[self._wrappers][0]
            for line in read_proc(f"{server}/net/dev").splitlines()[2:]:
                name, counters = line.split(b":")
                received, sent = map(int, counters.split()[0:9:8])
                total += received if name.strip() == b"lo" else received + sent
            return total / MB
        return None

    def _size(self, pid: int) -> tuple[float, float]:
        """Its resident size, and the kernel's high-water mark, which sees a spike between two readings."""
        status = read_proc(f"{pid}/status")
        now, mark = _number(status, b"VmRSS:") / 1024, _number(status, b"VmHWM:") / 1024
        peak = mark if mark > self._high_water_mb.get(pid, 0) else now
        self._high_water_mb[pid] = mark
        if mark > now:
            with suppress(OSError), open(f"/proc/{pid}/clear_refs", "wb", buffering=0) as file:  # noqa: PTH123
                file.write(b"5")
                self._high_water_mb[pid] = now
        return now, peak

    def _fork_size(self, pid: int) -> float:
        """A fork's resident size repeats its parent's, so only its private pages count."""
        now = time.monotonic()
        size, due = self._private_mb.setdefault(pid, (0, now + _ABOUT_TO_EXEC_S))
        if now >= due:
            began = time.thread_time()
            pages = read_proc(f"{pid}/smaps_rollup")
            size = (_number(pages, b"Private_Clean:") + _number(pages, b"Private_Dirty:")) / 1024
            self._private_mb[pid] = size, now + 20 * (time.thread_time() - began)  # Summing them is slow.
        return size

    def _list(self) -> list[tuple[int, int]]:
        """Each process with its depth. Walking is slow, and needless until the system hands out a new id."""
        newest, now = read_proc("loadavg").split()[-1], time.monotonic()
        if newest != self._listed[0] or now > self._listed[1]:
            # An id is handed out a moment before its process can be seen, so look once more after a change.
            self._listed = newest, now + (0 if newest != self._listed[0] else _STALE_S)
            members = [(self._root, 0)]
            for pid, depth in members:
                members += [(child, depth + 1) for child in _children(pid)]
            self._members = list(dict(members).items())
        return self._members


def _children(pid: int) -> list[int]:
    found: list[int] = []
    if not _LISTS_CHILDREN:
        import psutil

        with suppress(psutil.Error):
            found = [child.pid for child in psutil.Process(pid).children()]
        return found
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            with suppress(OSError):
                found += map(int, read_proc(f"{pid}/task/{thread}/children").split())
    return found


def _number(text: bytes, label: bytes) -> int:
    start = text.index(label) + len(label)
    return int(text[start : start + 32].split()[0])
