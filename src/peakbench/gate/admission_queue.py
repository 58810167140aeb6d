"""Admission in real time: calls wait here, servers are measured, and each call teaches its cost."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from peakbench.admission.costs import NO_TOOL, Costs
from peakbench.admission.policy import Admission, Demand, PendingCall
from peakbench.admission.server_usage import MEMORY, ServerUsage
from peakbench.core.errors import PeakBenchError
from peakbench.core.units import thousandths
from peakbench.gate.recorder import Recorder
from peakbench.scheduling.ledger import Ledger
from peakbench.system.gauge import Gauge, Observation
from peakbench.system.machine import own_machine
from peakbench.traces import Outcome
from peakbench.workflow.capacity import Capacity

MAX_QUEUE = 2000
MAX_WAIT_S = 600.0
_BUSY_TICK_S, _IDLE_TICK_S = 0.05, 1.0
_QUOTA_USED_WITHIN_S = 1.0


class Refused(PeakBenchError):
    """A call was never started. The message tells a model what it can do about that."""


@dataclass(eq=False)
class Host:
    """A server, or the process whose own tools are admitted."""

    account: ServerUsage
    costs: Costs
    stop: Callable[[], object] = lambda: None
    """Begins to stop it. Its owner then reports `gone`."""
    gauge: Gauge | None = None


@dataclass(eq=False)
class QueuedCall:
    host: Host
    tool: str
    ticket: PendingCall
    sent_at: float | None = None
    began_alone: bool = False
    gauge: Gauge | None = None
    seen: Observation | None = None


class AdmissionQueue:
    """A call goes `enter`, `send`, `leave`. Use it from one event loop at a time."""

    def __init__(
        self,
        capacity: Capacity,
        recorder: Recorder | None = None,
        watch: bool = False,
        max_queue: int = MAX_QUEUE,
        max_wait_s: float = MAX_WAIT_S,
    ) -> None:
        self._max_queue, self._max_wait_s = max_queue, max_wait_s
        self._hosts: dict[ServerUsage, Host] = {}
        self._verdicts: dict[PendingCall, asyncio.Future[bool]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._timer_loop: asyncio.AbstractEventLoop | None = None
        self.set_budget(capacity, recorder or Recorder(capacity), watch)

    def set_budget(self, capacity: Capacity, recorder: Recorder, watch: bool) -> None:
        """Only while no call is open. Servers that are up stay so, and are charged to the new budget."""
        self.capacity, self.recorder = capacity, recorder
        limits = {name: thousandths(limit) for name, limit in capacity.limits.items()}
        windows = {name: thousandths(window_s) for name, window_s in capacity.windows_s.items()}
        self.admission = Admission(Ledger(limits, windows), thousandths(own_machine().memory_mb), watch)
        for account in self._hosts:
            self.admission.accounts.append(account)
            self.admission.measured(account, account.size)

    def add(self, costs: Costs, restartable: bool = False) -> Host:
        host = Host(ServerUsage(costs.server, costs.resident(), restartable), costs)
        self._hosts[host.account] = host
        self.admission.accounts.append(host.account)
        return host

    def arrived(self, host: Host, gauge: Gauge | None, startup_s: float = 0) -> None:
        """The host has started. Without a gauge it is taken to stay at its resident size."""
        host.gauge, host.account.startup_ms = gauge, thousandths(startup_s)
        if gauge:
            host.costs.learn_resident(gauge.size)
            host.account.resident = host.costs.resident()
        self.admission.measured(host.account, host.account.resident)
        self._charge(host)

    def gone(self, host: Host) -> None:
        host.gauge = None
        self.admission.measured(host.account, None)
        self._advance()

    def ask(
        self, host: Host, tool: str, estimate: Callable[[], Demand] | None = None, kind: Hashable = None
    ) -> QueuedCall:
        """Calls to one tool that have estimates of their own must differ in `kind` where those differ."""
        estimate = estimate or (lambda: host.costs.demand(tool))
        return QueuedCall(host, tool, PendingCall(host.account, (host, tool, kind), estimate))

    async def enter(self, turn: QueuedCall, client: str = "", arguments: Any = None) -> None:
        """Returns when the call may start. After Refused or a cancellation, it holds nothing."""
        ticket, gauge = turn.ticket, turn.host.gauge
        if gauge and time.monotonic() - gauge.read_at > _BUSY_TICK_S:
            gauge.read()
            self._charge(turn.host)
        verdict = self._verdicts[ticket] = asyncio.get_running_loop().create_future()
        self.admission.ask(ticket, _now())
        if turn.tool != NO_TOOL:
            self.recorder.queued(ticket, turn.tool, client, arguments)
        self._advance()
        try:
            if not (verdict.result() if verdict.done() else await self._wait(ticket, verdict)):
                raise Refused(self._no_room(ticket))
        except BaseException as error:
            if self._verdicts.pop(ticket, None) is not None:
                self.admission.withdraw(ticket)
            self.leave(turn, "refused" if isinstance(error, Refused) else "cancelled", str(error))
            raise

    def send(self, turn: QueuedCall) -> None:
        """The call's work begins now."""
        turn.sent_at, turn.gauge = time.monotonic(), turn.host.gauge
        turn.began_alone = len(self.admission.running) == 1
        if turn.gauge and turn.tool != NO_TOOL:
            turn.seen = turn.gauge.begin(turn.tool)
        self.recorder.note(turn.ticket, sent_s=self.recorder.now())
        if turn.ticket.demand.load.keys() & self.capacity.windows_s.keys():
            # The provider counts from when the request reaches it, which is some time after it leaves us.
            asyncio.get_running_loop().call_later(_QUOTA_USED_WITHIN_S, self._draw, turn.ticket)

    def leave(self, turn: QueuedCall, outcome: Outcome, detail: str = "", result: Any = None) -> None:
        if turn.sent_at is not None:
            self._learn(turn, time.monotonic() - turn.sent_at, outcome)
            self._charge(turn.host)
            self.admission.draw(turn.ticket, _now())
        self.recorder.ended(turn.ticket, outcome, detail, result)
        if turn.ticket in self.admission.running:
            self.admission.finish(turn.ticket)
        self._advance()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        for host in self._hosts.values():
            host.costs.save()
        self.recorder.close()

    async def _wait(self, ticket: PendingCall, verdict: asyncio.Future[bool]) -> bool:
        if self.admission.waiting > self._max_queue:
            full = f"{self._max_queue} calls are waiting already"
            raise Refused(f"Not started: {full}. Let some finish, then try again with fewer at once.")
        self.recorder.note(ticket)
        try:
            async with asyncio.timeout(self._max_wait_s):
                return await verdict
        except TimeoutError:
            waited = f"it waited {self._max_wait_s:g} s for {self.admission.reason(ticket)}"
            raise Refused(f"Not started: {waited}. Try again later, with fewer calls at once.") from None

    def _no_room(self, ticket: PendingCall) -> str:
        needed, has = ticket.demand.load[MEMORY] // 1000, (self.admission.hard_memory or 0) // 1000
        keepers = ", ".join(
            f"{account.name!r} ({account.held()[MEMORY] // 1000} MB)"
            for account in self._hosts
            if account.idle and not account.restartable and account is not ticket.account
        )
        advice = f", or release what these servers hold: {keepers}" if keepers else ""
        cause = f"this tool has needed {needed} MB of memory, and the machine's {has} MB cannot spare that"
        return f"Not started: {cause}. Waiting will not help. Use another tool{advice}."

    def _learn(self, turn: QueuedCall, duration_s: float, outcome: Outcome) -> None:
        costs, seen = turn.host.costs, turn.seen
        figures = turn.gauge.end(seen, duration_s) if turn.gauge and seen else {}
        if outcome == "ok" and seen and seen.mixed:
            costs.suppose(turn.tool, figures | {"duration_s": duration_s})
        elif outcome == "ok" and turn.tool != NO_TOOL:
            alone = turn.began_alone and len(self.admission.running) == 1
            costs.learn(turn.tool, figures | {"duration_s": duration_s}, alone)
        elif (
            seen
            and not seen.mixed
            and costs.knows(turn.tool)
            and figures[MEMORY] > costs.memory_mb(turn.tool)
        ):
            # A call that broke off may show that a tool is heavier, but never that it is light.
            costs.learn(turn.tool, {MEMORY: figures[MEMORY]}, alone=False)

    def _draw(self, ticket: PendingCall) -> None:
        self.admission.draw(ticket, _now())

    def _charge(self, host: Host) -> None:
        if host.gauge and not host.account.stopping:
            size = {name: thousandths(amount) for name, amount in host.gauge.size.items()}
            self.admission.measured(host.account, {**host.account.resident, **size})

    def _advance(self) -> None:
        decisions = self.admission.advance(_now())
        for ticket in decisions.start:
            self.recorder.started(ticket)
        for tickets, admitted in ((decisions.start, True), (decisions.refuse, False)):
            for ticket in tickets:
                if not (verdict := self._verdicts.pop(ticket)).cancelled():
                    verdict.set_result(admitted)
        for account in decisions.stop:
            self._hosts[account].stop()
        self._plan_tick()

    def _plan_tick(self) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time() + (_BUSY_TICK_S if self.admission.running or self._verdicts else _IDLE_TICK_S)
        if self._timer and self._timer_loop is loop and self._timer.when() <= due:
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_loop = loop.call_at(due, self._tick), loop

    def _tick(self) -> None:
        self._timer, now = None, time.monotonic()
        for host in self._hosts.values():
            if host.gauge and (host.account.calls or now - host.gauge.read_at > _IDLE_TICK_S / 2):
                host.gauge.read()
                self._charge(host)
            if host.costs.unsaved and not host.account.calls:
                host.costs.save()
        self.recorder.load(host.gauge for host in self._hosts.values() if host.gauge)
        self._advance()


def _now() -> int:
    return thousandths(time.monotonic())
