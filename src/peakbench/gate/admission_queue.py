"""Runs the admission policy in real time: calls wait here, and servers are measured, stopped and limited."""

import asyncio
import itertools
import logging
import time
from pathlib import Path
from typing import Any, cast

from peakbench.admission.policy import Policy
from peakbench.admission.state import MEMORY, SIZES, EndedCall, ReadyCall
from peakbench.core.errors import PeakBenchError
from peakbench.core.input_size import input_mb
from peakbench.gate import notices
from peakbench.gate.costs import Costs
from peakbench.gate.host import Host, QueuedCall
from peakbench.gate.recorder import Recorder
from peakbench.system.machine import own_machine
from peakbench.system.meter import CPU_WINDOW_S, TreeMeter
from peakbench.system.process import ServerProcess
from peakbench.traces import Outcome
from peakbench.workflow.capacity import Capacity

log = logging.getLogger(__name__)

MAX_QUEUE = 2000
MAX_WAIT_S = 600.0
NO_TOOL = ""
"""Stands for any other request that needs the server running, such as reading a resource."""
_BUSY_TICK_S, _IDLE_TICK_S = 0.05, 1.0
_MAX_CALLS_FOR_INSTANT_DECISIONS = 32
_QUOTA_USED_WITHIN_S = 1.0
"""A provider counts from when the request reaches it, which is some time after it leaves us."""


class Refused(PeakBenchError):
    """A call was never started. The message tells a model what it can do about that."""


class AdmissionQueue:
    """Holds calls until the policy starts them. A call goes `ask`, `enter`, `send`, `leave`, on one loop.

    With `enforce`, a server that outgrows the whole memory budget during a call is killed.
    """

    def __init__(
        self,
        capacity: Capacity,
        recorder: Recorder | None = None,
        watch: bool = False,
        max_queue: int = MAX_QUEUE,
        max_wait_s: float = MAX_WAIT_S,
        enforce: bool = False,
    ) -> None:
        self._max_queue, self._max_wait_s, self._machine_mb = max_queue, max_wait_s, own_machine().memory_mb
        self.enforced_mb = capacity.limits.get(MEMORY) if enforce and not watch else None
        """The limit for each server's cgroup."""
        self.idle_tick_s = _IDLE_TICK_S
        """How often it measures while no call is open."""
        self._policy, self._numbers = Policy(), itertools.count(1)
        self._hosts: dict[str, Host] = {}
        self._host_numbers = itertools.count()
        self.hosts = self._hosts.values()
        self._waiting: dict[str, QueuedCall] = {}
        self._running: dict[str, QueuedCall] = {}
        self._ended: list[EndedCall] = []
        self._quota_held: dict[tuple[str, str], tuple[float, float]] = {}
        """By call and resource: the units, and when they come back."""
        self._told_of_idle_size: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_loop: asyncio.AbstractEventLoop | None = None
        self._saved_at, self._is_closed = 0.0, False
        self.set_budget(capacity, recorder or Recorder(capacity), watch)

    def set_budget(self, capacity: Capacity, recorder: Recorder, watch: bool) -> None:
        """Changes the budget. What runs goes on, and is charged to it."""
        self.capacity, self.recorder, self._policy.watch = capacity, recorder, watch
        self._limits = capacity.to_data()

    def add(self, costs: Costs, restartable: bool = False, folder: Path | None = None) -> Host:
        """Registers a server that is not up yet. Its relative paths start at `folder`."""
        host = Host(f"host {next(self._host_numbers)}", costs, restartable, folder or Path())
        self._hosts[host.id], self._policy.servers[costs.server] = host, costs.model
        return host

    def remove(self, host: Host) -> None:
        """Forgets a host that has no call left, and stores what its calls taught."""
        del self._hosts[host.id]
        self._decide()
        host.costs.save()

    def arrived(
        self,
        host: Host,
        process: ServerProcess | TreeMeter | None,
        startup_s: float = 0,
        is_fresh: bool = True,
    ) -> None:
        """Notes that a host is up, with its process or its meter if it can be measured.

        If it `is_fresh`, its size and its time to start are learned as those of its server.
        """
        host.is_up, host.is_stopping = True, False
        if isinstance(process, ServerProcess):
            host.process, host.kill = process, process.kill
            process = TreeMeter(process.pid, process.wrappers, gpu="gpu_mb" in self.capacity.limits)
        if process:
            host.meter, host.measured_at, host.measured_cpu_s = process, process.read_at, process.cpu_s
        if is_fresh:
            host.costs.model.startup_s = round(startup_s, 3)
        if process and is_fresh:
            host.costs.model.resident = {name: round(amount, 1) for name, amount in process.size.items()}
            host.costs.unsaved.add(NO_TOOL)

    def gone(self, host: Host) -> None:
        host.is_up, host.is_stopping, host.process, host.meter, host.cpu = False, False, None, None, {}
        self._changed()

    def ask(
        self, host: Host, tool: str, client: str = "", arguments: Any = None, moved: QueuedCall | None = None
    ) -> QueuedCall:
        """Makes a call, whose `request` may be changed until `enter`. Clients take turns by name.

        A call that was `moved` from another host keeps its id, so that the trace shows it once.
        """
        call_id, costs = moved.request["id"] if moved else str(next(self._numbers)), host.costs
        request = ReadyCall(id=call_id, server=costs.server, process=host.id, tool=tool, client=client)
        if tool == NO_TOOL:
            request |= {"demand": {"cpu": 0, MEMORY: 0.001 if costs.model.resident else 0}}
        else:
            size = input_mb(arguments, host.folder)
            request |= {"input_mb": size, "demand": costs.demand(tool), "locks": costs.locks(tool)}
            self.recorder.queued(call_id, costs.server, tool, client, arguments)
        return QueuedCall(host, request, asyncio.get_running_loop().create_future())

    async def enter(self, call: QueuedCall) -> None:
        """Returns when the call may start. After Refused or a cancellation, it holds nothing."""
        call_id = call.request["id"]
        try:
            self._check_possible(call)
            call.host.measure(_BUSY_TICK_S)
            self._waiting[call_id] = call
            self._changed()
            if not call.admitted.done():
                self.recorder.note(call_id)
                await asyncio.wait([call.admitted], timeout=self._max_wait_s)
            if not call.admitted.done():
                raise Refused(notices.waited_too_long(self._max_wait_s, self.reason(call)))
            call.admitted.result()
        except BaseException as error:
            self.leave(call, "refused" if isinstance(error, Refused) else "cancelled", str(error))
            raise

    def reason(self, call: QueuedCall) -> str:
        """Names the resource, lock or event that holds a waiting call back."""
        return self._policy.reason(call.request["id"])

    def claim(self, call: QueuedCall) -> dict[str, float]:
        """Returns what a call is expected to take, once the policy has examined it."""
        account = self._policy.running.get(call.request["id"]) or self._policy.waiting.get(call.request["id"])
        return account.claim if account else {}

    def progress(self, call: QueuedCall) -> str:
        """Says what a call that has not been sent is waiting for."""
        if call in call.host.calls:
            return f"Starting the server {call.host.costs.server!r}"
        return f"Waiting for {self.reason(call)}"

    def send(self, call: QueuedCall) -> None:
        """Notes that the call's work begins now."""
        call.sent_at, call.process, call.meter = time.monotonic(), call.host.process, call.host.meter
        if call.meter and call.request["tool"] != NO_TOOL:
            call.span = call.meter.begin()
        self.recorder.note(call.request["id"], sent_s=self.recorder.now())
        self._open_quota_windows(call, call.sent_at + _QUOTA_USED_WITHIN_S)

    def leave(self, call: QueuedCall, outcome: Outcome, detail: str = "", result: Any = None) -> str:
        """Ends a call. Returns what the model should be told about its memory, which is usually nothing."""
        call_id, notice = call.request["id"], ""
        if self._waiting.pop(call_id, None):
            self.recorder.note(call_id, waited_for=self.reason(call))
        elif self._running.pop(call_id, None):
            call.host.calls.remove(call)
            call.host.costs.unsaved.add(call.request["tool"])
            self._open_quota_windows(call, -float("inf") if call.sent_at is None else time.monotonic())
            if outcome != "ok" and _was_killed(call):
                outcome, self._saved_at = "killed", 0
            # A call that stops to ask for input has not shown what its work costs.
            asks = isinstance(result, dict) and result.get("resultType") == "input_required"
            self._ended.append(ended := _end_measurement(call, "unfinished" if asks else outcome))
            if notice := self._notice(call, ended):
                log.warning("%s/%s: %s", call.host.costs.server, call.request["tool"], notice)
        self.recorder.ended(call_id, outcome, notice if outcome == "killed" else detail, result)
        if self._waiting or outcome != "ok" or self._is_closed:
            self._changed()
        else:  # Nobody gains from a decision now, so the answer need not wait for one.
            self._wake_in(_BUSY_TICK_S)
        return notice

    def close(self) -> None:
        """Refuses the calls that wait and all later ones, stops measuring, and stores what was learned."""
        self._refuse_beyond(0, notices.CLOSED)
        if not self._is_closed:
            self._is_closed, self._saved_at = True, 0
            self._decide()
            self.recorder.close()
        if self._timer:
            self._timer.cancel()

    def _check_possible(self, call: QueuedCall) -> None:
        """Refuses a call that the machine cannot hold by a stated figure. A learned one is no ground."""
        if self._is_closed:
            raise Refused(notices.CLOSED)
        model, request = call.host.costs.model, call.request
        needed = {**model.stated.get(request["tool"], {}), **request["demand"]}.get(MEMORY, 0)
        if needed >= 1 and not self._policy.watch:
            held = self._kept_by_others(call.host)
            if needed + model.resident.get(MEMORY, 0) + sum(held.values()) > self._machine_mb:
                raise Refused(notices.too_big_for_machine(needed, self._machine_mb, held))

    def _kept_by_others(self, own: Host) -> dict[str, float]:
        """The sizes of the idle servers that cannot be stopped."""
        idle = (one for one in self._hosts.values() if not (one.restartable or one.calls or one is own))
        return {one.costs.server: one.size[MEMORY] for one in idle if one.size.get(MEMORY)}

    def _notice(self, call: QueuedCall, ended: EndedCall) -> str:
        budget_mb, peak_mb = self.capacity.limits.get(MEMORY, self._machine_mb), ended.get("peak_mb", 0)
        crowd = self._policy.running[call.request["id"]].crowd
        if ended["outcome"] == "killed":
            is_ours = call.was_ended or (call.process and call.process.group)
            return notices.ended(peak_mb, budget_mb, crowd) if is_ours else notices.killed(peak_mb, budget_mb)
        if self._policy.watch or not call.span:
            return ""
        idle_mb = call.host.costs.model.resident.get(MEMORY, 0) + sum(
            self._kept_by_others(call.host).values()
        )
        if idle_mb < budget_mb:
            return notices.over_budget(peak_mb, budget_mb, crowd) if peak_mb > budget_mb else ""
        is_news = call.request["client"] not in self._told_of_idle_size
        self._told_of_idle_size.add(call.request["client"])
        return notices.budget_below_idle(idle_mb, budget_mb) if is_news else ""

    def _open_quota_windows(self, call: QueuedCall, at: float) -> None:
        for name, window_s in self.capacity.windows_s.items():
            if held := self._quota_held.get(key := (call.request["id"], name)):
                self._quota_held[key] = held[0], min(held[1], at + window_s)

    def _refuse_beyond(self, count: int, message: str) -> None:
        while len(self._waiting) > count:
            self._waiting.popitem()[1].admitted.set_exception(Refused(message))

    def _changed(self) -> None:
        """Asks the policy. With many calls open, it is asked once for all that changes at the same moment."""
        if self._is_closed:
            return
        if len(self._waiting) + len(self._running) > _MAX_CALLS_FOR_INSTANT_DECISIONS:
            self._wake_in(0)
        else:
            self._decide()

    def _decide(self) -> None:
        now, hosts = time.monotonic(), self._hosts.values()
        for host in hosts:
            host.measure(0.8 * _BUSY_TICK_S if host.calls else _IDLE_TICK_S / 2)
        self._quota_held = {key: held for key, held in self._quota_held.items() if held[1] > now}
        used = dict.fromkeys(self.capacity.windows_s, 0.0)
        for (_, name), (units, _) in self._quota_held.items():
            used[name] += units
        readings, ended, self._ended = {host: host.reading() for host in hosts}, self._ended, []
        decision = self._policy.decide(
            {
                "now_s": now,
                "capacity": self._limits,
                "used": used,
                "ready": [call.request for call in self._waiting.values()],
                "running": [readings[call.host] | {"id": call_id} for call_id, call in self._running.items()],
                "idle": [readings[host] for host in hosts if host.is_up and not host.calls],
                "ended": ended,
            }
        )
        for call_id in decision["start"]:
            self._start(self._waiting.pop(call_id))
        self._refuse_beyond(self._max_queue, notices.queue_full(self._max_queue))
        if now > self._saved_at + _IDLE_TICK_S:
            self._saved_at = now
            for host in hosts:
                host.costs.save()
        if not self._is_closed:
            for host_id in decision["stop"]:
                log.info("stopping the idle server %r, to make room", self._hosts[host_id].costs.server)
                self._hosts[host_id].is_stopping = True
                self._hosts[host_id].stop()
            tick_s = _BUSY_TICK_S if self._running else self.idle_tick_s
            self._wake_in(min(decision.get("wake_in_s", tick_s), tick_s))

    def _start(self, call: QueuedCall) -> None:
        account = self._policy.running[call_id := call.request["id"]]
        self._running[call_id] = call
        call.host.calls.add(call)
        for name in account.claim.keys() & self.capacity.windows_s.keys():
            self._quota_held[call_id, name] = account.claim[name], float("inf")
        self.recorder.started(call_id, account)
        call.admitted.set_result(None)

    def _wake_in(self, delay_s: float) -> None:
        loop = asyncio.get_running_loop()
        if self._timer and self._timer_loop is loop and self._timer.when() <= loop.time() + delay_s:
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_loop = loop.call_later(delay_s, self._tick), loop

    def _tick(self) -> None:
        self._timer = None
        self._decide()
        self.recorder.load([host.size | host.cpu for host in self._hosts.values() if host.meter])
        for host in self._hosts.values():
            if not (host.kill and host.meter and host.calls):
                continue
            kills = host.process.memory_kills if host.process else None
            is_over = host.size[MEMORY] > (self.enforced_mb or float("inf"))
            for call in host.calls:
                call.kills_before = kills if call.kills_before is None else call.kills_before
                call.was_ended |= is_over
            if is_over:
                host.kill()


def _was_killed(call: QueuedCall) -> bool:
    """Whether its server was killed for memory, or a child process of it, which the server outlives."""
    if not (call.process and call.span):
        return False
    has_new_kills = call.kills_before is not None and call.process.memory_kills > call.kills_before
    # Without a cgroup of its own, the count is of other servers too. The system kills only large processes.
    return (
        call.was_ended or call.process.killed_for_memory or (has_new_kills and call.span.growth[MEMORY] > 50)
    )


def _end_measurement(call: QueuedCall, outcome: str) -> EndedCall:
    ended: dict[str, object] = {"id": call.request["id"], "outcome": outcome}
    if call.sent_at is not None:
        ended["duration_s"] = duration_s = time.monotonic() - call.sent_at
        if call.meter and call.span:
            span = call.meter.end(call.span)
            ended["cpu"] = span.cpu_s / max(duration_s, CPU_WINDOW_S)
            ended |= {SIZES[name]: peak for name, peak in span.peak.items()}
    return cast(EndedCall, ended)
