"""A trial's own gate, and what it is told: each tool's cost and locks, and the capacity."""

import asyncio
import math
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from peakbench.admission.state import MEMORY, SIZES
from peakbench.core.units import rounded
from peakbench.gate.admission_queue import AdmissionQueue
from peakbench.gate.callbacks import Callbacks
from peakbench.gate.costs import Costs
from peakbench.gate.http_access import Access
from peakbench.gate.http_server import HttpFront
from peakbench.gate.recorder import Recorder
from peakbench.gate.relay import McpRelay
from peakbench.gate.routing import Directory
from peakbench.gate.upstream import UpstreamServer
from peakbench.live.running.job import TrialJob
from peakbench.live.running.trial_shell import TrialShell, kind_of_command
from peakbench.live.task import Task, is_shell_step
from peakbench.mcp.listings import TOOLS
from peakbench.mcp.raw_client import OWN_HELLO
from peakbench.mcp.results import CallResult
from peakbench.mcp.rpc import part
from peakbench.mcp.steps import failure_in
from peakbench.system.machine import own_machine
from peakbench.system.server_spec import ServerSpec
from peakbench.traces import Call
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile, ToolProfile
from peakbench.workspace.workspace import Workspace

_MAX_FAILURE_LENGTH = 500
MARGIN = 1.25
LEAST_HEADROOM_MB = 100
UNPROFILED_HEADROOM_MB = 500


class CallLog(Recorder):
    """Records a trial's trace, with arguments for the audit, and of results only the text of a failure."""

    def __init__(self, capacity: Capacity, folder: Path, watch: bool, workspace: Path) -> None:
        super().__init__(capacity, folder, content=True, watch=watch)
        self._workspace = workspace
        self.finished: list[Call] = []

    def ended(self, call_id: str, outcome: str, detail: str = "", result: Any = None) -> None:
        if (call := self._calls.get(call_id)) and outcome in ("ok", "error"):
            is_rpc_error = outcome == "error" and not part(result).get("isError")
            said = CallResult.of({"error" if is_rpc_error else "result": result or {"message": detail}})
            self.finished.append(call)
            if failure := failure_in(said, part(call.arguments), self._workspace):
                outcome, detail = "error", failure[:_MAX_FAILURE_LENGTH]
        super().ended(call_id, outcome, detail)


class TrialGate:
    """Its servers are measured before the harness starts, and it stores nothing that it learns."""

    def __init__(self, job: TrialJob, specs: Mapping[str, ServerSpec], workspace: Workspace) -> None:
        self._job, self._workspace = job, workspace
        self._profiles = profiles_of(job.task, job.conditions.profiles)
        self._queue = AdmissionQueue(job.conditions.headroom.over(job.task.capacity), watch=True)
        self._callbacks = Callbacks()
        self._upstreams = [self._upstream(with_locks(spec, job.task)) for spec in specs.values()]
        shell_costs = Costs(job.task.shell_name, self._queue.capacity, self._profiles[job.task.shell_name])
        self.shell = TrialShell(self._queue, shell_costs)
        self.capacity = Capacity()
        self.idle_mb: float | None = None
        self.all_measured = False

    @asynccontextmanager
    async def open(self, traces: Path, describe_costs: bool) -> AsyncIterator[tuple[HttpFront, CallLog]]:
        """Start the servers and set the budget. Raises ServerError if a server does not start."""
        directory = Directory(self._upstreams, describe_costs)
        relay = McpRelay(directory, self._callbacks)
        try:
            await asyncio.gather(*map(self._start, self._upstreams), return_exceptions=True)
            if failure := next((one.failure for one in self._upstreams if one.failure), None):
                raise failure
            async with self.shell.serving():
                yield HttpFront(relay, Access("127.0.0.1", 0)), self._set_budget(traces)
        finally:
            await relay.close()
            self._queue.close()

    def harmless_to_repeat(self) -> set[tuple[str, str]]:
        """List the tools whose servers say that they change nothing, or nothing more the second time."""
        return {
            (one.name, tool["name"])
            for one in self._upstreams
            for tool in (one.listing.items(TOOLS) if one.listing else ())
            if any(part(tool, "annotations").get(hint) for hint in ("readOnlyHint", "idempotentHint"))
        }

    def _upstream(self, spec: ServerSpec) -> UpstreamServer:
        costs = Costs(
            spec.name, self._queue.capacity, self._profiles[spec.name], spec.exclusive, remote=spec.remote
        )
        return UpstreamServer(spec, costs, self._workspace, self._queue, self._callbacks.hear)

    async def _start(self, upstream: UpstreamServer) -> None:
        upstream.hello = dict(OWN_HELLO)
        await upstream.main.ready()

    def _set_budget(self, traces: Path) -> CallLog:
        job, hosts = self._job, [one.main.host for one in self._upstreams]
        measured = [host.meter.size for host in hosts if host.meter]
        assumed = [host.costs.model.resident for host in hosts if not host.meter]
        idle = {name: sum(size.get(name, 0) for size in (*measured, *assumed)) for name in SIZES}
        self.idle_mb = round(sum(size[MEMORY] for size in measured), 1) if measured else None
        self.all_measured = not assumed
        self.capacity = capacity_for(job.task, job.conditions.headroom, self._profiles, idle)
        limits = self.capacity.limits
        room = {name: max(int(limits[name] - idle[name]), 1) for name in SIZES if name in limits}
        for host in hosts:
            # A call's cost is on top of its server's, so it is the headroom that a model must fit it into.
            host.costs.capacity = replace(self.capacity, limits={**limits, **room})
        log = CallLog(self.capacity, traces, not job.slot.admission, self._workspace.folder)
        self._queue.set_budget(self.capacity, log, watch=not job.slot.admission)
        return log


def profiles_of(task: Task, given: Mapping[str, ServerProfile]) -> dict[str, ServerProfile]:
    """Turn a task's figures into profiles, in which a tool costs the most that any of its steps did."""
    profiles = {}
    for server in (*task.server_names, task.shell_name):
        tools: dict[str, ToolProfile] = {}
        for step in task.steps.values():
            owner, tool = step.server, step.tool
            if is_shell_step(step):
                owner, tool = task.shell_name, kind_of_command(str(step.arguments["command"])).name
            if owner == server and tool and step.duration_s is not None:
                known = tools.get(tool, ToolProfile())
                demands = [known.demand, step.demand, *(_kept(sample.demand) for sample in step.samples)]
                most = {name: max(one.get(name, 0) for one in demands) for one in demands for name in one}
                duration_s = max(known.duration_s or 0, step.duration_s)
                tools[tool] = ToolProfile(duration_s=duration_s, demand=most)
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
    """Choose a trial's capacity. By default any one known call fits, so only overlapping ones overload."""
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
