"""Plays an episode on real servers, under a real memory limit, and writes its trace."""

import asyncio
import math
import os
import shutil
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.scratch import scratch_folder
from peakbench.core.units import thousandths
from peakbench.episodes.episode import Episode
from peakbench.episodes.playthrough import Answer, Playthrough, State
from peakbench.episodes.record import Play
from peakbench.execution.metered_workspace import MeteredWorkspace
from peakbench.mcp.client import Connection
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import run_step
from peakbench.simulation import CallCost, End
from peakbench.system.cgroups import MemoryGroup, NoCgroup
from peakbench.system.meter import CPU_WINDOW_S, Span, TreeMeter
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from peakbench.traces import Call, ServerEvent, TraceWriter, read_trace
from peakbench.workflow.inputs import Recipe
from peakbench.workflow.references import BadReference
from peakbench.workspace.inputs import make_inputs

AsyncDecide = Callable[[State], Awaitable[Answer]]


def check_can_run(episode: Episode) -> None:
    """Refuses an episode whose figures or machine could not be real here."""
    if episode.scaled:
        raise InputError(
            f"--real: the figures of {episode.id} are scaled, so no server has them; name a suite such as "
            "heavy, and episodes are drawn from it with their measured figures"
        )
    cores, own = episode.limits.limits.get("cpu"), len(os.sched_getaffinity(0))
    if cores and (cores > own or cores != int(cores)):
        raise InputError(f"--real: {episode.id} needs {cores:g} cores; here it can have from 1 to {own}")
    if limit_mb := episode.limits.limits.get("memory_mb"):
        try:
            MemoryGroup(limit_mb).close()
        except NoCgroup as error:
            raise InputError(f"--real needs a memory limit, but {error}") from None
    _taskset()
    _all_inputs(episode)


async def play_for_real(
    episode: Episode, specs: Mapping[str, ServerSpec], decide: AsyncDecide, limit_ms: float, path: Path
) -> Play:
    """All the episode's workflows share one fresh workspace. A call that fails but for a kill ends it."""
    limits = episode.limits.limits
    with ExitStack() as stack:
        group = stack.enter_context(MemoryGroup(limits["memory_mb"])) if "memory_mb" in limits else None
        cores = sorted(os.sched_getaffinity(0))[: int(limits.get("cpu", 0)) or None]
        prefix = [*(group.prefix if group else ()), _taskset(), "-c", ",".join(map(str, cores))]
        folder = stack.enter_context(scratch_folder()) / "workspace"
        make_inputs(_all_inputs(episode), folder)
        about = {"episode": episode.id, "enforced": bool(group)}
        trace = stack.enter_context(TraceWriter(path, "episodes", episode.limits, about))
        async with MeteredWorkspace(folder, prefix, trace) as workspace:
            machine = _RealMachine(episode, specs, workspace, trace, lambda: group.kills if group else 0)
            play = Playthrough(episode, machine)
            error = await machine.run(play, decide, limit_ms)
        record = play.record([], error)
        for number, one in enumerate(record.attempts):
            cost, times = episode.calls[one.call].cost, (time / 1000 for time in one[1:5])
            call = Call(f"{one.call} #{number}", cost.server or "", cost.tool, *times)  # type: ignore[arg-type]
            trace.write(replace(call, outcome=one.outcome))  # type: ignore[arg-type]
        trace.finish({"kills": group.kills} if group else {})
    memory = [(thousandths(load.at_s), round(load.used["memory_mb"])) for load in read_trace(path).loads]
    return record.model_copy(update={"real": True, "memory": memory, "trace": path.name})


def _taskset() -> str:
    """Its full path, since a server may have a PATH of its own."""
    if not (path := shutil.which("taskset")):
        raise InputError("--real needs the program taskset, from util-linux")
    return path


def _all_inputs(episode: Episode) -> dict[str, Recipe]:
    inputs: dict[str, Recipe] = {}
    for arrival in episode.arrivals:
        for path, recipe in arrival.workflow.inputs.items():
            if inputs.setdefault(path, recipe) != recipe:
                raise InputError(
                    f"{episode.id}: its workflows share a workspace, but two make {path} differently"
                )
    return inputs


@dataclass(eq=False)
class _Process:
    id: str
    server: Connection
    resident_mb: float | None = None
    started_s: float = 0
    sent_s: float | None = None
    cpu: float = 0
    cpu_read: tuple[float, float] | None = None
    """When its CPU time was last read, and that time."""


class _RealMachine:
    """Starts and stops server processes as the simulator does, and reads their meters."""

    def __init__(
        self,
        episode: Episode,
        specs: Mapping[str, ServerSpec],
        workspace: MeteredWorkspace,
        trace: TraceWriter,
        kills: Callable[[], int],
    ) -> None:
        self._episode, self._specs, self._workspace = episode, specs, workspace
        self._trace, self._kills = trace, kills
        self._busy: dict[str, _Process] = {}
        self._idle: dict[str, _Process] = {}
        self._count = 0
        self._results: dict[str, dict[str, CallResult]] = {name: {} for name in episode.named_arrivals}
        self._tasks: set[asyncio.Task[None]] = set()
        self._ends: list[End] = []
        self._fault: BaseException | None = None
        self._changed = asyncio.Event()

    async def run(self, play: Playthrough, decide: AsyncDecide, limit_ms: float) -> str | None:
        """Plays to the end. Returns why it could not, if a call or the scheduler failed."""
        self._spawn(self._workspace.keep_recording())
        try:
            while True:
                self._update(play)
                if play.finished or play.stalled or play.now_ms >= limit_ms:
                    return None
                if play.must_ask:
                    answer = await decide(play.observe())
                    self._update(play)
                    play.obey(answer)
                    continue
                due_ms = min(play.next_ms, limit_ms)
                with suppress(TimeoutError):
                    async with asyncio.timeout(
                        due_ms / 1000 - self._trace.now() if due_ms < math.inf else None
                    ):
                        await self._changed.wait()
        except PeakBenchError as error:
            return str(error)
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def start(self, call: str, cost: CallCost) -> None:
        own = [one for one in self.idle_processes() if one["server"] == cost.server]
        if own:
            process = self._idle.pop(min(own, key=lambda one: one["memory_mb"])["id"])
        else:
            self._count += 1
            # A probe that fails is tried again on a new process, which would hide a kill.
            spec = replace(self._specs[cost.server or ""], handshake=True)
            process = _Process(f"p{self._count}", Connection(spec, self._workspace))
        process.started_s, process.sent_s, process.cpu, process.cpu_read = self._trace.now(), None, 1, None
        self._busy[call] = process
        self._spawn(self._serve(call, process))

    def stop(self, process: str) -> None:
        server = self._idle.pop(process).server
        if server.process:
            server.process.kill()  # At once, since the memory may be needed at once.
        self._spawn(server.stop())
        self._trace.write(ServerEvent(self._trace.now(), server.spec.name, "stopped"))

    def running(self) -> list[State]:
        return [
            {
                "id": call,
                "started_s": round(one.started_s, 3),
                "memory_mb": self._memory_mb(one),
                "cpu": self._cpu(one),
                "starting": one.sent_s is None,
            }
            for call, one in self._busy.items()
        ]

    def idle_processes(self) -> list[State]:
        for one in [one for one in self._idle.values() if one.server.ended.done()]:
            self.stop(one.id)
        return [
            {"id": one.id, "server": one.server.spec.name, "memory_mb": self._memory_mb(one)}
            for one in self._idle.values()
        ]

    def _update(self, play: Playthrough) -> None:
        if self._fault:
            raise self._fault
        self._changed.clear()
        for end in self._ends:
            process = self._busy.pop(end.call)
            if end.outcome == "ok":
                self._idle[process.id] = process
        ends, self._ends = self._ends, []
        play.update(thousandths(self._trace.now()), ends)

    def _spawn(self, work: Awaitable[None]) -> None:
        async def watched() -> None:
            try:
                await work
            except Exception as error:
                self._fault = self._fault or error
                self._changed.set()

        self._tasks.add(task := asyncio.create_task(watched()))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, call_id: str, process: _Process) -> None:
        workflow, server, kills = self._episode.calls[call_id].workflow, process.server, self._kills()
        step_id, results = call_id.removeprefix(f"{workflow}/"), self._results[workflow]
        step, span = self._episode.named_arrivals[workflow].workflow.steps[step_id], None
        try:
            if process.resident_mb is None:
                await server.connect()
                self._workspace.read()
                process.resident_mb = self._memory_mb(process)
                self._trace.write(ServerEvent(self._trace.now(), server.spec.name, "started"))
            process.sent_s, meter = self._trace.now(), self._meter(process)
            span = meter.begin() if meter else None
            results[step_id], failure = await run_step(step, server, self._workspace.folder, results)
        except (ServerError, BadReference) as error:
            failure = str(error)
        if failure and self._kills() == kills:
            raise PeakBenchError(f"{call_id} failed, though nothing was killed: {failure[:600]}")
        self._ends.append(self._end(call_id, process, span, is_killed=bool(failure)))
        self._changed.set()
        if failure:  # The kernel may have killed only a child of the server.
            self._trace.write(ServerEvent(self._trace.now(), server.spec.name, "killed", "out of memory"))
            await server.stop()

    def _end(self, call: str, process: _Process, span: Span | None, is_killed: bool) -> End:
        peak_mb, cpu_ms = self._memory_mb(process), 0.0
        if span and (meter := self._meter(process)):
            meter.end(span)
            peak_mb, cpu_ms = span.peak["memory_mb"], 1000 * span.cpu_s
        sent_ms = None if process.sent_s is None else 1000 * process.sent_s
        return End(
            call, "killed" if is_killed else "ok", process.id, sent_ms, cpu_ms, peak_mb, process.resident_mb
        )

    def _meter(self, process: _Process) -> TreeMeter | None:
        return self._workspace.meter_of(process.server.process)

    def _memory_mb(self, process: _Process) -> float:
        return round(meter.size["memory_mb"], 1) if (meter := self._meter(process)) else 0

    def _cpu(self, process: _Process) -> float:
        """The cores in use since the reading before, once that is long enough ago to tell."""
        if meter := self._meter(process):
            then, cpu_s = process.cpu_read = process.cpu_read or (meter.read_at, meter.cpu_s)
            if meter.read_at - then >= CPU_WINDOW_S:
                process.cpu = round((meter.cpu_s - cpu_s) / (meter.read_at - then), 2)
                process.cpu_read = meter.read_at, meter.cpu_s
        return process.cpu
