"""Reads a process tree's CPU, memory and I/O counters without privileges. `meter.py` builds on it."""

import os
import time
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # The reference harness imports this module, and pydantic would double its start.
    from peakbench.workflow.measurement import MemoryMethod

MB = 2**20
HAS_PROC = os.access("/proc/self/status", os.R_OK)
TICK_S = 0.01  # The unit of CPU times in /proc, which Linux fixes whatever its own timer does.
MEMORY_METHOD: "MemoryMethod" = "unreclaimable" if HAS_PROC else "resident"
MAX_SAMPLING_CORES = 0.05
_LISTS_CHILDREN = os.access("/proc/thread-self/children", os.R_OK)
_FORKED_WITHOUT_EXEC = 0x40  # PF_FORKNOEXEC
_PROCESS_GONE = (OSError, IndexError, ValueError)
_MAX_LISTING_AGE_S = 0.1


def read_proc(path: str) -> bytes:
    """Reads a file under /proc. Uses os.read, which is several times faster than a file object."""
    descriptor = os.open(f"/proc/{path}", os.O_RDONLY)
    try:
        return b"".join(iter(lambda: os.read(descriptor, 2**16), b""))
    finally:
        os.close(descriptor)


@dataclass
class TreeReading:
    """A tree's use at one moment."""

    cpu_s: float = 0
    memory_mb: float = 0
    peak_mb: float = 0
    """The most memory since the reading before."""
    running: bool = False
    pids: list[int] = field(default_factory=list)
    """The processes, without the wrappers."""


class _Memory(NamedTuple):
    """One process's resident memory by kind, in MB."""

    anonymous: float = 0
    shared: float = 0
    files: float = 0
    spike: float = 0
    """How far it rose above its present size since the reading before."""
    high_water: float = 0


class ProcessTree:
    """The process `root` and its descendants.

    The first `wrappers` generations are ours, and count only for the CPU time of orphans that they collect.
    """

    def __init__(self, root: int, wrappers: int = 0, method: "MemoryMethod" = MEMORY_METHOD) -> None:
        self._root, self._wrappers, self._method = root, wrappers, method
        self.excluded: Container[int] = ()
        """Descendants that are measured apart, and so left out with their own descendants."""
        self._members: dict[int, int] = {}
        self._newest_pid, self._list_again_at = b"", 0.0
        self._own_cpu_s: dict[int, float] = {}
        self._cpu_s = 0.0
        self._memory: dict[int, _Memory] = {}
        self._repeated_mb: dict[int, float] = {}
        """For forks and their parents: the anonymous memory that is counted with another process."""
        self._shared_mb = self._distinct_shared_mb = self._scan_again_at = 0.0

    def read(self, quick: bool = False) -> TreeReading:
        """Takes a reading. A `quick` one never scans page tables, which can take several milliseconds."""
        if not HAS_PROC:
            return read_with_psutil(self._root, self._wrappers, self.excluded)
        reading = TreeReading()
        memory, sizes, forks = {}, {}, {}
        # Parents come first, so a child that is collected meanwhile is missed once, and never counted twice.
        for pid, depth in self._list().items():
            with suppress(*_PROCESS_GONE):
                stat = read_proc(f"{pid}/stat").rpartition(b")")[2].split()
                if collected := int(stat[13]) + int(stat[14]):
                    # Its exited children: two counters, each rounded down by half a tick on average.
                    reading.cpu_s += (collected + 1) * TICK_S
                if depth < self._wrappers:
                    continue
                self._own_cpu_s[pid] = time.clock_gettime(~pid << 3 | 2)  # clock_getcpuclockid(pid)
                reading.cpu_s += self._own_cpu_s[pid]
                sizes[pid], parent = stat[20:22], int(stat[1])
                is_fork = int(stat[6]) & _FORKED_WITHOUT_EXEC and pid != self._root
                # Until it execs, the child of a vfork has its parent's very pages, and so the same sizes.
                if not (is_fork and sizes.get(parent) == sizes[pid]):
                    memory[pid] = self._read_memory(pid)
                    if is_fork:
                        forks[pid] = parent
                reading.running |= stat[0] in b"RD"
                reading.pids.append(pid)
        reading.memory_mb, reading.peak_mb = self._total_memory(memory, forks, quick)
        # Collected children are counted in whole ticks, and not at all by a parent that ignores SIGCHLD.
        self._cpu_s = reading.cpu_s = max(self._cpu_s, reading.cpu_s, sum(self._own_cpu_s.values()))
        return reading

    def io_counters(self) -> dict[str, int]:
        """The tree's totals so far. The system adds a collected child's to its parent's."""
        totals: Counter[str] = Counter()
        for pid in self._list():
            with suppress(*_PROCESS_GONE):
                lines = (line.split(": ") for line in read_proc(f"{pid}/io").decode().splitlines())
                totals.update({name: int(amount) for name, amount in lines})
        return totals

    def network_mb(self) -> float | None:
        """All traffic so far in the server's network namespace; on loopback, one direction."""
        with suppress(*_PROCESS_GONE):
            total, server = 0, list(self._list())[self._wrappers]
            for line in read_proc(f"{server}/net/dev").splitlines()[2:]:
                name, counters = line.split(b":")
                received, sent = map(int, counters.split()[0:9:8])
                total += received if name.strip() == b"lo" else received + sent
            return total / MB
        return None

    def _read_memory(self, pid: int) -> _Memory:
        """Reads its sizes, and resets the kernel's high-water mark, which shows a spike between readings."""
        status, before = read_proc(f"{pid}/status"), self._memory.get(pid, _Memory())
        anonymous, shared, files, mark = _sizes_mb(status, b"RssAnon:", b"RssShmem:", b"RssFile:", b"VmHWM:")
        resident = anonymous + shared + files
        # The mark covers all kinds of page. Mappings that were there last time explain part of it.
        unmapped = max(before.shared + before.files - shared - files, 0)
        spike = max(mark - resident - unmapped, 0) if mark > before.high_water else 0
        if mark > resident:
            with suppress(OSError), open(f"/proc/{pid}/clear_refs", "wb", buffering=0) as file:  # noqa: PTH123
                file.write(b"5")
                mark = resident
        return _Memory(anonymous, shared, files, spike, mark)

    def _total_memory(
        self, memory: dict[int, _Memory], forks: dict[int, int], quick: bool
    ) -> tuple[float, float]:
        """The tree's size and its peak, with each page counted once. `forks` gives each fork's parent."""
        related = memory.keys() & {*forks, *forks.values()}
        # Until it is scanned, a new fork is taken to share all that it can have inherited.
        inherited = {
            pid: min(memory[pid].anonymous, memory.get(parent, memory[pid]).anonymous)
            for pid, parent in forks.items()
        }
        self._repeated_mb = {pid: self._repeated_mb.get(pid, inherited.get(pid, 0)) for pid in related}
        sharing = {pid for pid in memory if memory[pid].shared >= 1}
        # A process that is new since the last reading is probably about to exec, and is not worth a scan.
        if not quick and len(scanned := (related | sharing) & self._memory.keys()) > 1:
            self._scan_shared_pages(scanned)
        self._memory = memory

        each = memory.values()
        anonymous = sum(max(own.anonymous - self._repeated_mb.get(pid, 0), 0) for pid, own in memory.items())
        shared = min(self._distinct_shared_mb, sum(own.shared for own in each))
        # A scan goes out of date, but a tree is never smaller than its largest process.
        anonymous = max([anonymous, *(own.anonymous for own in each)])
        shared_before, self._shared_mb = self._shared_mb, max([shared, *(own.shared for own in each)])
        size = anonymous + self._shared_mb
        if self._method == "resident":
            size += sum(own.files for pid, own in memory.items() if pid not in forks)
        return size, size + sum(own.spike for own in each) + max(shared_before - self._shared_mb, 0)

    def _scan_shared_pages(self, pids: set[int]) -> None:
        """Reads proportional set sizes (PSS), as often as `MAX_SAMPLING_CORES` allows."""
        if time.monotonic() < self._scan_again_at:
            return
        began = time.thread_time()
        with suppress(*_PROCESS_GONE):
            labels = (b"Anonymous:", b"Pss_Anon:", b"Pss_Shmem:")
            scans = {pid: _sizes_mb(read_proc(f"{pid}/smaps_rollup"), *labels) for pid in pids}
            # A process that left meanwhile passed its share to the others, which would count it twice.
            if all(b"RssAnon:" in read_proc(f"{pid}/status") for pid in pids):
                self._repeated_mb |= {pid: whole - share for pid, (whole, share, _) in scans.items()}
                self._distinct_shared_mb = sum(shared for _, _, shared in scans.values())
        self._scan_again_at = time.monotonic() + (time.thread_time() - began) / MAX_SAMPLING_CORES

    def _list(self) -> dict[int, int]:
        """Each process with its depth. Walking is slow, and needless until the system hands out a new id."""
        newest, now = read_proc("loadavg").split()[-1], time.monotonic()
        if newest != self._newest_pid or now > self._list_again_at:
            # An id is handed out a moment before its process can be seen, so look once more after a change.
            self._list_again_at = now + (_MAX_LISTING_AGE_S if newest == self._newest_pid else 0)
            members = [(self._root, 0)]
            for pid, depth in members:
                members += [(child, depth + 1) for child in _children(pid) if child not in self.excluded]
            self._members, self._newest_pid = dict(members), newest
        return self._members


def read_with_psutil(root: int, wrappers: int = 0, excluded: Container[int] = ()) -> TreeReading:
    """Reads resident sizes where there is no /proc. Misses spikes, and the CPU of exited children."""
    import psutil

    reading, members = TreeReading(), []
    with suppress(psutil.Error):
        members = [psutil.Process(root), *psutil.Process(root).children(recursive=True)][wrappers:]
        for apart in [one for one in members if one.pid != root and one.pid in excluded]:
            members = list(set(members) - {apart, *apart.children(recursive=True)})
    for member in members:
        with suppress(psutil.Error):
            reading.memory_mb += member.memory_info().rss / MB
            reading.cpu_s += sum(member.cpu_times()[:2])
            reading.pids.append(member.pid)
    reading.peak_mb = reading.memory_mb
    return reading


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


def _sizes_mb(text: bytes, *labels: bytes) -> list[float]:
    """The sizes after `labels` in a file of lines such as "VmHWM:  1024 kB"."""
    starts = (text.index(label) + len(label) for label in labels)
    return [int(text[start : start + 32].split()[0]) / 1024 for start in starts]
