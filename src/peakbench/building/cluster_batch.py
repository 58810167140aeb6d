"""Building many drafts on a cluster. A node keeps nothing: what it finds goes into this machine's cache."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from peakbench.building.batch import Batch, DraftProgress
from peakbench.building.builder import Attempt, Builder, Stage, StageJob, StageRecord
from peakbench.building.cache import BuildCache
from peakbench.building.drafts import DraftFailed
from peakbench.building.timing import NodeFigures
from peakbench.catalogue.servers import catalogue_specs
from peakbench.cluster import Cluster
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import replacing


@dataclass
class ClusterBatch(Batch):
    """A batch whose stages run on nodes. With `from_catalogue`, each uses its own installed servers."""

    cluster: Cluster = field(kw_only=True)
    from_catalogue: bool = field(kw_only=True)

    def _cached(self, job: StageJob) -> StageRecord | None:
        if job.stage != "measure" or self.builder.fresh:
            return super()._cached(job)
        # The key names no machine, since any node may have taken the figures.
        return self.builder.cache.read(NodeFigures, *job.keys(self.builder.series))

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
