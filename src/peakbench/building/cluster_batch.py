"""Building many drafts on a cluster. What the nodes find goes into this machine's cache, which resumes."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path

from peakbench.building.batch import Batch, DraftProgress
from peakbench.building.builder import Attempt, Builder
from peakbench.building.cluster_jobs import NodeFigures, Stage, StageJob, StageResult, carry_out
from peakbench.building.recovery import Recovery
from peakbench.cluster import Cluster
from peakbench.core.record import Record
from peakbench.core.storage import fingerprint, replacing

_KINDS: dict[Stage, type[Record]] = {"try": Attempt, "recover": Recovery, "measure": NodeFigures}


class ClusterBatch(Batch):
    def __init__(
        self,
        cluster: Cluster,
        report: Callable[[DraftProgress], None],
        stop_after_s: float | None,
        *,
        fresh: bool,
        series: str,
        from_catalogue: bool,
    ) -> None:
        super().__init__(Builder(), report, stop_after_s=stop_after_s)
        self._cluster, self._cache = cluster, self._builder.cache
        self._fresh, self._series, self._from_catalogue = fresh, series, from_catalogue

    async def attempt(self, jobs: Sequence[DraftProgress]) -> None:
        async def finish(job: DraftProgress, attempt: Record) -> None:
            assert isinstance(attempt, Attempt)
            job.tried(attempt, self._cache.faults(job.draft.workflow.checks, [attempt.final])[0])

        await self._spread("try", jobs, finish, lambda job: True)

    async def recover(self, jobs: Sequence[DraftProgress], quiet_if_cached: bool = False) -> None:
        async def finish(job: DraftProgress, _: Record) -> None:
            job.findings = await self._builder.recover(job.draft)

        await self._spread("recover", jobs, finish, lambda job: not (quiet_if_cached and job.cached))

    async def measure(self, jobs: Sequence[DraftProgress], folder: Path) -> None:
        async def finish(job: DraftProgress, figures: Record) -> None:
            assert job.findings and isinstance(figures, NodeFigures)
            built = self._builder.finish(job.draft, job.findings.recovery, figures.timings, figures.servers)
            assert built.provenance
            provenance = built.provenance.model_copy(update={"node": figures.node})
            self._keep(job, built.model_copy(update={"provenance": provenance}), folder)

        await self.recover(jobs, quiet_if_cached=True)
        await self._spread("measure", [job for job in jobs if job.findings], finish, lambda job: False)

    async def _spread(
        self,
        stage: Stage,
        jobs: Sequence[DraftProgress],
        finish: Callable[[DraftProgress, Record], Awaitable[None]],
        is_news: Callable[[DraftProgress], bool],
    ) -> None:
        """`finish` starts no server: it works from the record and the cache."""

        async def conclude(job: DraftProgress, record: Record) -> None:
            await self._guarded(job, lambda job: finish(job, record), is_news(job))

        due = {}
        for job in jobs:
            if not self._fresh and (kept := self._cache.read(_KINDS[stage], self._key(stage, job))):
                job.cached = True
                await conclude(job, kept)
            else:
                due[job.draft.workflow.id] = job

        def orders() -> Iterator[StageJob]:
            for job in due.values():
                if self._may_start(job, cached=False):
                    recovery = job.findings.recovery if job.findings else None
                    yield StageJob(stage, job.draft, self._from_catalogue, recovery)

        async for done in self._cluster.map(carry_out, orders()):
            job = due[done.job.draft.workflow.id]
            if isinstance(done.result, str):
                job.error = done.result
                self._report(job)
            else:
                await conclude(job, self._store(self._key(stage, job), done.result, done.node))

    def _key(self, stage: Stage, job: DraftProgress) -> str:
        """Timings do not name a machine, since any node may have taken them."""
        if stage != "measure":
            return job.draft.key
        assert job.findings
        recovery = job.findings.recovery
        return fingerprint([job.draft.key, recovery.needs, recovery.remembering, self._series])

    def _store(self, key: str, delivery: StageResult, node: str | None) -> Record:
        for digest, content in delivery.files.items():
            if not (path := self._cache.blobs.folder / digest).exists():
                with replacing(path) as partial:
                    partial.write_bytes(content)
        record = delivery.record
        if isinstance(record, NodeFigures):
            record = record.model_copy(update={"node": node or ""})
        if not (isinstance(record, Attempt) and record.failure):
            self._cache.write(key, record)
        return record
