"""The one simulator: server processes that start, share the cores, keep memory and get killed.

It is pure and event-driven, so the same calls always give the same times. Episodes run on it, and so does the
prediction of `execute`. Times are milliseconds.
"""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from peakbench.core.units import thousandths
from peakbench.workflow.model import Server, Step

STARTUP_CORES = 1.0
_NEGLIGIBLE = 1e-6


class CallCost(NamedTuple):
    """A call's true figures, with those of its server. A call with no server needs no start-up."""

    server: str | None
    tool: str
    duration_ms: float
    cpu: float
    memory_mb: float
    """The peak above the server's resident size."""
    retained_mb: float = 0
    startup_ms: float = 0
    resident_mb: float = 0
    warm_ms: float | None = None
    """The duration on a process that has served the tool before, where that differs."""


class End(NamedTuple):
    """How a call ended. `sent_ms` is None if its process was killed while starting."""

    call: str
    outcome: Literal["ok", "killed", "refused"]
    process: str = ""
    sent_ms: float | None = None
    cpu_ms: float = 0
    peak_mb: float = 0
    """Of its whole process."""
    resident_mb: float | None = None
    """The size of its process when that had just started. None if it never had."""


class Span(NamedTuple):
    """A stretch of time in which the use of CPU is steady, and memory moves in a straight line."""

    start_ms: float
    end_ms: float
    start_mb: float
    end_mb: float
    cpu: float


@dataclass(eq=False, slots=True)
class Process:
    """A server's process, with the call that it serves, if any."""

    id: str
    cost: CallCost
    """Of its present or last call."""
    call: str = ""
    started_ms: float = 0
    sent_ms: float | None = None
    memory_mb: float = 0
    kept_mb: float = 0
    """Its size between calls."""
    served: set[str] = field(default_factory=set)
    # The present phase, which is a start-up or a call. Work is in milliseconds at full speed.
    cpu: float = 0
    work_ms: float = 0
    work_left_ms: float = 0
    rise_left_ms: float = 0
    target_mb: float = 0
    growth: float = 0
    """MB for each millisecond of work, while it rises."""


class SimulatedMachine:
    """Runs calls on server processes.

    Memory grows in a straight line over the first `rise` of each start-up and call, and then stays at its
    peak. With a `rise` of 0, the peak is held throughout.
    """

    def __init__(self, cores: float = math.inf, limit_mb: float = math.inf, rise: float = 0) -> None:
        self.cores, self.limit_mb, self._rise = cores, limit_mb, rise
        self.now_ms = 0.0
        self.busy: dict[str, Process] = {}
        """By call, in the order of their starts."""
        self.idle: dict[str, Process] = {}
        self.spans: list[Span] = []
        self._births: dict[Process, int] = {}
        self._has_changed = self._has_due_phase = True

    @property
    def slowdown(self) -> float:
        """How many times longer all running work takes than it would alone."""
        return max(sum([one.cpu for one in self.busy.values()]) / self.cores, 1)

    def start(self, call: str, cost: CallCost) -> None:
        """Gives a call to the smallest idle process of its server, or else to a new one."""
        own = [one for one in self.idle.values() if one.cost.server == cost.server]
        if own:
            process = self.idle.pop(min(own, key=lambda one: one.memory_mb).id)
        else:
            process = Process(f"p{len(self._births) + 1}", cost, kept_mb=cost.resident_mb)
            self._births[process] = len(self._births)
        process.call, process.cost, process.started_ms, process.sent_ms = call, cost, self.now_ms, None
        self.busy[call] = process
        self._begin(process, 0 if own else cost.startup_ms, STARTUP_CORES, process.kept_mb)

    def stop(self, process: str) -> None:
        del self.idle[process]
        self._has_changed = True

    def advance(self, until_ms: float = math.inf) -> tuple[list[str], list[End]]:
        """Runs until a call is sent or ends, or until the time given. Returns the calls sent and ended."""
        while True:
            if self._has_due_phase:
                sent, ends = self._finish_phases()
                if sent or ends:
                    return sent, ends
            if self.now_ms >= until_ms or (not self.busy and until_ms == math.inf):
                return [], []
            if self._work(until_ms) and (ends := self._kill_largest()):
                return [], ends

    def _begin(self, process: Process, work_ms: float, cpu: float, target_mb: float) -> None:
        process.work_ms = process.work_left_ms = float(work_ms)
        process.cpu, process.target_mb, process.rise_left_ms = cpu, target_mb, work_ms * self._rise
        if process.rise_left_ms:
            process.growth = (target_mb - process.memory_mb) / process.rise_left_ms
        else:
            process.memory_mb, process.growth = target_mb, 0.0
        self._has_changed = True
        self._has_due_phase |= work_ms < _NEGLIGIBLE

    def _finish_phases(self) -> tuple[list[str], list[End]]:
        sent, ends = [], []
        for process in [one for one in self.busy.values() if one.work_left_ms < _NEGLIGIBLE]:
            cost = process.cost
            if process.sent_ms is None:
                process.sent_ms = self.now_ms
                sent.append(process.call)
                warm_ms = cost.warm_ms if cost.tool in process.served else None
                work_ms = cost.duration_ms if warm_ms is None else warm_ms
                self._begin(process, work_ms, cost.cpu, max(process.kept_mb, peak_mb(cost)))
            if process.work_left_ms < _NEGLIGIBLE:
                ends.append(self._end(process, "ok"))
                process.kept_mb = max(process.kept_mb, cost.resident_mb + cost.retained_mb)
                process.memory_mb = process.kept_mb
                process.served.add(cost.tool)
                if cost.server is not None:
                    self.idle[process.id] = process
        self._has_due_phase = False
        return sent, ends

    def _work(self, until_ms: float) -> bool:
        """Moves the clock to the next change. Returns whether that is memory passing the limit."""
        busy, work_ms = self.busy.values(), math.inf
        start_mb = wanted = growth = 0.0
        for process in busy:  # One pass, since most of a simulation's time is spent here.
            start_mb += process.memory_mb
            wanted += process.cpu
            growth += process.growth
            if (left_ms := process.rise_left_ms or process.work_left_ms) < work_ms:
                work_ms = left_ms
        for process in self.idle.values():
            start_mb += process.memory_mb
        slowdown = max(wanted / self.cores, 1)
        end_ms = self.now_ms + work_ms * slowdown
        if end_ms > until_ms - _NEGLIGIBLE:
            work_ms, end_ms = min((until_ms - self.now_ms) / slowdown, work_ms), until_ms
        if is_over := start_mb + growth * work_ms > self.limit_mb + _NEGLIGIBLE:
            work_ms = max(self.limit_mb - start_mb, 0) / growth if growth else 0
            end_ms = self.now_ms + work_ms * slowdown
        if work_ms:
            self._record(Span(self.now_ms, end_ms, start_mb, start_mb + growth * work_ms, wanted / slowdown))
        self.now_ms = end_ms
        done_ms = work_ms + _NEGLIGIBLE
        for process in busy:
            process.work_left_ms -= work_ms
            if process.rise_left_ms > done_ms:
                process.rise_left_ms -= work_ms
                process.memory_mb += process.growth * work_ms
                continue
            if process.rise_left_ms:
                process.rise_left_ms, process.growth, process.memory_mb = 0.0, 0.0, process.target_mb
                self._has_changed = True
            if process.work_left_ms < _NEGLIGIBLE:
                self._has_due_phase = True
        return is_over

    def _record(self, span: Span) -> None:
        if self._has_changed:
            self.spans.append(span)
        else:
            last = self.spans[-1]
            self.spans[-1] = Span(last.start_ms, span.end_ms, last.start_mb, span.end_mb, span.cpu)
        self._has_changed = False

    def _kill_largest(self) -> list[End]:
        """Kills the largest process, and of equals the youngest. An idle one fails no call."""
        alive = (*self.busy.values(), *self.idle.values())
        largest_mb = max([one.memory_mb for one in alive]) - _NEGLIGIBLE
        victim = max([one for one in alive if one.memory_mb >= largest_mb], key=self._births.__getitem__)
        if victim.id in self.idle:
            self.stop(victim.id)
            return []
        return [self._end(victim, "killed")]

    def _end(self, process: Process, outcome: Literal["ok", "killed"]) -> End:
        del self.busy[process.call]
        self._has_changed = True
        cpu_ms = 0 if process.sent_ms is None else process.cpu * (process.work_ms - process.work_left_ms)
        resident_mb = None if process.sent_ms is None else process.cost.resident_mb
        return End(process.call, outcome, process.id, process.sent_ms, cpu_ms, process.memory_mb, resident_mb)


def peak_mb(cost: CallCost) -> float:
    """The size that a fresh process reaches during the call."""
    return cost.resident_mb + max(cost.memory_mb, cost.retained_mb)


def cost_of(step: Step, server: Server) -> CallCost:
    """A step's figures. One that was not measured adds no load."""
    return CallCost(
        step.server,
        step.tool or "",
        thousandths(step.duration_s or 0),
        step.demand.get("cpu", 0) + server.resident.get("cpu", 0),
        step.demand.get("memory_mb", 0),
        step.retained_mb or 0,
        thousandths(server.startup_s or 0),
        server.resident.get("memory_mb", 0),
    )
