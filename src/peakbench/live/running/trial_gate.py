"""A trial's own gate. Its servers are measured before the harness starts, and it stores nothing it learns."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from peakbench.admission.state import MEMORY, SIZES
from peakbench.gate.admission_queue import AdmissionQueue
from peakbench.gate.callbacks import Callbacks
from peakbench.gate.costs import Costs
from peakbench.gate.http_access import Access
from peakbench.gate.http_server import HttpFront
from peakbench.gate.recorder import Recorder
from peakbench.gate.relay import McpRelay
from peakbench.gate.routing import Directory
from peakbench.gate.upstream import UpstreamServer
from peakbench.live.running.budget import capacity_for, profiles_of, with_locks
from peakbench.live.running.job import TrialJob
from peakbench.mcp.listings import TOOLS
from peakbench.mcp.raw_client import OWN_HELLO
from peakbench.mcp.results import CallResult
from peakbench.mcp.rpc import part
from peakbench.mcp.steps import failure_in
from peakbench.system.server_spec import ServerSpec
from peakbench.traces import Call
from peakbench.workflow.capacity import Capacity
from peakbench.workspace.workspace import Workspace

_FAILURE_SIZES = 500


class CallLog(Recorder):
    """The trace holds arguments, for the audit, and of results only the text of a failure."""

    def __init__(self, capacity: Capacity, folder: Path, watch: bool, workspace: Path) -> None:
        super().__init__(capacity, folder, content=True, watch=watch)
        self._workspace = workspace
        self.finished: list[tuple[Call, CallResult]] = []

    def ended(self, call_id: str, outcome: str, detail: str = "", result: Any = None) -> None:
        if (call := self._calls.get(call_id)) and outcome in ("ok", "error"):
            said = _as_result(part(result), outcome == "error")
            self.finished.append((call, said))
            if failure := failure_in(said, part(call.arguments), self._workspace):
                outcome, detail = "error", failure[:_FAILURE_SIZES]
        super().ended(call_id, outcome, detail)


class TrialGate:
    def __init__(self, job: TrialJob, specs: Mapping[str, ServerSpec], workspace: Workspace) -> None:
        self._job, self._workspace = job, workspace
        self._profiles = profiles_of(job.task, job.conditions.profiles)
        self._queue = AdmissionQueue(job.conditions.headroom.over(job.task.capacity), watch=True)
        self._callbacks = Callbacks()
        self._upstreams = [self._upstream(with_locks(spec, job.task)) for spec in specs.values()]
        self.capacity = Capacity()
        self.idle_mb: float | None = None
        self.all_measured = False

    @asynccontextmanager
    async def open(self, traces: Path, describe_costs: bool) -> AsyncIterator[tuple[HttpFront, CallLog]]:
        """Raises ServerError if a server does not start."""
        directory = Directory(self._upstreams, describe_costs)
        relay = McpRelay(directory, self._callbacks)
        try:
            await asyncio.gather(*map(self._start, self._upstreams), return_exceptions=True)
            if failure := next((one.failure for one in self._upstreams if one.failure), None):
                raise failure
            yield HttpFront(relay, Access("127.0.0.1", 0)), self._set_budget(traces)
        finally:
            await relay.close()
            self._queue.close()

    def harmless_to_repeat(self) -> set[tuple[str, str]]:
        """The tools whose servers say that they change nothing, or nothing more the second time."""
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


def _as_result(result: Mapping[str, Any], is_error: bool) -> CallResult:
    """Whatever a server sends, be it a result or a JSON-RPC error."""
    content = result.get("content", [{"type": "text", "text": str(result.get("message", ""))}])
    blocks = [block for block in (content if isinstance(content, list) else []) if _is_readable(block)]
    return CallResult(blocks, result.get("structuredContent"), is_error)


def _is_readable(block: Any) -> bool:
    inner = block.get("resource", block) if isinstance(block, dict) else None
    return isinstance(inner, dict) and isinstance(inner.get("text", ""), str)
