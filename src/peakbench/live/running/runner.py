"""Running the trials that have no verdict yet, within the run's limits, and storing each as it ends."""

import asyncio
import math
import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from peakbench.cluster import Cluster
from peakbench.core.secrets import known_keys, scrub
from peakbench.core.storage import sole_writer
from peakbench.live.running.attempt import run_trial
from peakbench.live.running.job import TrialJob
from peakbench.live.running.matrix import Matrix
from peakbench.live.store import LiveRun
from peakbench.live.trial import Trial
from peakbench.models.spec import ModelRefusal

Progress = Callable[[Trial, int, int], None]
"""Is given each trial as it ends, the number that have ended, and the number to run."""


class LiveRunner:
    """Raises InputError if the matrix is wrong, or if `out` holds a run with other inputs."""

    def __init__(
        self,
        matrix: Matrix,
        out: Path | None,
        max_usd: float | None = None,
        stop_after_s: float | None = None,
    ) -> None:
        matrix.check()
        self._manifest = matrix.manifest()
        self.store = LiveRun(out) if out else LiveRun.named_after(self._manifest)
        self.store.check(self._manifest)
        self._jobs = list(matrix.jobs(self.store))
        self._max_usd, self._stop_after_s = max_usd, stop_after_s
        self._spent_usd = 0.0
        self._refusal: str | None = None
        self.stopped_by: str | None = None
        """The option whose limit ended the run, or "a signal"."""

    def trials(self) -> list[Trial]:
        """Return this matrix's stored trials, in its order. The folder may hold others too."""
        stored = {trial.slot: trial for trial in self.store.trials()} if self.store.started else {}
        return [stored[job.slot] for job in self._jobs if job.slot in stored]

    def waiting(self) -> list[TrialJob]:
        scored = {trial.slot for trial in self.trials() if trial.passed is not None}
        return [job for job in self._jobs if job.slot not in scored]

    def run(self, cluster: Cluster, progress: Progress = lambda *_: None) -> None:
        """Run until done, SIGINT or SIGTERM. Raises ModelRefusal if every trial would fail alike."""
        with sole_writer(self.store.folder):
            self.store.begin(self._manifest)
            self._spent_usd = math.fsum(trial.cost.known_usd for trial in self.store.attempts())
            asyncio.run(self._run_until_a_signal(cluster, progress))
        if self._refusal:
            raise ModelRefusal(self._refusal)

    async def _run_until_a_signal(self, cluster: Cluster, progress: Progress) -> None:
        work = asyncio.create_task(self._run(cluster, progress))

        def stop() -> None:
            self.stopped_by = "a signal"
            work.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        await asyncio.wait([work])
        if not work.cancelled():
            work.result()

    async def _run(self, cluster: Cluster, progress: Progress) -> None:
        waiting, count = self.waiting(), 0
        async for done in cluster.map(run_trial, self._within_limits(waiting)):
            outcome, keys = done.result, known_keys(done.job.model.base_url)
            # A server has keys of its own, and may repeat one in an error.
            error = outcome.trial.error and scrub(outcome.trial.error, keys)
            trial = outcome.trial.model_copy(update={"node": done.node, "error": error})
            self.store.add(trial, scrub(outcome.trace, keys), scrub(outcome.log, keys))
            self._spent_usd += trial.cost.known_usd
            self._refusal = self._refusal or outcome.refusal
            progress(trial, count := count + 1, len(waiting))

    def _within_limits(self, jobs: list[TrialJob]) -> Iterator[TrialJob]:
        began = time.monotonic()
        for job in jobs:
            left_usd = None if self._max_usd is None else self._max_usd - self._spent_usd
            if left_usd is not None and left_usd <= 0:
                self.stopped_by = self.stopped_by or "--max-cost"
            if self._stop_after_s is not None and time.monotonic() - began >= self._stop_after_s:
                self.stopped_by = self.stopped_by or "--stop-after"
            if self.stopped_by or self._refusal:
                return
            yield replace(job, left_usd=left_usd)
