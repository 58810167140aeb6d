"""The three machines that a suite's own loads define, and the cases that they make."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from peakbench.core.units import thousandths
from peakbench.scheduling.problem import Problem
from peakbench.scoring.replay import replay
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.graph import depths
from peakbench.workflow.model import Workflow

GIVEN = "given"
PERCENTILES = {"small": (95, 65), "medium": (98, 80), "large": (99, 95)}
"""A machine's capacity is the greater of two percentiles: of the steps' loads, and of the layers'."""


@dataclass(frozen=True, eq=False)
class Case:
    """A workflow on a machine."""

    workflow: Workflow
    machine: str
    capacity: Capacity
    """With the workflow's quotas."""

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(self.workflow, self.capacity)

    @cached_property
    def contested_resources(self) -> tuple[str, ...]:
        """The resources on which starting everything at once causes avoidable overload."""
        return tuple(name for name, area in replay(self.problem, {}).avoidable.items() if area)

    @property
    def contested(self) -> bool:
        return bool(self.contested_resources)


def derive_machines(workflows: Sequence[Workflow]) -> dict[str, Capacity]:
    """Size the small, medium and large machines from the workflows' loads."""
    limits: dict[str, dict[str, float]] = {machine: {} for machine in PERCENTILES}
    for resource in ("cpu", "memory_mb"):
        steps, layers = _loads(workflows, resource)
        for machine, (of_steps, of_layers) in PERCENTILES.items():
            if steps and (limit := round(max(_percentile(steps, of_steps), _percentile(layers, of_layers)))):
                limits[machine][resource] = limit / 1000
    return {machine: Capacity(named) for machine, named in limits.items()}


def given_case(workflow: Workflow, capacity: Capacity | None = None) -> Case:
    """The workflow on `capacity`, or else on its own. With neither, only its quotas hold."""
    return Case(workflow, GIVEN, (capacity or workflow.capacity).over(workflow.quotas))


def cases_of(workflow: Workflow, machines: Mapping[str, Capacity]) -> list[Case]:
    """The workflow's cases on `machines`: the derived three, or the one that the user gave."""
    if not workflow.timed:
        return []
    if GIVEN in machines or workflow.capacity:
        return [given_case(workflow, machines.get(GIVEN))]
    return [Case(workflow, name, capacity.over(workflow.quotas)) for name, capacity in machines.items()]


def _loads(workflows: Iterable[Workflow], resource: str) -> tuple[list[int], list[int]]:
    """Sorted loads of steps and of layers. A workflow in which the resource is unknown adds none."""
    steps: list[int] = []
    layers: list[int] = []
    for workflow in workflows:
        loads = {step: workflow.load(step).get(resource) for step in workflow.steps}
        if any(load is not None for load in loads.values()):
            by_depth: Counter[int] = Counter()
            for step, depth in depths(workflow.needs).items():
                steps.append(thousandths(loads[step] or 0))
                by_depth[depth] += steps[-1]
            layers.extend(by_depth.values())
    return sorted(steps), sorted(layers)


def _percentile(ordered: list[int], percent: int) -> Fraction:
    below, part = divmod((len(ordered) - 1) * percent, 100)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + Fraction(part, 100) * (ordered[above] - ordered[below])
