"""A workflow's steps, as the scripted model needs to know them."""

import json
from collections.abc import Iterable

from peakbench.core.errors import InputError
from peakbench.workflow.graph import ancestors
from peakbench.workflow.model import Workflow
from peakbench.workflow.references import referenced_steps


class Solution:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow, self.steps = workflow, workflow.steps
        if not self.steps or not all(step.tool for step in self.steps.values()):
            raise InputError(f"{workflow.id}: the scripted model needs steps that each name a tool")
        self.uses = {name: list(referenced_steps(step.arguments)) for name, step in self.steps.items()}
        """For each step, those whose results are among its arguments."""
        self.needs = {name: [*step.needs, *self.uses[name]] for name, step in self.steps.items()}
        self._arguments = json.dumps([step.arguments for step in self.steps.values()], ensure_ascii=False)

    def purpose(self, kind: str, step: str) -> str:
        """Name a call by its step's number, since an id allows fewer characters than a step's name."""
        return f"{kind}{list(self.steps).index(step)}"

    def reads(self, step: str, part: str) -> bool:
        """Say whether a later step uses this part of its result, such as text or data.result."""
        return f"${{steps.{step}.{part}" in self._arguments

    def without(self, left_out: Iterable[str]) -> list[str]:
        """List the steps that remain without these and all that need them."""
        above, gone = ancestors(self.needs), set(left_out)
        return [name for name in self.steps if not gone & {name, *above[name]}]

    def independent_parts(self) -> list[list[str]]:
        """Group the steps so that no two groups share an edge or a lock."""
        groups: list[set[tuple[str, str]]] = []
        for name, step in self.steps.items():
            own = {("step", other) for other in (name, *self.needs[name])}
            own |= {("lock", lock) for lock in step.exclusive}
            joined = own.union(*(group for group in groups if group & own))
            groups = [*(group for group in groups if not group & own), joined]
        return [[name for name in self.steps if ("step", name) in group] for group in groups]
