"""Building many drafts: one that fails does not stop the others."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from peakbench.building.assembly import assemble
from peakbench.building.builder import Attempt, Builder, Findings, Stage, StageJob, StageRecord
from peakbench.building.drafts import Draft
from peakbench.building.recovery import Recovery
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

    def job(self, stage: Stage) -> StageJob:
        return StageJob(stage, self.draft, self.findings.recovery if self.findings else None)


class Batch:
    """Takes drafts through the stages on this machine, and calls `report` whenever one has news."""

    def __init__(
        self,
        builder: Builder,
        report: Callable[[DraftProgress], None],
        jobs: int = 1,
        stop_after_s: float | None = None,
    ) -> None:
        self._builder, self._report, self._jobs = builder, report, jobs
        self._deadline = math.inf if stop_after_s is None else time.monotonic() + stop_after_s
        self._has_worked = False
        self._out: Path | None = None

    async def run(self, stage: Stage, drafts: Sequence[DraftProgress], out: Path | None = None) -> None:
        """Measuring writes the workflows to `out`. It starts only when all recovery has ended."""
        self._out = out
        if stage == "measure":
            await self._run_stage("recover", drafts, report_cached=False)
            drafts = [progress for progress in drafts if progress.findings]
        await self._run_stage(stage, drafts, report_cached=stage != "measure")

    async def _run_stage(self, stage: Stage, drafts: Sequence[DraftProgress], report_cached: bool) -> None:
        due = []
        for progress in drafts:
            if record := self._cached(progress.job(stage)):
                with self._noting_failure(progress):
                    self._accept(progress, record, report_cached)
            else:
                due.append(progress)
        await self._execute(stage, filter(self._may_start, due))

    def _cached(self, job: StageJob) -> StageRecord | None:
        return self._builder.cached(job)

    async def _execute(self, stage: Stage, due: Iterator[DraftProgress]) -> None:
        async def work() -> None:
            for progress in due:
                with self._noting_failure(progress):
                    self._accept(progress, await self._builder.run(progress.job(stage)))

        await asyncio.gather(*(work() for _ in range(1 if stage == "measure" else self._jobs)))

    def _may_start(self, progress: DraftProgress) -> bool:
        """Some work is always done, so that repeating the command gets to the end."""
        progress.left = self._has_worked and time.monotonic() > self._deadline
        self._has_worked = True
        return not progress.left

    @contextmanager
    def _noting_failure(self, progress: DraftProgress) -> Iterator[None]:
        try:
            yield
        except (PeakBenchError, OSError) as error:
            progress.error = str(error)
            self._report(progress)

    def _accept(self, progress: DraftProgress, record: StageRecord, is_news: bool = True) -> None:
        """Judges what a stage found by the draft's checks. Starts no server."""
        draft = progress.draft
        if isinstance(record, Attempt):
            progress.attempt, progress.faults = record, self._builder.cache.faults(draft, record.final)
            progress.error = record.failure or ("a check fails" if any(progress.faults) else None)
        elif isinstance(record, Recovery):
            progress.findings = self._builder.findings(draft, record)
        else:
            assert progress.findings and self._out
            for round_ in record.timings.rounds:
                self._builder.require_checks(draft, round_.final, f"in the order {', '.join(round_.order)}")
            progress.workflow = assemble(draft, progress.findings.recovery, record)
            is_news |= _write_if_changed(workflow_path(self._out, draft.workflow.id), progress.workflow)
        if is_news:
            self._report(progress)


def _write_if_changed(path: Path, workflow: Workflow) -> bool:
    with suppress(PeakBenchError):
        if read_document(path) == workflow.to_data():
            return False
    write_json(path, workflow.to_data())
    return True
