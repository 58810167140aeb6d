"""`informed`, the yardstick: the best of three list rules that know the true figures of what has arrived."""

import math
from collections import Counter
from collections.abc import Callable

from peakbench.episodes.episode import Call, Episode
from peakbench.episodes.metrics import cost_s
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.policies import QuotaRoom
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import simulate
from peakbench.simulation import STARTUP_CORES, peak_mb
from peakbench.workflow.graph import topological_order

VERSION = 1
RULES = ("least-work", "critical-path", "largest-memory")
_READING_ERROR_MB = 0.1


def play_informed(episode: Episode) -> Play:
    """Plays each rule, and returns the best play."""
    plays = {rule: simulate(episode, ListRule(episode, rule).decide) for rule in RULES}
    best = min(RULES, key=lambda rule: cost_s(episode, plays[rule]) or 0)
    return plays[best].model_copy(update={"rule": best})


class ListRule:
    """Starts the ready call of the highest priority that fits, until none does. It never fails.

    A call fits when its peak has room, if need be by stopping idle processes, and half of the CPU that it
    wants is free. To demand all of that would leave cores idle, since too little CPU only slows a call.
    """

    def __init__(self, episode: Episode, rule: str) -> None:
        self._calls, limits = episode.calls, episode.limits.limits
        self._cores, self._limit_mb = limits.get("cpu", math.inf), limits.get("memory_mb", math.inf)
        self._work_left: Counter[str] = Counter()
        tails = dict.fromkeys(self._calls, 0.0)
        for call_id in reversed(topological_order({call.id: call.needs for call in self._calls.values()})):
            call = self._calls[call_id]
            self._work_left[call.workflow] += round(call.cost.duration_ms)
            tails[call_id] += call.cost.duration_ms
            for before in call.needs:
                tails[before] = max(tails[before], tails[call_id])
        priorities: dict[str, Callable[[Call], tuple[float, ...]]] = {
            "least-work": lambda call: (self._work_left[call.workflow], -tails[call.id]),
            "critical-path": lambda call: (-tails[call.id],),
            "largest-memory": lambda call: (-peak_mb(call.cost),),
        }
        self._priority = priorities[rule]
        self._claims: dict[str, tuple[float, float]] = {}
        """The memory and CPU of each running call."""

    def decide(self, state: State) -> Answer:
        for ended in state["ended"]:
            del self._claims[ended["id"]]
            if ended["outcome"] == "ok":
                call = self._calls[ended["id"]]
                self._work_left[call.workflow] -= round(call.cost.duration_ms)
        quotas, idle = QuotaRoom(state), sorted(state["idle"], key=lambda one: one["memory_mb"])
        free_mb = self._limit_mb - sum([memory for memory, _ in self._claims.values()])
        free_cores = self._cores - sum([cpu for _, cpu in self._claims.values()])
        wanted = {call["server"] for call in state["ready"]}
        start: list[str] = []
        stop: list[str] = []
        for shown in sorted(state["ready"], key=lambda one: self._priority(self._calls[one["id"]])):
            cost = self._calls[shown["id"]].cost
            if (need_mb := peak_mb(cost)) > free_mb + 1e-9:
                continue
            own = next((one for one in idle if one["server"] == cost.server and _size(one) <= free_mb), None)
            startup_ms = 0 if own else cost.startup_ms
            work_ms = cost.cpu * cost.duration_ms + STARTUP_CORES * startup_ms
            cpu = min(work_ms / max(cost.duration_ms + startup_ms, 1), self._cores)
            if cpu / 2 > max(free_cores, 0) + 1e-9 or not quotas.take(shown):
                continue
            if own:
                idle.remove(own)
                need_mb = max(need_mb, _size(own))
            free_mb, free_cores = free_mb - need_mb, free_cores - cpu
            while idle and sum(map(_size, idle)) > free_mb:
                victim = max(idle, key=lambda one: (one["server"] not in wanted, one["memory_mb"]))
                idle.remove(victim)
                stop.append(victim["id"])
            self._claims[shown["id"]] = need_mb, cpu
            start.append(shown["id"])
        return {"start": start, "stop": stop, "wake_in_s": quotas.wake_in_s}


def _size(process: State) -> float:
    return float(process["memory_mb"]) + _READING_ERROR_MB
