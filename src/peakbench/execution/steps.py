"""Running a job's steps as their turns come, each in a new process unless its server's is shared."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from peakbench.core.errors import suggestion
from peakbench.core.units import thousandths
from peakbench.execution.dispatcher import Dispatcher
from peakbench.execution.job import ExecutionJob
from peakbench.execution.metered_workspace import MeteredWorkspace
from peakbench.mcp.client import Connection, connect
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import run_step
from peakbench.scheduling.ledger import Ledger
from peakbench.system.process import ServerError
from peakbench.traces import Call, Outcome, Overflow, ServerEvent, TraceWriter
from peakbench.workflow.references import BadReference

MAX_DETAIL_CHARACTERS = 1200


class StepRunner:
    """Runs a job's steps and writes each to the trace.

    `kills` counts the processes that a memory limit has killed so far.
    """

    def __init__(
        self, job: ExecutionJob, workspace: MeteredWorkspace, trace: TraceWriter, kills: Callable[[], int]
    ) -> None:
        self._job, self._workspace, self._trace, self._kills = job, workspace, trace, kills
        self._dispatcher = Dispatcher(job)
        self._profiled = Ledger(job.case.problem.limits, job.case.problem.windows)
        self._changed = asyncio.Event()
        self._results: dict[str, CallResult] = {}
        self._idle_servers: dict[str, Connection] = {}
        self._kills_before: dict[tuple[str, str], int] = {}
        self._ran_beside_sibling: set[str] = set()
        """The steps that have run beside another of the same server."""
        self._steps_left = Counter(map(job.server, job.workflow.steps))
        self.calls: dict[str, Call] = {}
        self.notes: dict[str, str] = {}
        """What was found out about a server, by its name."""

    async def run(self) -> None:
        """Run every step. When one fails, only the steps that need it are left out."""
        for step in self._dispatcher.ready_at:
            self._record(step, queued_s=0)
        try:
            async with asyncio.TaskGroup() as tasks:
                while self._dispatcher.waiting or self._dispatcher.running:
                    self._changed.clear()
                    now = thousandths(self._trace.now())
                    for step in self._dispatcher.take(now):
                        self._admit(step)
                        tasks.create_task(self._run_step(step))
                    await self._wait_until(self._dispatcher.next_time(now))
        except asyncio.CancelledError:
            for step in self._job.workflow.steps:
                if step not in self.calls or self.calls[step].end_s is None:
                    self._end(step, "cancelled")
            raise

    async def _wait_until(self, due: int | None) -> None:
        try:
            async with asyncio.timeout(None if due is None else due / 1000 - self._trace.now()):
                await self._changed.wait()
        except TimeoutError:
            return

    def _admit(self, step: str) -> None:
        now, server = self._trace.now(), self._job.server(step)
        causes = [(since / 1000, cause) for since, cause in self._dispatcher.wait_causes[step]]
        self._record(
            step,
            start_s=now,
            waited_for=causes[-1][1] if causes else "",
            wait_causes=causes if len(causes) > 1 else None,
            expected=self._job.workflow.load(step),
        )
        if len(together := self._dispatcher.running.intersection(self._job.steps_on(server))) > 1:
            self._ran_beside_sibling |= together
        if server not in self._idle_servers:
            self._kills_before[self._process_of(step)] = self._kills()
        ledger, load = self._profiled, self._job.case.problem.loads[step]
        ledger.expire(thousandths(now))
        for name, amount in load.items():
            if amount > ledger.free[name]:
                needed = ledger.limits[name] - ledger.free[name] + amount
                self._trace.write(Overflow(now, step, name, needed / 1000, ledger.limits[name] / 1000))
        ledger.hold(step, load, thousandths(now))

    async def _run_step(self, step: str) -> None:
        name = self._job.server(step)
        try:
            server = self._idle_servers.pop(name, None) or await self._start(name)
        except ServerError as error:
            if step in self._ran_beside_sibling and not self._was_killed(step):
                self._retry_alone(step, error)
            else:
                self._end(step, "failed", str(error))
                await self._release(step)
        else:
            await self._call(step, server)
            if name in self._job.shared:
                self._idle_servers[name] = server
            else:
                await self._stop(server)
            await self._release(step)
        self._profiled.release(step)
        self._changed.set()

    async def _call(self, step_id: str, server: Connection) -> None:
        step = self._job.workflow.steps[step_id]
        if step.tool not in server.tools:
            hint = suggestion(step.tool or "", server.tools)
            self._end(step_id, "error", f"server {step.server!r} has no tool {step.tool!r}{hint}")
            return
        self._record(step_id, sent_s=self._trace.now())
        self._dispatcher.sent(step_id, thousandths(self._trace.now()))
        self._changed.set()  # A quota's window may have opened.
        try:
            self._results[step_id], failure = await run_step(
                step, server, self._workspace.folder, self._results
            )
            self._end(step_id, "error" if failure else "ok", failure or "")
        except BadReference as error:
            self._end(step_id, "error", str(error))
        except ServerError as error:
            self._end(step_id, "failed", str(error))

    async def _release(self, step: str) -> None:
        """Stops each shared process that no step will use again, and only then frees the step's share."""
        call, server = self.calls[step], self._job.server(step)
        self._steps_left[server] -= 1
        if not self._steps_left[server] and server in self._idle_servers:
            await self._stop(self._idle_servers.pop(server))
        if call.outcome == "ok":
            for after in self._dispatcher.finish(step, thousandths(call.end_s or 0)):
                self._record(after, queued_s=self._dispatcher.ready_at[after] / 1000)
            return
        for lost in self._dispatcher.fail(step):
            self._end(lost, "refused", f"it needs {step}")
            self._steps_left[self._job.server(lost)] -= 1
        unneeded = [name for name in self._idle_servers if not self._steps_left[name]]
        await asyncio.gather(*[self._stop(self._idle_servers.pop(name)) for name in unneeded])

    def _retry_alone(self, step: str, error: ServerError) -> None:
        """Queue the step again, to run with no other process of its server, as a locked database needs."""
        note = f"The steps of {error.name} ran one at a time: a second process {error.cause}."
        self.notes.setdefault(error.name, note)
        self._trace.write(ServerEvent(self._trace.now(), error.name, "failed", error.cause))
        self._ran_beside_sibling.remove(step)
        self._dispatcher.retry_alone(step)

    async def _start(self, name: str) -> Connection:
        server = await connect(self._job.specs[name], self._workspace)
        self._trace.write(ServerEvent(self._trace.now(), name, "started"))
        return server

    async def _stop(self, server: Connection) -> None:
        self._workspace.read()
        await server.stop()
        self._trace.write(ServerEvent(self._trace.now(), server.spec.name, "stopped"))

    def _was_killed(self, step: str) -> bool:
        """Says whether the memory limit has killed the server or a child of it since the server began."""
        return self._kills() > self._kills_before[self._process_of(step)]

    def _process_of(self, step: str) -> tuple[str, str]:
        server = self._job.server(step)
        return server, "" if server in self._job.shared else step

    def _end(self, step: str, outcome: Outcome, detail: str = "") -> None:
        if outcome in ("error", "failed") and self._was_killed(step):
            outcome = "killed"
            self._trace.write(
                ServerEvent(self._trace.now(), self._job.server(step), "killed", "out of memory")
            )
        self._record(step, end_s=self._trace.now(), outcome=outcome, detail=detail[:MAX_DETAIL_CHARACTERS])

    def _record(self, step_id: str, **known: Any) -> None:
        step = self._job.workflow.steps[step_id]
        call = self.calls.get(step_id) or Call(step_id, step.server or "", step.tool or "", self._trace.now())
        self.calls[step_id] = replace(call, **known)
        self._trace.write(self.calls[step_id])
