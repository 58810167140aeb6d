"""The measured calls from which episodes are drawn: each tool's samples, by the size of its input."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

from peakbench.core.grouping import grouped
from peakbench.system.server_spec import WORKSPACE
from peakbench.workflow.inputs import Recipe
from peakbench.workflow.measurement import Sample
from peakbench.workflow.model import Server, Step, Workflow
from peakbench.workflow.profiles import InputProfile, Profiles
from peakbench.workflow.references import strings_in

_FILE_NAME = re.compile(r"[\w-]+(\.[a-z][a-z\d]{0,7})+")

Figures = dict[str, float]
"""Any of input_mb, duration_s, warm_duration_s, cpu, memory_mb and retained_mb."""


class MeasuredCall(NamedTuple):
    """A call that stands alone, with the files that it reads."""

    step: Step
    inputs: Mapping[str, Recipe]
    warm: Sequence[Sample] = ()
    first_call_s: float = 0
    """What a process's first call takes beyond a later one, whatever the input."""

    def draw(self, chance: random.Random) -> Figures:
        """The figures of one of its samples."""
        return self.figures(chance.choice(self.step.samples) if self.step.samples else self.step)

    def figures(self, sample: Sample | Step) -> Figures:
        # A warm sample repeats its input, which the server may have cached. So it is only a lower bound.
        later_s = (sample.duration_s or 0) - self.first_call_s
        figures = {
            "input_mb": self.step.input_mb,
            "duration_s": sample.duration_s,
            "warm_duration_s": max(later_s, min(one.duration_s for one in self.warm)) if self.warm else None,
            "cpu": sample.demand.get("cpu"),
            "memory_mb": sample.demand.get("memory_mb"),
            "retained_mb": sample.retained_mb,
        }
        return {name: figure for name, figure in figures.items() if figure is not None}


@dataclass(frozen=True)
class Tool:
    """One tool's measured calls, from the smallest input to the largest."""

    server: str | None
    name: str
    calls: Sequence[MeasuredCall]
    is_curve: bool
    """Whether the calls differ only in size, so that a size between two of them has a meaning."""

    def nearest(self, position: float) -> MeasuredCall:
        """The call at a position from 0, the smallest, to 1."""
        return self.calls[round(position * (len(self.calls) - 1))]

    def between(self, position: float, chance: random.Random) -> Figures:
        """Figures for any size: those of a sample on each side of it, joined by a straight line."""
        if not self.is_curve:
            return self.nearest(position).draw(chance)
        index, share = divmod(min(position, 0.999999) * (len(self.calls) - 1), 1)
        low, high = (call.draw(chance) for call in self.calls[int(index) : int(index) + 2])
        return {name: low[name] + share * (high[name] - low[name]) for name in low if name in high}


def tools_of_curves(curves: Profiles) -> tuple[list[Tool], dict[str, Server]]:
    """The tools that `profile` measured at several sizes, and their servers."""
    tools, servers = [], {}
    for name, server in curves.servers.items():
        servers[name] = Server(resident=server.resident, startup_s=server.startup_s)
        for tool_name, tool in server.tools.items():
            inputs = [
                one
                for one in sorted(tool.inputs, key=lambda one: one.size or 0)
                # A call must survive its server's restart, and being made again.
                if one.size and one.cold and not (one.setup or one.repeat_error or one.possible_error)
            ]
            if len(inputs) < 2:
                continue
            first_call_s = _first_call_s(inputs[0])
            calls = [
                MeasuredCall(
                    Step(
                        server=name, tool=tool_name, arguments=one.arguments, input_mb=one.input_mb
                    ).model_copy(update={"samples": one.cold}),
                    one.inputs,
                    one.warm,
                    first_call_s,
                )
                for one in inputs
            ]
            tools.append(Tool(name, tool_name, calls, is_curve=True))
    return tools, servers


def _first_call_s(smallest: InputProfile) -> float:
    both = smallest.cold, smallest.warm or smallest.cold
    cold_s, warm_s = (median(one.duration_s for one in samples) for samples in both)
    return max(cold_s - warm_s, 0)


def tools_of_workflows(workflows: Sequence[Workflow], must_run: bool) -> list[Tool]:
    """The tools of a suite with no curves. With `must_run`, only the steps that need no other."""
    calls = [
        MeasuredCall(step, named_inputs(workflow.inputs, step))
        for workflow in workflows
        for step in workflow.steps.values()
        if not (must_run and step.needs)
    ]
    calls.sort(key=lambda call: (call.step.input_mb or 0, call.step.duration_s or 0))
    by_tool = grouped(calls, lambda call: (call.step.server, call.step.tool or ""))
    return [Tool(server, name, own, is_curve=False) for (server, name), own in by_tool.items()]


def survives_failure(workflow: Workflow) -> bool:
    """Whether no step needs what its server remembers, and no two steps change the same thing.

    `build` shows the second as an edge whose evidence is the final state. Such a step may do harm if it is
    killed halfway and made again.
    """
    kinds = (one.kind for step in workflow.steps.values() for one in step.evidence.values())
    return not any(server.remembers for server in workflow.servers.values()) and "state" not in kinds


def named_inputs(inputs: Mapping[str, Recipe], step: Step) -> dict[str, Recipe]:
    """The inputs that a step names, by their own paths or by a folder above them."""
    texts = list(strings_in(step.arguments))
    return {path: recipe for path, recipe in inputs.items() if any(map(_mention(path).search, texts))}


def is_movable(call: MeasuredCall) -> bool:
    """Whether it names all its inputs, and so would work in a folder of its own."""
    return len(named_inputs(call.inputs, call.step)) == len(call.inputs)


def moved(arguments: Any, inputs: Mapping[str, Recipe], folder: str) -> Any:
    """Arguments whose paths lead into a folder of the workspace, so that equal calls can run together."""
    if isinstance(arguments, dict):
        return {name: moved(value, inputs, folder) for name, value in arguments.items()}
    if isinstance(arguments, list):
        return [moved(value, inputs, folder) for value in arguments]
    if not isinstance(arguments, str):
        return arguments
    if _FILE_NAME.fullmatch(arguments):  # An input, or else an output.
        return f"{folder}/{arguments}"
    for mention in set(map(_mention, inputs)):
        arguments = mention.sub(lambda found: found[0] if found[1] else f"{folder}/{found[0]}", arguments)
    return arguments.replace(WORKSPACE, f"{WORKSPACE}/{folder}")


def _mention(path: str) -> re.Pattern[str]:
    """Finds the top file or folder of a path: after the workspace's path, as a whole text, or in quotes."""
    top = re.escape(path.partition("/")[0]).replace(re.escape("{n}"), r"[\d*]+")
    return re.compile(rf"""(?:({re.escape(WORKSPACE)}/)|^|(?<=['"])){top}(?![\w.-])""")
