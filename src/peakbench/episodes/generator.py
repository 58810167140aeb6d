"""Draws episodes by seed from a suite's measured calls."""

import math
import random
from collections.abc import Sequence
from itertools import count as counting
from typing import Any

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint
from peakbench.episodes.episode import Episode
from peakbench.episodes.families import FAMILIES, Batch, Material, Outline
from peakbench.episodes.samples import (
    Figures,
    MeasuredCall,
    is_movable,
    moved,
    survives_failure,
    tools_of_curves,
    tools_of_workflows,
)
from peakbench.workflow.model import Server, Workflow
from peakbench.workflow.profiles import Profiles

CORES = (2, 3, 4, 6, 8)
QUOTA = "api"
_LOAD = (1.0, 2.5)
"""Work arrives this many times as fast as the cores could do it, so that a queue forms."""
_SCALED_TOGETHER = (("duration_s", "warm_duration_s"), ("memory_mb", "retained_mb"))
Data = dict[str, Any]


class Generator:
    """Draws episodes from workflows, from curves of cost against size, or from both.

    With `real_cores`, the episodes can be played for real on so many cores: they keep their arguments and
    inputs, use only sizes that were measured, and are not scaled.
    """

    def __init__(
        self, name: str, workflows: Sequence[Workflow], curves: Profiles | None, real_cores: int | None = None
    ) -> None:
        self._name, self._real_cores = name, real_cores
        usable = [one for one in workflows if one.timed and survives_failure(one)]
        self._tools, self._servers = tools_of_curves(curves) if curves else ([], {})
        self._tools = self._tools or tools_of_workflows(usable, must_run=bool(real_cores))
        for workflow in usable:
            self._servers = workflow.servers | self._servers
        if real_cores:
            self._tools = [tool for tool in self._tools if all(map(is_movable, tool.calls))]
        # A whole workflow's files cannot be told from its other arguments, and so cannot be moved.
        self._workflows = [] if real_cores else usable
        if not self._tools:
            wanted = "durations, and steps that survive a server's restart"
            wanted += " and need no other step" if real_cores else ""
            raise InputError(f"{name}: no episode can be drawn from it; that takes workflows with {wanted}")

    def draw(self, count: int, seed: int) -> list[Episode]:
        """The families take turns. A larger count adds episodes, and changes none."""
        families = [name for name in FAMILIES if self._workflows or name != "whole-workflows"]
        turns = ((family, number) for number in counting(1) for family in families)
        return [self._episode(*next(turns), seed) for _ in range(count)]

    def _episode(self, family: str, number: int, seed: int) -> Episode:
        chance = random.Random(fingerprint([seed, family, number]))
        cores = self._real_cores or chance.choice(CORES)
        outline = FAMILIES[family](Material(chance, cores, self._tools, self._workflows))
        draft = _Draft(chance, self._servers, is_real=bool(self._real_cores))
        workflows = [
            draft.workflow(one, f"w{index}") if isinstance(one, Workflow) else draft.batch(one, f"w{index}")
            for index, one in enumerate(outline.arrivals, start=1)
        ]
        at_s, load, arrivals = 0.0, chance.uniform(*_LOAD), []
        for workflow in workflows:
            arrivals.append({"at_s": round(at_s, 2), "workflow": workflow})
            at_s += chance.expovariate(1) * _work_s(workflow) / cores / load
        largest_mb = max(draft.peak_mb(step) for one in workflows for step in one["steps"].values())
        capacity = {"cpu": cores} | (
            {"memory_mb": math.ceil(largest_mb * outline.memory)} if largest_mb else {}
        )
        data = {
            "id": f"{family}-{number:02}",
            "family": family,
            "origin": f"Drawn from the samples of {self._name}.",
            "scaled": not self._real_cores,
            "capacity": capacity | _ration(outline, workflows, cores, chance),
            "servers": draft.used_servers,
            "arrivals": arrivals,
        }
        return validate(Episode, data, self._name)


class _Draft:
    """Writes one episode's steps, each tool's figures scaled by factors of its own."""

    def __init__(self, chance: random.Random, servers: dict[str, Server], is_real: bool) -> None:
        self._chance, self._servers, self._is_real = chance, servers, is_real
        self._factors: dict[object, dict[str, float]] = {}
        self.used_servers: dict[str, Data] = {}

    def batch(self, calls: Batch, folder: str) -> Data:
        steps, inputs = {}, dict[str, Any]()
        for number, (tool, position) in enumerate(calls, start=1):
            call = tool.nearest(position)
            figures = call.draw(self._chance) if self._is_real else tool.between(position, self._chance)
            steps[f"c{number}"] = self._step(call, figures, f"{folder}/c{number}")
            inputs |= self._inputs(call, f"{folder}/c{number}")
        return {"steps": steps, "inputs": inputs}

    def workflow(self, workflow: Workflow, folder: str) -> Data:
        steps = {}
        for name, step in workflow.steps.items():
            call = MeasuredCall(step, workflow.inputs)
            steps[name] = self._step(call, call.draw(self._chance), folder)
            steps[name] |= {"needs": step.needs, "exclusive": [f"{folder}/{one}" for one in step.exclusive]}
            units = {quota: step.demand[quota] for quota in workflow.quotas.limits if quota in step.demand}
            steps[name]["demand"] |= units
        return {"steps": steps, "quotas": workflow.quotas}

    def peak_mb(self, step: Data) -> float:
        resident = self.used_servers.get(step["server"], {}).get("resident", {}).get("memory_mb", 0)
        return float(resident + max(step["demand"].get("memory_mb", 0), step.get("retained_mb", 0)))

    def _step(self, call: MeasuredCall, figures: Figures, folder: str) -> Data:
        server, tool = call.step.server, call.step.tool
        if server:
            known = self._servers.get(server, Server())
            self.used_servers[server] = Server(resident=known.resident, startup_s=known.startup_s).to_data()
        if not self._is_real and (server, tool) not in self._factors:
            drawn = [(names, 2 ** self._chance.uniform(-1, 1)) for names in _SCALED_TOGETHER]
            self._factors[server, tool] = {name: factor for names, factor in drawn for name in names}
        factors = self._factors.get((server, tool), {})
        step: Data = {
            name: round(figure * factors.get(name, 1), 1 if name in ("cpu", *_SCALED_TOGETHER[1]) else 3)
            for name, figure in figures.items()
        }
        demand = {name: step.pop(name) for name in ("cpu", "memory_mb") if name in step}
        arguments = moved(call.step.arguments, call.inputs, folder) if self._is_real else {}
        return {"server": server, "tool": tool, "arguments": arguments, **step, "demand": demand}

    def _inputs(self, call: MeasuredCall, folder: str) -> Data:
        if not self._is_real:
            return {}
        return {folder: {"kind": "folder"}} | {f"{folder}/{path}": one for path, one in call.inputs.items()}


def _work_s(workflow: Data) -> float:
    """The time that its calls take on one core. A call with no figure for CPU counts as one core."""
    return float(
        sum(step["duration_s"] * step["demand"].get("cpu", 1) for step in workflow["steps"].values())
    )


def _ration(outline: Outline, workflows: list[Data], cores: int, chance: random.Random) -> dict[str, str]:
    """Makes the rationed tools' calls take a unit each, and returns a quota that spreads them out."""
    tools = {(tool.server, tool.name) for tool in outline.rationed}
    steps = [
        step for one in workflows for step in one["steps"].values() if (step["server"], step["tool"]) in tools
    ]
    if not steps:
        return {}
    for step in steps:
        step["demand"][QUOTA] = 1
    windows = chance.randint(3, 5)
    window_s = chance.uniform(1.2, 2) * sum(map(_work_s, workflows)) / cores / (windows - 1)
    return {QUOTA: f"{math.ceil(len(steps) / windows)}/{max(round(window_s, 1), 0.1)}s"}
