"""One execution from start to end: a fresh workspace, the steps, the checks, and the trace."""

import asyncio
import signal
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError, first_fault
from peakbench.core.scratch import scratch_folder
from peakbench.execution.job import ExecutionJob
from peakbench.execution.metered_workspace import MeteredWorkspace
from peakbench.execution.prediction import predict
from peakbench.execution.steps import StepRunner
from peakbench.system.cgroups import MemoryGroup, NoCgroup
from peakbench.system.machine import own_machine
from peakbench.system.meter import why_time_only
from peakbench.traces import TraceWriter, trace_name
from peakbench.workflow.measurement import Provenance
from peakbench.workspace.checks import failed_checks
from peakbench.workspace.inputs import make_inputs


def trace_path(job: ExecutionJob, folder: Path) -> Path:
    return folder / trace_name(f"{job.workflow.id[:60]}-{job.policy}")


def execute(job: ExecutionJob, path: Path, enforce: bool = False, folder: Path | None = None) -> None:
    """Run the job on its servers, and write the trace to `path`.

    The workspace is `folder`, which stays, or else a temporary one. SIGINT and SIGTERM end the execution in
    order, and the trace says so.
    """
    if folder and folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder}: a workspace must be a new or empty folder")
    with ExitStack() as stack:
        group = stack.enter_context(_memory_group(job)) if enforce else None
        if folder is None:
            folder = stack.enter_context(scratch_folder()) / "workspace"
        make_inputs(job.workflow.inputs, folder)
        about = _about(job, enforce)
        # The prediction rests on the workflow's figures, so memory is measured as they were.
        method = (job.workflow.provenance or Provenance()).memory_method
        trace = stack.enter_context(TraceWriter(path, "execute", job.case.capacity, about, method))
        workspace = MeteredWorkspace(folder, group.prefix if group else (), trace)
        runner = StepRunner(job, workspace, trace, lambda: group.kills if group else 0)
        asyncio.run(_run(runner, workspace))
        summary: dict[str, Any] = {"notes": list(runner.notes.values())}
        if group:
            summary["kills"] = group.kills
        if all(call.outcome == "ok" for call in runner.calls.values()):
            summary["failed_checks"] = failed_checks(job.workflow.checks, folder)
        trace.finish(summary)


async def _run(runner: StepRunner, workspace: MeteredWorkspace) -> None:
    async with workspace:
        recording = asyncio.create_task(workspace.keep_recording())
        steps = asyncio.create_task(runner.run())
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, steps.cancel)
        await asyncio.wait([steps, recording], return_when=asyncio.FIRST_COMPLETED)
        faults: list[BaseException | None] = []
        for task in (steps, recording):  # If the recording ended first, the trace cannot be written.
            task.cancel()
            faults += await asyncio.gather(task, return_exceptions=True)
        for fault in faults:
            if isinstance(fault, Exception):
                raise first_fault(fault)


def _memory_group(job: ExecutionJob) -> MemoryGroup:
    if (limit_mb := job.case.capacity.limits.get("memory_mb")) is None:
        raise InputError("--enforce needs a memory capacity: give --capacity memory_mb=N, or --machine")
    try:
        return MemoryGroup(limit_mb)
    except NoCgroup as error:
        raise InputError(f"--enforce: {error}; without it, the load is still measured") from None


def _about(job: ExecutionJob, enforce: bool) -> dict[str, Any]:
    caveats = [
        f"The load of {name} is not measured: {why}."
        for name, spec in job.specs.items()
        if (why := why_time_only(spec))
    ]
    if untimed := [
        name for name in job.specs if job.workflow.server_of(job.steps_on(name)[0]).startup_s is None
    ]:
        caveats.append(f"The prediction leaves out the untimed start-up of {', '.join(untimed)}.")
    return {
        "workflow": job.workflow.id,
        "policy": job.policy,
        "enforced": enforce,
        "checks": len(job.workflow.checks),
        "notes": [*job.notes(), *caveats],
        "prediction": asdict(predict(job, own_machine().cores)),
    }
