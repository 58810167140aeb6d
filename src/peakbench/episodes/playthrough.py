"""The rules of an episode that hold both in simulation and for real.

It knows which calls are ready, keeps the quotas and locks, shows the scheduler its `state`, and carries out
the answer on a machine. It has no clock of its own. Times are milliseconds.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from peakbench.core.units import plain, rounded, tenths, thousandths
from peakbench.episodes.episode import Call, Episode
from peakbench.episodes.record import Attempt, Ending, Play, Stop
from peakbench.simulation import CallCost, End
from peakbench.workflow.graph import dependents

State = dict[str, Any]
Answer = Mapping[str, Any]
"""Has `start`, `stop`, `after` and `wake_in_s`, each optional. `fault` says why an answer was unreadable."""

RETRY_AFTER_MS = 1000
MAX_STORED_WARNINGS = 5
_MAX_CORRECTIONS = 3
"""How often in a row a scheduler is asked again at once, because its answer had a mistake."""
_SHORTEST_CPU_WINDOW_MS = 100


class Machine(Protocol):
    """Simulated or real server processes."""

    def start(self, call: str, cost: CallCost) -> None: ...

    def stop(self, process: str) -> None: ...

    def running(self) -> list[State]:
        """What a meter reads of each running call's process."""

    def idle_processes(self) -> list[State]:
        """What a meter reads of each idle process."""


class Playthrough:
    """One scheduler's way through one episode. While `must_ask`, call `observe` and then `obey`."""

    def __init__(self, episode: Episode, machine: Machine) -> None:
        self.episode, self._machine, self._calls = episode, machine, episode.calls
        self.now_ms, self.must_ask, self.turns = 0, False, 0
        self._order = {call: place for place, call in enumerate(self._calls)}
        self._dependents = dependents({call.id: call.needs for call in self._calls.values()})
        self._capacity = episode.limits.to_data()
        self._to_arrive = deque(self._calls.values())
        self._retries: deque[tuple[int, str]] = deque()
        self._wake_ms: float = math.inf
        self._shown: dict[str, State] = {}
        self._blocked: dict[str, State] = {}
        self._ready_since: dict[str, int] = {}
        self._ready: list[State] = []
        self._ready_places: list[int] = []
        """The place of each of `_ready` in the order of arrival, in which both lists are kept."""
        self._running: dict[str, tuple[int, int]] = {}
        """When each became ready, and when it was started."""
        self._done: set[str] = set()
        self._locks: set[str] = set()
        self._quota_holds: dict[str, deque[tuple[int, float]]] = {
            name: deque() for name in episode.limits.windows_s
        }
        self._plan: dict[str, list[str]] = {}
        self._ended: list[State] = []
        self._warnings: list[str] = []
        self._corrections = 0
        self._attempts: list[Attempt] = []
        self._stops: list[Stop] = []
        self._first_warnings: list[str] = []

    @property
    def finished(self) -> bool:
        return len(self._done) == len(self._calls)

    @property
    def next_ms(self) -> float:
        """When a workflow next arrives, a failed call is ready again, or the scheduler wants to be asked."""
        arrival = self._to_arrive[0].arrived_ms if self._to_arrive else math.inf
        return min(arrival, self._retries[0][0] if self._retries else math.inf, self._wake_ms)

    @property
    def stalled(self) -> bool:
        return not (self._running or self.must_ask or self.finished) and self.next_ms == math.inf

    def update(self, now_ms: int, ends: Iterable[End]) -> None:
        """Moves the clock, and takes the calls that have ended."""
        self.now_ms, has_success = now_ms, False
        for end in ends:
            self._end(end)
            has_success |= end.outcome == "ok"
        while self._to_arrive and self._to_arrive[0].arrived_ms <= now_ms:
            self._arrive(self._to_arrive.popleft())
        while self._retries and self._retries[0][0] <= now_ms:
            self._make_ready(self._retries.popleft()[1])
            self.must_ask = True
        if self._wake_ms <= now_ms:
            self._wake_ms, self.must_ask = math.inf, True
        has_started = bool(self._plan) and self._start_planned()
        self.must_ask |= has_success and not has_started

    def observe(self) -> State:
        """What the scheduler is shown. It holds no figure of a call that has not run."""
        state, running = self.observe_briefly(), self._machine.running()
        locked = [one for one in self._ready if self._is_locked(one["id"])] if self._locks else []
        used = {
            "memory_mb": tenths(sum([one["memory_mb"] for one in (*running, *state["idle"])])),
            "cpu": round(sum([one["cpu"] for one in running]), 2),
        }
        return {
            **state,
            "used": used | state["used"],
            "blocked": [*self._blocked.values(), *locked],
            "running": running,
            "planned": dict(self._plan),
        }

    def observe_briefly(self) -> State:
        """The state without the running and blocked calls, which take most of the time to list."""
        ready = [one for one in self._ready if not self._is_locked(one["id"])] if self._locks else self._ready
        used, renewals = {}, {}
        for name, holds in self._quota_holds.items():
            used[name] = plain(self._quota_used(name))
            if holds:
                renewals[name] = (holds[0][0] - self.now_ms) / 1000
        state: State = {
            "now_s": self.now_ms / 1000,
            "capacity": self._capacity.copy(),
            "failure_cost_s": self.episode.failure_cost_s,
            "used": used,
            "quota_renews_in_s": renewals,
            "ready": ready.copy(),
            "idle": self._machine.idle_processes(),
            "ended": self._ended,
            "warnings": self._warnings,
        }
        self._ended, self._warnings, self.must_ask = [], [], False
        self.turns += 1
        return state

    def obey(self, answer: Answer) -> None:
        """Stops, then starts. What cannot be done is skipped, and the scheduler is told why."""
        if fault := answer.get("fault"):
            self._warn(fault)
        if stops := answer.get("stop"):
            self._stop(stops)
        for call in answer.get("start", ()):
            if obstacle := self._obstacle(call):
                self._warn(f"start: {obstacle}")
            else:
                self._start(call)
        if (plan := answer.get("after")) is not None:
            self._read_plan(plan)
        wake_s = answer.get("wake_in_s")
        self._wake_ms = math.inf if wake_s is None else self.now_ms + max(thousandths(wake_s), 1)
        self._corrections = self._corrections + 1 if self._warnings else 0
        self.must_ask |= 0 < self._corrections <= _MAX_CORRECTIONS

    def record(self, memory: list[tuple[int, float]], error: str | None = None) -> Play:
        """What has happened so far, as the end of the play."""
        ending: Ending = "finished" if self.finished else "stalled" if self.stalled else "unfinished"
        return Play.model_construct(
            episode=self.episode.id,
            ending="error" if error else ending,
            error=error,
            end_ms=self.now_ms,
            attempts=self._attempts,
            stops=self._stops,
            memory=memory,
            turns=self.turns,
            warnings=self._first_warnings,
        )

    def _arrive(self, call: Call) -> None:
        self._shown[call.id] = self._blocked[call.id] = {
            "id": call.id,
            "workflow": call.workflow,
            "arrived_s": call.arrived_ms / 1000,
            "server": call.cost.server,
            "tool": call.cost.tool,
            "input_mb": call.input_mb,
            "needs": list(call.needs),
            "quota": dict(call.quota),
            "locks": list(call.locks),
            "failures": 0,
        }
        if not call.needs:
            self._make_ready(call.id)
        self.must_ask = True

    def _make_ready(self, call: str) -> None:
        index = bisect_left(self._ready_places, self._order[call])
        self._ready_places.insert(index, self._order[call])
        self._ready.insert(index, self._blocked.pop(call))
        self._ready_since[call] = self.now_ms

    def _is_locked(self, call: str) -> bool:
        return not self._locks.isdisjoint(self._calls[call].locks)

    def _obstacle(self, call: str) -> str:
        """Says why a call cannot start now. Empty if it can."""
        if call in self._ready_since:
            return f"{call} waits for a lock that another call holds" if self._is_locked(call) else ""
        if call in self._blocked:
            return f"{call} is not ready"
        if call in self._running or call in self._done:
            return f"{call} has already started"
        return f"there is no call {call[:80]!r}"

    def _start(self, call_id: str) -> None:
        call, limits = self._calls[call_id], self.episode.limits
        self._running[call_id] = self._ready_since.pop(call_id), self.now_ms
        index = bisect_left(self._ready_places, self._order[call_id])
        del self._ready_places[index], self._ready[index]
        self._plan.pop(call_id, None)
        self._locks.update(call.locks)
        for name, units in call.quota.items():
            if rounded(self._quota_used(name) + units) > limits.limits[name]:
                self._end(End(call_id, "refused"))
                return
        for name, units in call.quota.items():
            self._quota_holds[name].append((self.now_ms + thousandths(limits.windows_s[name]), units))
        self._machine.start(call_id, call.cost)

    def _stop(self, processes: Iterable[str]) -> None:
        idle = {one["id"]: one for one in self._machine.idle_processes()}
        for process in processes:
            if found := idle.pop(process, None):
                self._stops.append(Stop(self.now_ms, found["server"], found["memory_mb"]))
                self._machine.stop(process)
            else:
                self._warn(f"stop: there is no idle process {process[:80]!r}")

    def _read_plan(self, plan: Mapping[str, Iterable[str]]) -> None:
        self._plan = {}
        for call, others in plan.items():
            if unknown := [one for one in (call, *others) if one not in self._shown]:
                self._warn(f"after: there is no call {unknown[0][:80]!r}")
            elif call not in self._running and call not in self._done:
                self._plan[call] = list(others)
        self._start_planned()

    def _start_planned(self) -> bool:
        count = len(self._plan)
        for call, others in list(self._plan.items()):
            if self._done.issuperset(others) and not self._obstacle(call):
                self._start(call)
        return len(self._plan) < count

    def _end(self, end: End) -> None:
        call, now = self._calls[end.call], self.now_ms
        ready, started = self._running.pop(call.id)
        sent = now if end.sent_ms is None else min(round(end.sent_ms), now)
        peak_mb = tenths(end.peak_mb)
        self._attempts.append(
            Attempt(call.id, ready, started, sent, now, end.outcome, round(end.cpu_ms), peak_mb)
        )
        self._ended.append(
            {
                "id": call.id,
                "outcome": end.outcome,
                "duration_s": (now - sent) / 1000,
                "peak_mb": peak_mb,
                "cpu": round(end.cpu_ms / max(now - sent, _SHORTEST_CPU_WINDOW_MS), 2),
                "startup_s": (sent - started) / 1000,
                "resident_mb": end.resident_mb and tenths(end.resident_mb),
            }
        )
        self._locks.difference_update(call.locks)
        if end.outcome == "ok":
            self._done.add(call.id)
            for after in self._dependents[call.id]:
                if self._done.issuperset(self._calls[after].needs):
                    self._make_ready(after)
            return
        shown = self._shown[call.id]
        self._shown[call.id] = self._blocked[call.id] = shown | {"failures": shown["failures"] + 1}
        self.must_ask = True
        self._retries.append((now + RETRY_AFTER_MS, call.id))

    def _quota_used(self, name: str) -> float:
        holds = self._quota_holds[name]
        while holds and holds[0][0] <= self.now_ms:
            holds.popleft()
        return rounded(sum(units for _, units in holds))

    def _warn(self, warning: str) -> None:
        self._warnings.append(warning)
        if len(self._first_warnings) < MAX_STORED_WARNINGS:
            self._first_warnings.append(warning)
