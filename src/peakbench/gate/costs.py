"""Gives the policy a server's profile and what earlier runs learned, and stores what it learns."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path

from peakbench.admission.prediction import ServerModel, ToolModel
from peakbench.admission.state import MEMORY, SIZES
from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.gate.cache import recall, remember
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile, ToolProfile

FORMAT = 2
"""Format 1 held, for each tool, the greatest resident size that it had needed. Those become `priors`."""
GUESSED_RESIDENT_MB = 100
_LEARNED = {*SIZES, "cpu", "duration_s"}
_UNITS = {"cpu": "CPU cores", MEMORY: "MB of memory", "gpu_mb": "MB of GPU memory"}

Figures = dict[str, float]


def lock_named(name: str) -> str:
    return f"the lock {name!r}"


class Costs:
    """One server's costs, kept at `path` if that is given. `exclusive` maps patterns of tools to locks."""

    def __init__(
        self,
        server: str,
        capacity: Capacity,
        profile: ServerProfile | None = None,
        exclusive: Mapping[str, tuple[str, ...]] | None = None,
        path: Path | None = None,
        remote: bool = False,
    ) -> None:
        self.server, self.capacity, self._path, self._remote = server, capacity, path, remote
        self._profile, self._exclusive = profile or ServerProfile(), exclusive or {}
        self._one_at_a_time = self._profile.overlaps_calls is False
        self.model = self._stored()
        self.unsaved: set[str] = set()
        """The tools that have been called since the last save."""
        guess = min(GUESSED_RESIDENT_MB, capacity.limits.get(MEMORY, 0) / 4)
        stated = {name: amount for name, amount in self._profile.resident.items() if name in SIZES}
        self.model.resident = ({} if remote else {MEMORY: guess}) | stated | self.model.resident
        for tool, measured in self._profile.tools.items():
            self._add_profile(tool, measured)

    def demand(self, tool: str) -> Figures:
        """What a call is known to take without being measured. A remote one takes nothing of this machine."""
        stated, priors = self.model.stated.get(tool, {}), self.model.priors.get(tool, {})
        held = self._profile.resident.items()
        demand = {name: amount + stated.get(name, 0) for name, amount in held if name not in SIZES}
        if self._remote:
            return {name: (priors | stated).get(name, 0) for name in ("cpu", *SIZES)} | demand
        return demand

    def locks(self, tool: str) -> set[str]:
        patterns = (pattern for pattern in self._exclusive if fnmatchcase(tool, pattern))
        locks = {lock_named(name) for pattern in patterns for name in self._exclusive[pattern]}
        return locks | {f"its turn on {self.server!r}"} if self._one_at_a_time else locks

    def take_turns(self) -> None:
        """From now on the server gets one call at a time."""
        self._one_at_a_time = True

    def save(self) -> None:
        if self._path and self.unsaved:
            stored = self._stored()  # Another gate may have learned of other tools meanwhile.
            stored.tools |= {tool: self.model.tools[tool] for tool in self.unsaved & self.model.tools.keys()}
            stored.resident, stored.startup_s = self.model.resident, self.model.startup_s
            remember(self._path, {"format": FORMAT, "memory_method": MEMORY_METHOD, **asdict(stored)})
        self.unsaved.clear()

    def describe(self, tool: str) -> str:
        """A sentence for the tool's description, which is all of a tool that reaches the model."""
        model, stated = self.model.tools.get(tool, ToolModel()), self.model.stated.get(tool, {})
        learned = {"duration_s": model.duration_s, "cpu": model.cpu}
        for name, size in model.sizes.items():
            learned[name] = max([stated.get(name, 0), *(need for _, need in size.samples)]) or None
        figures = self.model.priors.get(tool, {}) | stated
        figures |= {name: amount for name, amount in learned.items() if amount is not None}
        figures |= {name: amount for name, amount in stated.items() if name not in SIZES}
        parts = [f"about {_rough(figures.pop('duration_s'))} s"] if "duration_s" in figures else []
        for name, amount in figures.items():
            limit, window_s = self.capacity.limits.get(name), self.capacity.windows_s.get(name)
            budget = f" (budget {limit:g}{f' per {window_s:g} s' if window_s else ''})" if limit else ""
            if amount >= (1 if name in SIZES else 0.05):
                parts.append(f"{_rough(amount)} {_UNITS.get(name, name)}{budget}")
        return f"Cost: {', '.join(parts) or ('negligible' if figures else 'not yet measured')}."

    def _add_profile(self, tool: str, profile: ToolProfile) -> None:
        """Takes in a profile. Memory and quotas go by its largest sample, since a lack fails a call."""
        figures = dict(profile.demand)
        samples = [sample for given in profile.inputs for sample in (*given.cold, *given.warm)]
        for sample in filter(None, [profile.greatest, profile.warm, *samples]):
            for name in sample.demand.keys() & {*SIZES, *self.capacity.windows_s}:
                figures[name] = max(figures.get(name, 0), sample.demand[name])
        if profile.duration_s is not None:
            figures["duration_s"] = profile.duration_s
        # What `profile` measured was true of its inputs. What a person wrote is meant for every call.
        replaceable = _LEARNED if profile.inputs else {"duration_s"}
        self.model.stated[tool] = {name: figures[name] for name in figures if name not in replaceable}
        priors = self.model.priors.setdefault(tool, {})
        priors |= {name: max(figures[name], priors.get(name, 0)) for name in figures if name in replaceable}

    def _stored(self) -> ServerModel:
        if self._path:
            old = recall(self._path)
            data = recall(self._path, FORMAT) or {
                "priors": old.get("tools", {}),
                "resident": old.get("resident", {}),
            }
            with suppress(InputError):  # A damaged file is learned anew.
                return validate(ServerModel, data, self._path)
        return ServerModel()


def _rough(figure: float) -> str:
    """Two digits, so that a description seldom changes and a provider's prompt cache stays valid."""
    return f"{float(f'{figure:.2g}'):g}"
