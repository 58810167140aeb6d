"""`informed`, the yardstick: the best of three list rules that know the true figures of what has arrived."""

import math
from collections import Counter
from collections.abc import Callable

from peakbench.episodes.episode import Episode
from peakbench.episodes.metrics import cost_s
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.policies import QuotaRoom
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import simulate
from peakbench.simulation import STARTUP_CORES, CallCost, peak_mb
from peakbench.workflow.graph import topological_order

VERSION = 1
RULES = ("least-work", "critical-path", "largest-memory")
_READING_ERROR_MB = 0.1


def play_informed(episode: Episode) -> Play:
    """Plays each rule, and returns the best play."""
    plays = {rule: simulate(episode, ListRule(episode, rule).decide, brief=True) for rule in RULES}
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
        self._peaks_mb = {call.id: peak_mb(call.cost) for call in self._calls.values()}
        priorities: dict[str, Callable[[State], float | tuple[float, float]]] = {
            "least-work": lambda call: (self._work_left[call["workflow"]], -tails[call["id"]]),
            "critical-path": lambda call: -tails[call["id"]],
            "largest-memory": lambda call: -self._peaks_mb[call["id"]],
        }
        self._priority = priorities[rule]
        costs = [call.cost for call in self._calls.values()]
        self._least_cpu = min(self._cpu(cost, ms) for cost in costs for ms in (0, cost.startup_ms))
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
        start: list[str] = []
        stop: list[str] = []
        for shown in (
            sorted(state["ready"], key=self._priority) if _has_cpu(self._least_cpu, free_cores) else ()
        ):
            if (need_mb := self._peaks_mb[shown["id"]]) > free_mb + 1e-9:
                continue
            cost = self._calls[shown["id"]].cost
            own = next((one for one in idle if one["server"] == cost.server and _size(one) <= free_mb), None)
            cpu = self._cpu(cost, 0 if own else cost.startup_ms)
            if not (_has_cpu(cpu, free_cores) and quotas.take(shown)):
                continue
            if own:
                idle.remove(own)
                need_mb = max(need_mb, _size(own))
            free_mb, free_cores = free_mb - need_mb, free_cores - cpu
            while idle and sum(map(_size, idle)) > free_mb:
                wanted = {call["server"] for call in state["ready"]}
                victim = max(idle, key=lambda one: (one["server"] not in wanted, one["memory_mb"]))
                idle.remove(victim)
                stop.append(victim["id"])
            self._claims[shown["id"]] = need_mb, cpu
            start.append(shown["id"])
            if not _has_cpu(self._least_cpu, free_cores):
                break
        return {"start": start, "stop": stop, "wake_in_s": quotas.wake_in_s}

    def _cpu(self, cost: CallCost, startup_ms: float) -> float:
        """The mean cores of a call, with the start-up before it."""
        work_ms = cost.cpu * cost.duration_ms + STARTUP_CORES * startup_ms
        return min(work_ms / max(cost.duration_ms + startup_ms, 1), self._cores)


def _has_cpu(wanted: float, free: float) -> bool:
    return wanted / 2 <= max(free, 0) + 1e-9


def _size(process: State) -> float:
    return float(process["memory_mb"]) + _READING_ERROR_MB
