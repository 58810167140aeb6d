"""A workflow on a machine as plain integers: milliseconds, and thousandths of each resource."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint
from peakbench.core.units import thousandths
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.graph import topological_order
from peakbench.workflow.model import Workflow

Times = Mapping[str, int]
"""Milliseconds, by step."""


@dataclass(frozen=True)
class Problem:
    """All that a scheduler or the replay needs to know of a case."""

    durations: Times
    """In file order."""
    needs: Mapping[str, tuple[str, ...]]
    loads: Mapping[str, Mapping[str, int]]
    """For each step, its load of the constrained resources that it uses."""
    limits: Mapping[str, int]
    windows: Mapping[str, int]

    @classmethod
    def of(cls, workflow: Workflow, capacity: Capacity) -> "Problem":
        if not workflow.timed:
            raise InputError(f"{workflow.id}: its steps have no duration_s, so it cannot be scheduled")
        needs = workflow.needs
        return cls(
            durations={name: thousandths(step.duration_s or 0) for name, step in workflow.steps.items()},
            needs=needs,
            loads={name: in_thousandths(workflow.load(name), capacity) for name in needs},
            limits=in_thousandths(capacity.limits, capacity),
            windows=in_thousandths(capacity.windows_s, capacity),
        )

    @cached_property
    def order(self) -> list[str]:
        """Each step after all that it needs. The file's order is kept where it works: it is read fastest."""
        above: set[str] = set()
        for step, needs in self.needs.items():
            if not above.issuperset(needs):
                return topological_order(self.needs)
            above.add(step)
        return list(self.needs)

    def held_for(self, step: str, resource: str) -> int:
        return self.windows.get(resource, self.durations[step])

    def latency(self, starts: Times) -> int:
        return max(starts[step] + duration for step, duration in self.durations.items())

    def delays(self, starts: Times) -> dict[str, float]:
        """The answer that gives these starts: seconds after each step's last prerequisite."""
        return {step: wait / 1000 for step, wait in self.waits(starts).items()}

    def waits(self, starts: Times) -> Times:
        return {step: starts[step] - self.ready_at(step, starts) for step in self.durations}

    def ready_at(self, step: str, starts: Times) -> int:
        return max((starts[before] + self.durations[before] for before in self.needs[step]), default=0)

    def fingerprint(self) -> str:
        return fingerprint([self.durations, self.needs, self.loads, self.limits, self.windows])


def in_thousandths(amounts: Mapping[str, float], capacity: Capacity) -> dict[str, int]:
    """The amounts that are constrained and not zero."""
    return {name: thousandths(amounts[name]) for name in capacity.limits if amounts.get(name)}
