"""What the scripted model plays: a workflow's steps, and the mistakes that `--fault` adds to them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from peakbench.core.errors import InputError, suggestion
from peakbench.live.task import Task
from peakbench.models.transport import Json
from peakbench.workflow.graph import ancestors, topological_order
from peakbench.workflow.model import Workflow
from peakbench.workflow.references import as_json, referenced_steps

_STEP_FAULTS = ("early", "repeat", "skip")
_SWITCHES = ("flaky", "endless", "serial")
_NAMES = (*_STEP_FAULTS, "call", *_SWITCHES)


class Solution:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow, self.steps = workflow, workflow.steps
        if not self.steps or not all(step.tool for step in self.steps.values()):
            raise InputError(f"{workflow.id}: the scripted model needs steps that each name a tool")
        self.answer = workflow.answer if isinstance(workflow, Task) else ""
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


@dataclass
class Faults:
    early: list[str] = field(default_factory=list)
    """Steps that it asks for first of all, before what they need."""
    repeat: list[str] = field(default_factory=list)
    """Steps that it runs twice."""
    skip: list[str] = field(default_factory=list)
    """Steps that it leaves out, with all that need them, until its claim of success is denied."""
    calls: list[tuple[str, Json]] = field(default_factory=list)
    """Calls that are no part of the solution."""
    flaky: bool = False
    endless: bool = False
    serial: bool = False

    @classmethod
    def parse(cls, written: Iterable[str], workflow: Workflow) -> Self:
        """Read early[=STEP], repeat[=STEP], skip[=STEP], call=TOOL[:JSON], flaky, endless and serial."""
        faults = cls()
        for text in written:
            name, _, value = map(str.strip, text.partition("="))
            if name in _STEP_FAULTS:
                getattr(faults, name).append(_step(name, value, workflow))
            elif name == "call":
                faults.calls.append(_call(value))
            elif name not in _SWITCHES:
                raise InputError(f"unknown fault {name!r}{suggestion(name, _NAMES)}")
            elif value:
                raise InputError(f"the fault {name!r} takes no value")
            else:
                setattr(faults, name, True)
        return faults


def _step(fault: str, given: str, workflow: Workflow) -> str:
    """Return the step that is named, or else the last that suits the fault."""
    steps = workflow.steps
    if given and given not in steps:
        raise InputError(f"the fault {fault!r}: there is no step {given!r}{suggestion(given, steps)}")
    for name in [given] if given else reversed(topological_order(workflow.needs)):
        if fault != "early" or (steps[name].needs and not referenced_steps(steps[name].arguments)):
            return name
    raise InputError(
        f"the fault 'early' takes a step that needs another without using its result, "
        f"and {f'{given!r} is not one' if given else f'{workflow.id} has none'}"
    )


def _call(text: str) -> tuple[str, Json]:
    tool, _, written = map(str.strip, text.partition(":"))
    arguments = as_json(written or "{}")
    if not tool or not isinstance(arguments, dict):
        raise InputError('the fault \'call\' is written call=TOOL or call=TOOL:{"path": "a.txt"}')
    return tool, arguments
