"""A workflow on a machine as plain integers: milliseconds, and thousandths of each resource."""

from collections.abc import Mapping
from dataclasses import dataclass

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
    durations: Times
    """In file order."""
    needs: Mapping[str, tuple[str, ...]]
    order: tuple[str, ...]
    """Each step after all that it needs."""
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
            order=tuple(topological_order(needs)),
            loads={name: in_thousandths(workflow.load(name), capacity) for name in needs},
            limits=in_thousandths(capacity.limits, capacity),
            windows=in_thousandths(capacity.windows_s, capacity),
        )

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
