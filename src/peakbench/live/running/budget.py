"""What a trial's gate is told: each tool's cost, its locks, and the room above the idle servers."""

import math
from collections.abc import Mapping
from dataclasses import replace

from peakbench.admission.state import MEMORY, SIZES
from peakbench.core.units import rounded
from peakbench.live.task import Task
from peakbench.system.machine import own_machine
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile, ToolProfile

MARGIN = 1.25
LEAST_HEADROOM_MB = 100
UNPROFILED_HEADROOM_MB = 500


def profiles_of(task: Task, given: Mapping[str, ServerProfile]) -> dict[str, ServerProfile]:
    """The gate knows tools, not steps, so a tool costs the most that any of its steps did."""
    profiles = {}
    for server in task.server_names:
        tools: dict[str, ToolProfile] = {}
        for step in task.steps.values():
            if step.server == server and step.tool and step.duration_s is not None:
                known = tools.get(step.tool, ToolProfile())
                demands = [known.demand, step.demand, *(_kept(sample.demand) for sample in step.samples)]
                most = {name: max(one.get(name, 0) for one in demands) for one in demands for name in one}
                duration_s = max(known.duration_s or 0, step.duration_s)
                tools[step.tool] = ToolProfile(duration_s=duration_s, demand=most)
        stated = task.servers[server].resident if server in task.servers else {}
        unmeasured = {name: amount for name, amount in stated.items() if name not in SIZES}
        base = given.get(server, ServerProfile(resident=unmeasured))
        profiles[server] = base.model_copy(update={"tools": tools | base.tools})
    return profiles


def with_locks(spec: ServerSpec, task: Task) -> ServerSpec:
    locks = dict(spec.exclusive)
    for step in task.steps.values():
        if step.server == spec.name and step.tool and step.exclusive:
            locks[step.tool] = (*locks.get(step.tool, ()), *step.exclusive)
    return replace(spec, exclusive=locks)


def capacity_for(
    task: Task, headroom: Capacity, profiles: Mapping[str, ServerProfile], idle: Mapping[str, float]
) -> Capacity:
    """By default any one known call fits, so that an overload comes of how the calls were made."""
    tools = [tool for profile in profiles.values() for tool in profile.tools.values()]
    heaviest = max((tool.demand[MEMORY] for tool in tools if MEMORY in tool.demand), default=None)
    room = UNPROFILED_HEADROOM_MB if heaviest is None else max(heaviest * MARGIN, LEAST_HEADROOM_MB)
    usual = Capacity({"cpu": rounded(own_machine().cores), MEMORY: math.ceil(room)})
    return _above(headroom, idle).over(task.capacity).over(task.quotas).over(_above(usual, idle))


def _above(headroom: Capacity, idle: Mapping[str, float]) -> Capacity:
    limits = {name: limit + math.ceil(idle.get(name, 0)) for name, limit in headroom.limits.items()}
    return replace(headroom, limits=limits)


def _kept(demand: Mapping[str, float]) -> dict[str, float]:
    return {name: amount for name, amount in demand.items() if name in SIZES}
