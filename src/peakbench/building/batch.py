"""Building many drafts, here or on a cluster. One that fails does not stop the others."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from peakbench.building.builder import Attempt, Builder, Findings, Stage, StageJob, StageRecord
from peakbench.building.drafts import BuildCache, Draft, DraftFailed
from peakbench.building.recovery import Recovery
from peakbench.building.timing import NodeFigures, assemble
from peakbench.catalogue.servers import catalogue_specs
from peakbench.cluster import Cluster
from peakbench.core.documents import read_document
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import replacing, write_json
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.measurement import MemoryMethod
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


@dataclass
class Batch:
    """Takes drafts through the stages on this machine, and calls `report` whenever one has news."""

    builder: Builder
    report: Callable[[DraftProgress], None]
    jobs: int = 1
    deadline: float = math.inf
    """No draft starts after this `time.monotonic`."""
    out: Path | None = None
    memory_method: MemoryMethod = MEMORY_METHOD
    _has_worked = False

    async def run(self, stage: Stage, drafts: Sequence[DraftProgress]) -> None:
        """Takes the drafts as far as `stage`. Measuring waits for all recovery, and writes to `out`."""
        if stage == "measure":
            await self._run_stage("recover", drafts, report_cached=False)
            drafts = [progress for progress in drafts if progress.findings]
            self.memory_method = self._method_begun_with(drafts)
        await self._run_stage(stage, drafts, report_cached=stage != "measure")

    async def _run_stage(self, stage: Stage, drafts: Sequence[DraftProgress], report_cached: bool) -> None:
        due = []
        for progress in drafts:
            if record := self._cached(self._job(stage, progress)):
                with self._noting_failure(progress):
                    self._accept(progress, record, report_cached)
            else:
                due.append(progress)
        await self._execute(stage, filter(self._may_start, due))

    def _method_begun_with(self, drafts: Sequence[DraftProgress]) -> MemoryMethod:
        """Chooses the method of the timings that are cached already, so that a suite does not mix two."""
        jobs = [self._job("measure", progress) for progress in drafts]
        for method in (MEMORY_METHOD, "resident"):
            if any(self._cached(replace(job, memory_method=method)) for job in jobs):
                return method
        return MEMORY_METHOD

    def _job(self, stage: Stage, progress: DraftProgress) -> StageJob:
        recovery = progress.findings.recovery if progress.findings else None
        return StageJob(stage, progress.draft, recovery, self.memory_method)

    def _cached(self, job: StageJob) -> StageRecord | None:
        return self.builder.cached(job)

    async def _execute(self, stage: Stage, due: Iterator[DraftProgress]) -> None:
        async def work() -> None:
            for progress in due:
                with self._noting_failure(progress):
                    self._accept(progress, await self.builder.run(self._job(stage, progress)))

        await asyncio.gather(*(work() for _ in range(1 if stage == "measure" else self.jobs)))

    def _may_start(self, progress: DraftProgress) -> bool:
        """Says whether time is left. The first draft always starts, so that repeating makes progress."""
        progress.left = self._has_worked and time.monotonic() > self.deadline
        self._has_worked = True
        return not progress.left

    @contextmanager
    def _noting_failure(self, progress: DraftProgress) -> Iterator[None]:
        try:
            yield
        except (PeakBenchError, OSError) as error:
            progress.error = str(error)
            self.report(progress)

    def _accept(self, progress: DraftProgress, record: StageRecord, is_news: bool = True) -> None:
        """Judges what a stage found by the draft's checks. Starts no server."""
        draft = progress.draft
        if isinstance(record, Attempt):
            progress.attempt, progress.faults = record, self.builder.cache.faults(draft, record.final)
            progress.error = record.failure or ("a check fails" if any(progress.faults) else None)
        elif isinstance(record, Recovery):
            progress.findings = self.builder.findings(draft, record)
        else:
            assert progress.findings and self.out
            self.builder.require_checks_after(draft, record)
            progress.workflow = assemble(draft, progress.findings.recovery, record)
            is_news |= _write_if_changed(workflow_path(self.out, draft.workflow.id), progress.workflow)
        if is_news:
            self.report(progress)


def _write_if_changed(path: Path, workflow: Workflow) -> bool:
    with suppress(PeakBenchError):
        if read_document(path) == workflow.to_data():
            return False
    write_json(path, workflow.to_data())
    return True


@dataclass
class ClusterBatch(Batch):
    """A batch whose stages run on nodes, which keep nothing: their results go into this machine's cache."""

    cluster: Cluster = field(kw_only=True)
    from_catalogue: bool = field(kw_only=True)
    """Whether each node uses its own installed servers."""

    def _cached(self, job: StageJob) -> StageRecord | None:
        if job.stage != "measure" or self.builder.fresh:
            return super()._cached(job)
        # The key names no machine, since any node may have taken the figures.
        figures = self.builder.cache.read(NodeFigures, *job.keys(self.builder.series))
        return figures if figures and job.is_answered_by(figures) else None

    async def _execute(self, stage: Stage, due: Iterator[DraftProgress]) -> None:
        started: dict[str, DraftProgress] = {}
        jobs = (self._job(stage, started.setdefault(each.draft.workflow.id, each)) for each in due)
        async for done in self.cluster.map(partial(run_on_node, self.from_catalogue), jobs):
            with self._noting_failure(progress := started[done.job.draft.workflow.id]):
                if isinstance(done.result, str):
                    raise DraftFailed(done.result)
                self._accept(progress, self._store(done.job, *done.result))

    def _store(self, job: StageJob, record: StageRecord, blobs: dict[str, bytes]) -> StageRecord:
        cache = self.builder.cache
        for digest, content in blobs.items():
            with replacing(cache.blobs.folder / digest) as file:
                file.write_bytes(content)
        if not (isinstance(record, Attempt) and record.failure):
            cache.write(job.keys(self.builder.series)[0], record)
        return record


async def run_on_node(from_catalogue: bool, job: StageJob) -> tuple[StageRecord, dict[str, bytes]] | str:
    """Returns the record with the files of its final states, by digest; or else why the draft failed.

    A node that is set up wrongly raises instead, which stops the build.
    """
    draft = replace(job.draft, specs=catalogue_specs(job.draft.specs)) if from_catalogue else job.draft
    if draft.keys != job.draft.keys:
        raise InputError("its servers are other versions; install the same peakbench on every node")
    with scratch_folder() as folder:
        cache = BuildCache(folder)
        try:
            record = await Builder(cache=cache).run(replace(job, draft=draft))
        except (PeakBenchError, OSError) as error:
            return str(error)
        return record, {file.name: file.read_bytes() for file in cache.blobs.folder.iterdir()}
