"""Building many drafts: one that fails does not stop the others."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from peakbench.building.builder import Attempt, Builder, Findings
from peakbench.building.drafts import Draft
from peakbench.core.documents import read_document
from peakbench.core.errors import PeakBenchError
from peakbench.core.storage import write_json
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import workflow_path


@dataclass
class DraftProgress:
    """A draft, and how far it has come."""

    draft: Draft
    attempt: Attempt | None = None
    faults: Sequence[str | None] = ()
    """For each check, why it failed after the attempt."""
    findings: Findings | None = None
    workflow: Workflow | None = None
    error: str | None = None
    left: bool = False
    """Whether time ran out before its turn."""
    cached: bool = True

    def tried(self, attempt: Attempt, faults: Sequence[str | None]) -> None:
        self.attempt, self.faults = attempt, faults
        self.error = attempt.failure or ("a check fails" if any(faults) else None)


class Batch:
    def __init__(
        self,
        builder: Builder,
        report: Callable[[DraftProgress], None],
        jobs: int = 1,
        stop_after_s: float | None = None,
    ) -> None:
        self._builder, self._report = builder, report
        self._places = asyncio.Semaphore(jobs)
        self._deadline = math.inf if stop_after_s is None else time.monotonic() + stop_after_s
        self._has_worked = False

    async def attempt(self, jobs: Sequence[DraftProgress]) -> None:
        await asyncio.gather(*(self._guarded(job, self._attempt, report=True) for job in jobs))

    async def recover(self, jobs: Sequence[DraftProgress], quiet_if_cached: bool = False) -> None:
        def is_news(job: DraftProgress) -> bool:
            return not quiet_if_cached or not self._builder.is_recovered(job.draft)

        await asyncio.gather(*(self._guarded(job, self._recover, is_news(job)) for job in jobs))

    async def measure(self, jobs: Sequence[DraftProgress], folder: Path) -> None:
        """Starts only when all recovery has ended, and takes one draft at a time."""
        await self.recover(jobs, quiet_if_cached=True)
        for job in jobs:
            if job.findings:
                await self._guarded(job, lambda job: self._measure(job, folder), report=False)

    async def _guarded(
        self, job: DraftProgress, work: Callable[[DraftProgress], Awaitable[None]], report: bool
    ) -> None:
        async with self._places:
            try:
                await work(job)
            except (PeakBenchError, OSError) as error:
                job.error = str(error)
        if job.error or (report and not job.left):
            self._report(job)

    def _may_start(self, job: DraftProgress, cached: bool) -> bool:
        """Some work is always done, so that repeating the command gets to the end."""
        job.cached = cached
        job.left = not cached and self._has_worked and time.monotonic() > self._deadline
        self._has_worked |= not cached
        return not job.left

    async def _attempt(self, job: DraftProgress) -> None:
        if self._may_start(job, cached=False):
            job.tried(*await self._builder.attempt(job.draft))

    async def _recover(self, job: DraftProgress) -> None:
        if self._may_start(job, self._builder.is_recovered(job.draft)):
            job.findings = await self._builder.recover(job.draft)

    async def _measure(self, job: DraftProgress, folder: Path) -> None:
        assert job.findings
        if self._may_start(job, self._builder.is_measured(job.draft, job.findings.recovery)):
            self._keep(job, await self._builder.measure(job.draft, job.findings.recovery), folder)

    def _keep(self, job: DraftProgress, workflow: Workflow, folder: Path) -> None:
        job.workflow = workflow
        path, data = workflow_path(folder, workflow.id), workflow.to_data()
        if not (job.cached and _holds(path, data)):
            write_json(path, data)
            self._report(job)


def _holds(path: Path, data: object) -> bool:
    try:
        return bool(read_document(path) == data)
    except PeakBenchError:
        return False
