"""What a tool has cost in the suite's other workflows."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median

from peakbench.core.units import rounded
from peakbench.workflow.model import Workflow


@dataclass(frozen=True)
class Spread:
    """The range of one figure over a tool's calls."""

    least: float
    median: float
    greatest: float

    @classmethod
    def of(cls, figures: list[float]) -> "Spread":
        return cls(min(figures), rounded(median(figures)), max(figures))

    def scaled(self, scale: Callable[[float], float]) -> "Spread":
        return Spread(scale(self.least), scale(self.median), scale(self.greatest))


@dataclass(frozen=True)
class ToolHistory:
    """What one tool has cost, over a number of `calls`."""

    calls: int
    duration_s: Spread
    load: dict[str, Spread]


class SuiteHistory:
    def __init__(self, workflows: Iterable[Workflow]) -> None:
        self._calls: defaultdict[object, list[tuple[str, float, dict[str, float]]]] = defaultdict(list)
        for workflow in workflows:
            for name, step in workflow.steps.items():
                if step.tool is not None and step.duration_s is not None:
                    call = (workflow.id, step.duration_s, workflow.load(name))
                    self._calls[step.server, step.tool].append(call)

    def of(self, workflow: Workflow, step_id: str) -> ToolHistory | None:
        """Sums up the calls of a step's tool in other workflows. None if there are none."""
        step = workflow.steps[step_id]
        calls = [call for call in self._calls.get((step.server, step.tool), ()) if call[0] != workflow.id]
        if not calls:
            return None
        amounts = defaultdict(list)
        for _, _, load in calls:
            for resource, amount in load.items():
                amounts[resource].append(amount)
        spreads = {resource: Spread.of(figures) for resource, figures in amounts.items()}
        return ToolHistory(len(calls), Spread.of([duration for _, duration, _ in calls]), spreads)
