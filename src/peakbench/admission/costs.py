"""What to expect of a server's calls: its profile, raised by what has been seen, else a cautious guess."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from peakbench.admission.policy import Demand
from peakbench.admission.server_usage import KEPT, MEMORY
from peakbench.core.units import thousandths
from peakbench.gate.cache import recall, remember
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile, ToolProfile

GUESSED_SHARE_OF_MEMORY = 0.25
GUESSED_RESIDENT_MB = 100
BRIEF_S = 1.0
NO_TOOL = ""
"""Stands for any other request that needs the server running, such as reading a resource."""
_WEIGHT_OF_NEWEST = 0.3
_UNITS = {"cpu": "CPU cores", "memory_mb": "MB of memory", "gpu_mb": "MB of GPU memory"}

Figures = dict[str, float]


def lock_named(name: str) -> str:
    return f"the lock {name!r}"


class Costs:
    """`exclusive` maps patterns of tool names to locks. What is learned is kept at `path`, if given."""

    def __init__(
        self,
        server: str,
        capacity: Capacity,
        profile: ServerProfile | None = None,
        exclusive: Mapping[str, tuple[str, ...]] | None = None,
        path: Path | None = None,
        remote: bool = False,
    ) -> None:
        self.server, self._capacity, self._path, self._remote = server, capacity, path, remote
        self._profile, self._exclusive = profile or ServerProfile(), exclusive or {}
        self._one_at_a_time = self._profile.overlaps_calls is False
        kept = recall(path) if path else {}
        self._resident: Figures = kept.get("resident", {})
        self._seen: dict[str, Figures] = kept.get("tools", {})
        self._supposed: dict[str, Figures] = {}
        self._demands: dict[str, Demand] = {}
        self.unsaved = False

    def resident(self) -> dict[str, int]:
        stated = self._profile.resident
        size = {name: max(stated.get(name, 0), self._resident.get(name, 0)) for name in KEPT}
        if MEMORY not in stated | self._resident and not self._remote:
            size[MEMORY] = min(GUESSED_RESIDENT_MB, self._guess()[MEMORY])
        return {name: thousandths(amount) for name, amount in size.items()}

    def demand(self, tool: str) -> Demand:
        if tool not in self._demands:
            self._demands[tool] = self._estimate(tool)
        return self._demands[tool]

    def stated_demand(self, figures: Mapping[str, float]) -> Demand:
        load = {name: thousandths(amount) for name, amount in figures.items()}
        # Every local call claims a trace of memory, so that "alone" means alone and a busy server drains.
        return Demand(load if self._remote else load | {MEMORY: max(load.get(MEMORY, 0), 1)})

    def take_turns(self) -> None:
        """From now on the server gets one call at a time."""
        self._one_at_a_time = True
        self._demands.clear()

    def learn_resident(self, size: Mapping[str, float]) -> None:
        self._resident = {name: round(amount, 1) for name, amount in size.items()}
        self.unsaved = True

    def learn(self, tool: str, figures: Mapping[str, float], alone: bool) -> None:
        """Memory is the most ever seen, and the rest are running means.

        Only a call that ran alone lowers its CPU: in a crowd it gets less, which would let more in.
        """
        seen = self._seen.setdefault(tool, {})
        for name, amount in figures.items():
            if name not in seen or (name in KEPT and amount > seen[name]):
                seen[name], self.unsaved = round(amount, 3), True
            elif name not in KEPT and (alone or amount > seen[name] or name == "duration_s"):
                seen[name] = round(seen[name] + _WEIGHT_OF_NEWEST * (amount - seen[name]), 3)
        self._demands.pop(tool, None)

    def suppose(self, tool: str, figures: Mapping[str, float]) -> None:
        """Figures that include other tools' work. They stand in until the tool is seen apart from those."""
        if not self.knows(tool):
            self._supposed[tool] = dict(figures)
            self._demands.pop(tool, None)

    def knows(self, tool: str) -> bool:
        return tool in self._seen or tool in self._supposed or tool in self._profile.tools

    def memory_mb(self, tool: str) -> float:
        return self.demand(tool).load.get(MEMORY, 0) / 1000

    def save(self) -> None:
        self.unsaved = False
        if self._path and (self._seen or self._resident):
            tools = recall(self._path).get("tools", {}) | self._seen  # Another gate may have added some.
            remember(self._path, {"resident": self._resident, "tools": tools})

    def describe(self, tool: str) -> str:
        """A sentence for the tool's description, which is all of a tool that reaches the model."""
        figures = self._figures(tool)
        parts = [f"about {_rough(figures.pop('duration_s'))} s"] if "duration_s" in figures else []
        for name, amount in figures.items():
            limit, window_s = self._capacity.limits.get(name), self._capacity.windows_s.get(name)
            budget = f" (budget {limit:g}{f' per {window_s:g} s' if window_s else ''})" if limit else ""
            if amount >= (1 if name in KEPT else 0.05):
                parts.append(f"{_rough(amount)} {_UNITS.get(name, name)}{budget}")
        return f"Cost: {', '.join(parts) or ('negligible' if figures else 'not yet measured')}."

    def _estimate(self, tool: str) -> Demand:
        if tool == NO_TOOL:
            return replace(self.stated_demand({}), brief=True)
        figures = self._figures(tool)
        brief = figures.pop("duration_s", BRIEF_S) < BRIEF_S
        locks = {
            lock_named(lock)
            for pattern, names in self._exclusive.items()
            if fnmatchcase(tool, pattern)
            for lock in names
        }
        if self._one_at_a_time:
            locks.add(f"its turn on {self.server!r}")
        if not self.knows(tool) and not self._remote:
            locks.add(f"the first call of {tool!r} on {self.server!r}, which is being measured")
        demand = self.stated_demand(({} if self._remote else self._guess()) | figures)
        return Demand(demand.load, frozenset(locks), brief, guessed=MEMORY not in figures)

    def _guess(self) -> Figures:
        return {"cpu": 1, MEMORY: self._capacity.limits.get(MEMORY, 0) * GUESSED_SHARE_OF_MEMORY}

    def _figures(self, tool: str) -> Figures:
        seen = self._seen.get(tool) or self._supposed.get(tool, {})
        stated = _stated(self._profile.tools.get(tool, ToolProfile()), self._capacity)
        for name in self._profile.resident.keys() - KEPT:
            stated[name] = stated.get(name, 0) + self._profile.resident[name]
        return seen | stated | {name: max(stated.get(name, 0), seen[name]) for name in seen.keys() & KEPT}


def _stated(profile: ToolProfile, capacity: Capacity) -> Figures:
    """Too little memory or quota fails a call, so they go by the largest sample. The rest only slow it."""
    figures = dict(profile.demand)
    samples = [sample for given in profile.inputs for sample in (*given.cold, *given.warm)]
    for sample in filter(None, [profile.greatest, profile.warm, *samples]):
        for name in sample.demand.keys() & {*KEPT, *capacity.windows_s}:
            figures[name] = max(figures.get(name, 0), sample.demand[name])
    return figures if profile.duration_s is None else figures | {"duration_s": profile.duration_s}


def _rough(figure: float) -> str:
    """Two digits, so that a description seldom changes and a provider's prompt cache stays valid."""
    return f"{float(f'{figure:.2g}'):g}"
