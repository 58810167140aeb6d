"""One run of a built workflow with its steps in parallel, as `execute` makes it."""

from pathlib import Path

from peakbench.building.drafts import Draft, DraftFailed
from peakbench.core.scratch import scratch_folder
from peakbench.execution.job import ExecutionJob
from peakbench.execution.metered_workspace import MeteredWorkspace
from peakbench.execution.steps import StepRunner
from peakbench.scoring.machines import given_case
from peakbench.traces import TraceWriter
from peakbench.workflow.model import Workflow

IN_PARALLEL = "with the steps in parallel on the full inputs"


async def run_in_parallel(draft: Draft, built: Workflow, folder: Path) -> None:
    """Starts each step as soon as its needs, locks and limits allow. Raises DraftFailed if one fails."""
    # Unlike asap, this policy waits for a quota, whose service would else refuse the call.
    job = ExecutionJob.of(given_case(built), draft.specs.__getitem__, "critical-path")
    with (
        scratch_folder() as scratch,
        TraceWriter(scratch / "trace", "execute", job.case.capacity, {}) as trace,
    ):
        async with MeteredWorkspace(folder, (), trace) as workspace:
            runner = StepRunner(job, workspace, trace, kills=lambda: 0)
            await runner.run()
    for step, call in runner.calls.items():
        if call.outcome not in ("ok", "refused"):
            raise DraftFailed(f"{IN_PARALLEL}, step {step!r} failed: {call.detail}")
