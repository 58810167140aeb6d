"""The schedulers that PeakBench brings: asap, serial, cap-N, and the gate's own policy."""

import math
import re
from typing import cast

from peakbench.admission.policy import Policy
from peakbench.episodes.episode import Episode
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import Decide, simulate

INFORMED = "informed"
DEFAULT_POLICIES = ("asap", "serial", "cap-2", "cap-3", "cap-4", "gate", INFORMED)
_CAP = re.compile(r"cap-([1-9]\d{0,5})")


def is_policy(name: str) -> bool:
    return name in DEFAULT_POLICIES or bool(_CAP.fullmatch(name))


def new_policy(name: str) -> Decide:
    """Makes a scheduler that knows nothing yet. `informed` is not among them, since it needs the episode."""
    if name == "gate":
        return cast(Decide, Policy().decide)
    return Cap({"asap": math.inf, "serial": 1}.get(name) or int(name.removeprefix("cap-"))).decide


def play_policy(episode: Episode, name: str, limit_ms: float = math.inf) -> Play:
    """Plays an episode on the simulator with a new policy of `new_policy`."""
    return simulate(episode, new_policy(name), limit_ms, brief=name != "gate")


class QuotaRoom:
    """Keeps the calls of one answer within the quotas, and apart where they share a lock."""

    def __init__(self, state: State) -> None:
        self._state, self._locks = state, set[str]()
        self._taken: dict[str, float] = {}
        self.wake_in_s: float | None = None
        """When a quota that held a call back will have room again."""

    def take(self, call: State) -> bool:
        """Says whether the call may start too, and if so counts it."""
        if not self._locks.isdisjoint(call["locks"]):
            return False
        for name, units in call["quota"].items():
            limit, _, window = self._state["capacity"][name].partition("/")
            if round(self._state["used"][name] + self._taken.get(name, 0) + units, 3) > float(limit):
                wait_s = self._state["quota_renews_in_s"].get(name, float(window.removesuffix("s")))
                self.wake_in_s = min(wait_s, self.wake_in_s or wait_s)
                return False
        for name, units in call["quota"].items():
            self._taken[name] = self._taken.get(name, 0) + units
        self._locks.update(call["locks"])
        return True


class Cap:
    """Runs at most so many calls at once, in order of arrival, and honours quotas.

    A killed call is retried once another has succeeded or nothing runs; sooner, calls could kill each other
    for ever. Memory is short when the running calls would not fit if each grew to twice the largest peak yet
    seen. Idle processes are then stopped, first those that no waiting call needs.
    """

    def __init__(self, most: float) -> None:
        self._most, self._running = most, 0
        self._largest_mb = 0.0
        self._killed: set[str] = set()

    def decide(self, state: State) -> Answer:
        quotas, running = QuotaRoom(state), self._running - len(state["ended"])
        for ended in state["ended"]:
            self._largest_mb = max(self._largest_mb, ended["peak_mb"])
            if ended["outcome"] == "ok":
                self._killed.clear()
            else:
                self._killed.add(ended["id"])
        if not running:
            self._killed.clear()
        start: list[State] = []
        for call in state["ready"]:
            if running + len(start) >= self._most:
                break
            if call["id"] in self._killed:
                break
            if quotas.take(call):
                start.append(call)
        self._running = running + len(start)
        stop = self._to_stop(state, start) if state["idle"] and self._running else []
        return {"start": [call["id"] for call in start], "stop": stop, "wake_in_s": quotas.wake_in_s}

    def _to_stop(self, state: State, start: list[State]) -> list[str]:
        spare = sorted(state["idle"], key=lambda one: one["memory_mb"])
        for call in start:
            if taken := next((one for one in spare if one["server"] == call["server"]), None):
                spare.remove(taken)
        if any(call["failures"] for call in start):
            return [one["id"] for one in spare]
        room_mb = state["capacity"].get("memory_mb", math.inf) - self._running * 2 * self._largest_mb
        if sum([one["memory_mb"] for one in spare]) <= room_mb:
            return []
        wanted = {call["server"] for call in state["ready"]}
        stop = []
        for process in sorted(spare, key=lambda one: one["server"] not in wanted):
            if process["memory_mb"] > room_mb:
                stop.append(process["id"])
            else:
                room_mb -= process["memory_mb"]
        return stop
