"""The daemon's admission queue: one budget, the costs that it has learned, and the calls that are open."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from peakbench.admission.state import MEMORY
from peakbench.core.errors import PeakBenchError
from peakbench.daemon.budget import Budget, read_budget
from peakbench.daemon.link import state_folder
from peakbench.gate.admission_queue import AdmissionQueue
from peakbench.gate.costs import Costs
from peakbench.gate.host import Host, QueuedCall
from peakbench.mcp.raw_client import first_of
from peakbench.system.meter import TreeMeter
from peakbench.workflow.wording import resource_name

log = logging.getLogger(__name__)
Send = Callable[..., None]
_TRACE_MB, _TRACES_KEPT = 4, 5
_IDLE_TICK_S, _BUDGET_AGE_S = 30.0, 0.25


@dataclass(eq=False)
class OpenCall:
    """A tool call or a command, with the process that asked for it."""

    queued: QueuedCall
    pid: int
    reads: int | None = None
    writes: int | None = None
    """The pipes on a command's input and output."""
    since: float = field(default_factory=time.monotonic)
    """When it arrived, and later when it started."""
    is_running: bool = False

    def is_piped_to(self, other: "OpenCall") -> bool:
        return (self.reads or 0) == other.writes or (self.writes or 0) == other.reads


class MachineQueue:
    """Admits the calls of all wrappers and commands. One made within a command is charged apart from it."""

    def __init__(self) -> None:
        self.folder, self.budget = Path(state_folder()), Budget()
        self.queue = AdmissionQueue(self.budget.in_force(), max_queue=10**6, max_wait_s=10**9)
        self.queue.idle_tick_s = _IDLE_TICK_S
        self.calls: list[OpenCall] = []
        self.servers: dict[Host, int] = {}
        """Each wrapped server, with its wrapper's process id."""
        self.commands: dict[int, str] = {}
        """By process id, the id of each running command's call."""
        self._roots: set[int] = set()
        self._costs: dict[str, Costs] = {}
        self._budget_at = 0.0
        self.read_budget()

    def read_budget(self) -> None:
        """Take up the stored budget, and begin a trace under it."""
        try:
            self.budget = read_budget()
        except PeakBenchError as error:
            log.warning("%s; the budget stays as it was", error)
        self.refresh_budget(at_once=True)
        whole = self.budget.capacity.over(self.queue.capacity)
        self.queue.enforced_mb = whole.limits[MEMORY] if self.budget.enforce else None
        with suppress(OSError):  # A full disk must not stop admission.
            self.queue.recorder.begin_trace(whole, self.folder / "traces", _TRACE_MB, _TRACES_KEPT)

    def refresh_budget(self, at_once: bool = False) -> None:
        """Allow for the memory that other programs have taken or given back."""
        if at_once or time.monotonic() > self._budget_at + _BUDGET_AGE_S:
            self._budget_at = time.monotonic()
            for host in self.queue.hosts:  # An old size would count twice, as ours and as free.
                host.measure(0.001 if host.calls else 1)
            ours_mb = sum(host.size.get(MEMORY, 0) for host in self.queue.hosts)
            self.queue.set_budget(self.budget.in_force(ours_mb), self.queue.recorder, watch=False)

    def costs(self, name: str, key: str) -> Costs:
        """Return the costs of a server or a project, whose label is its name unless another has that."""
        if key not in self._costs:
            is_taken = any(other.server == name for other in self._costs.values())
            label, path = f"{name} ({key[:4]})" if is_taken else name, self.folder / f"costs-{key}.json"
            self._costs[key] = Costs(label, self.queue.capacity, path=path)
        return self._costs[key]

    def meter(self, pid: int, wrappers: int) -> TreeMeter:
        """Begin to measure a process tree, which the trees around it then leave out."""
        self._roots.add(pid)
        meter = TreeMeter(pid, wrappers, gpu="gpu_mb" in self.queue.capacity.limits)
        meter.tree.excluded = self._roots
        return meter

    def remove(self, host: Host, pid: int) -> None:
        self._roots.discard(pid)
        self.servers.pop(host, None)
        self.queue.remove(host)

    def parent_of(self, pid: int) -> str | None:
        """Return the id of the admitted command within which a process runs."""
        try:
            while self.commands and pid > 1:
                if (pid := psutil.Process(pid).ppid()) in self.commands:
                    return self.commands[pid]
        except psutil.Error:
            pass
        return None

    async def wait_for_turn(self, call: OpenCall, send: Send, given_up: asyncio.Future[Any]) -> bool:
        """Return whether the call was admitted before it was given up. Tell its owner what it waits for."""
        if parent := self.parent_of(call.pid):
            call.queued.request["parent"] = parent
        self._prepare(call)
        entered = asyncio.create_task(self.queue.enter(call.queued))
        while not await first_of([entered] if call.queued.request["urgent"] else [entered, given_up], 1):
            self._prepare(call)
            send("waiting", reason=self._reason(call), waited_s=time.monotonic() - call.since)
        if entered.cancel():
            await asyncio.wait([entered])
            return False
        entered.result()
        call.is_running, call.since = True, time.monotonic()
        return True

    def status(self) -> dict[str, Any]:
        """Return what `top` shows."""
        self.refresh_budget(at_once=True)
        readings = [host.size | host.cpu for host in self.queue.hosts if host.meter]
        return {
            "capacity": self.queue.capacity.to_data(),
            "enforce": self.budget.enforce,
            "used": {name: round(sum(one.get(name, 0) for one in readings), 2) for name in ("cpu", MEMORY)},
            "servers": [
                {"name": host.costs.server, "pid": pid, "started": host.is_up, MEMORY: _size(host)}
                for host, pid in self.servers.items()
            ],
            "running": [
                self._row(one) | {MEMORY: _size(one.queued.host)} for one in self.calls if one.is_running
            ],
            "waiting": [
                self._row(one) | {"reason": self._reason(one)} for one in self.calls if not one.is_running
            ],
        }

    def _prepare(self, call: OpenCall) -> None:
        """Refresh the budget. Let a command go once its pipeline has begun, as no end can finish alone."""
        self.refresh_budget()
        if (call.reads or call.writes) and any(
            one.is_running and one.is_piped_to(call) for one in self.calls
        ):
            call.queued.request["urgent"] = True

    def _row(self, call: OpenCall) -> dict[str, Any]:
        request, expected_mb = call.queued.request, self.queue.claim(call.queued).get(MEMORY)
        return {
            **{key: request.get(key) for key in ("server", "tool", "client")},
            "pid": call.pid,
            "seconds": round(time.monotonic() - call.since, 1),
            "expected_mb": expected_mb and round(expected_mb),
        }

    def _reason(self, call: OpenCall) -> str:
        reason = self.queue.reason(call.queued)
        return resource_name(reason) if reason in self.queue.capacity.limits else reason


def _size(host: Host) -> float | None:
    return round(host.size[MEMORY], 1) if host.meter else None


def client_of(pid: int) -> str:
    """Name the program that started a process, such as an agent. Clients take turns."""
    try:
        parent = psutil.Process(psutil.Process(pid).ppid())
        return f"{parent.name()} {parent.pid}"
    except psutil.Error:
        return str(pid)
