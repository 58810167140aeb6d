"""The stages of a build: try a draft, recover its graph, measure it."""

import logging
from dataclasses import dataclass
from typing import Literal

from peakbench.building.drafts import BuildCache, Cached, Draft, DraftFailed, server_keys
from peakbench.building.order_trials import BaselineRun, run_in_order
from peakbench.building.parallel_run import IN_PARALLEL, run_in_parallel
from peakbench.building.recovery import GraphRecovery, Recovery
from peakbench.building.restorable_workspace import RestorableWorkspace, open_workspace
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.timing import (
    NodeFigures,
    ParallelRun,
    Round,
    ServerFigures,
    Timings,
    assemble,
    judge_round,
    measure_server,
    measure_steps,
)
from peakbench.cluster import current_node
from peakbench.core.record import Record
from peakbench.core.storage import fingerprint
from peakbench.system.machine import describe_machine
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.graph import Edge, find_cycle, reduced_edges
from peakbench.workflow.measurement import MemoryMethod

log = logging.getLogger(__name__)

Stage = Literal["try", "recover", "measure"]
_MAX_RESULT_CHARACTERS = 4000


class Attempt(Record):
    """One run of a draft in its own order."""

    results: dict[str, str]
    seconds: dict[str, float]
    sizes: dict[str, int | None]
    """Each file that was written, with its bytes; None if it was removed."""
    final: State
    failure: str | None = None


StageRecord = Attempt | Recovery | NodeFigures


@dataclass(frozen=True)
class StageJob:
    """One stage of one draft. Measuring needs the `recovery` that the stage before gave."""

    stage: Stage
    draft: Draft
    recovery: Recovery | None = None
    memory_method: MemoryMethod = MEMORY_METHOD

    @property
    def executed(self) -> Draft:
        """The draft at the size that this stage runs."""
        return self.draft.small if self.stage == "recover" else self.draft

    def keys(self, *where: str) -> list[str]:
        """Returns cache keys; the first is used for writing. Timings depend on `where` they are taken."""
        if self.recovery is None:
            return self.executed.keys
        graph = [self.recovery.needs, self.recovery.remembering]
        return [self._figures_key(key, *graph, *where) for key in self.draft.keys]

    def server_keys(self, name: str, *where: str) -> list[str]:
        return [self._figures_key(key, *where) for key in server_keys(self.draft.specs[name])]

    @property
    def constraints(self) -> str:
        """Hashes what holds a step back in a parallel run, besides the graph that `keys` covers."""
        workflow = self.draft.workflow
        locks = [step.exclusive for step in workflow.steps.values()]
        limits = [workflow.quotas.to_data(), workflow.capacity.to_data()]
        return fingerprint([locks, self.recovery and self.recovery.exclusive, limits])

    def is_answered_by(self, figures: NodeFigures) -> bool:
        """Whether stored figures still serve, although the draft's checks or locks may have changed."""
        confirmed = self.is_confirmed_by(figures.parallel) or not self.draft.is_scaled
        return confirmed and figures.timings.can_be_judged(self.draft)

    def is_confirmed_by(self, run: ParallelRun | None) -> bool:
        return (
            run is not None and run.constraints == self.constraints and run.outcome.can_be_judged(self.draft)
        )

    def _figures_key(self, *parts: object) -> str:
        # Release 0.1.0 knew only resident sizes, so its keys name no method.
        return fingerprint(parts if self.memory_method == "resident" else [*parts, self.memory_method])


@dataclass(frozen=True)
class Findings:
    """A recovered graph, set against the draft's checks and the graph that its author intended."""

    recovery: Recovery
    unchecked: list[str]
    """Steps that can be left out, with their dependents, and every check still passes."""
    unintended: list[Edge]
    unconfirmed: list[Edge]
    """Edges that the draft intends and execution did not show."""
    agreed: bool | None
    """None where the draft states no intent."""
    small_faults: list[str]
    """Why checks fail on the small inputs, which refuses nothing."""


class Builder:
    """Runs stages on this machine, and caches what they find.

    With `fresh`, what is cached is made anew. Each `series` has timings of its own.
    """

    def __init__(self, fresh: bool = False, series: str = "", cache: BuildCache | None = None) -> None:
        self.cache = cache or BuildCache()
        self.fresh, self.series = fresh, series
        self._where = (describe_machine(), series)
        self._measured_servers: set[str] = set()

    def cached(self, job: StageJob) -> StageRecord | None:
        if self.fresh:
            return None
        if job.stage != "measure":
            kind: type[Attempt | Recovery] = Attempt if job.stage == "try" else Recovery
            return self.cache.read(kind, *job.keys())
        servers = {name: found for name in job.draft.specs if (found := self._cached_server(job, name))}
        timings = self.cache.read(Timings, *job.keys(*self._where))
        if timings is None or len(servers) < len(job.draft.specs):
            return None
        figures = NodeFigures(timings=timings, servers=servers, parallel=self._cached_parallel_run(job))
        return figures if job.is_answered_by(figures) else None

    async def run(self, job: StageJob) -> StageRecord:
        """Starts the draft's servers and carries out the stage, whatever is cached."""
        log.info("%s: starting the stage %r", job.draft.workflow.id, job.stage)
        async with open_workspace(job.executed, job.memory_method) as workspace:
            if job.recovery:
                return await self._measure(workspace, job, job.recovery)
            attempt, baseline = await self._try(workspace)
            if job.stage == "try":
                return attempt
            if attempt.failure:
                raise DraftFailed(f"{'on the small inputs, ' * job.draft.is_scaled}{attempt.failure}")
            if not job.draft.is_scaled:
                self.require_checks(job.draft, attempt.final)
            recovery = await GraphRecovery(workspace, baseline).run()
            self.cache.keep(recovery.left_out.values(), workspace.blobs)
        self.cache.write(job.keys()[0], recovery)
        return recovery

    async def result(self, stage: Stage, draft: Draft, kind: type[Cached]) -> Cached:
        """Returns the stage's record, of this `kind`, from the cache or else by running it."""
        record = self.cached(job := StageJob(stage, draft)) or await self.run(job)
        assert isinstance(record, kind)
        return record

    def findings(self, draft: Draft, recovery: Recovery) -> Findings:
        """Judges a recovery by the draft's present checks and intent. Starts no server."""
        if not draft.is_scaled:
            self.require_checks(draft, recovery.final)
        # On small inputs a check may fail anyway. It then notices a missing step by failing in another way.
        faults, left_out = self.cache.faults(draft, recovery.final), recovery.left_out.items()
        unchecked = [step for step, state in left_out if self.cache.faults(draft, state) == faults]
        small_faults = [fault for fault in faults if fault]
        if all(step.intended_needs is None for step in draft.workflow.steps.values()):
            return Findings(recovery, unchecked, [], [], None, small_faults)
        intent = {name: step.intended_needs or () for name, step in draft.workflow.steps.items()}
        if cycle := find_cycle(intent):
            raise DraftFailed(f"intended_needs holds a cycle: {' needs '.join(cycle)}")
        found, meant = reduced_edges(recovery.needs), reduced_edges(intent)
        differences = sorted(found - meant), sorted(meant - found)
        return Findings(recovery, unchecked, *differences, found == meant, small_faults)

    def require_checks(self, draft: Draft, state: State, when: str = "in the draft's order") -> None:
        if faults := list(filter(None, self.cache.faults(draft, state))):
            raise DraftFailed(f"{when}, a check fails: {'; '.join(faults)}")

    def require_checks_after(self, draft: Draft, figures: NodeFigures) -> None:
        """Judges the full-size runs again, if the checks have changed since."""
        rounds = [(each, f"in the order {', '.join(each.order)}") for each in figures.timings.rounds]
        for each, when in rounds + ([(figures.parallel.outcome, IN_PARALLEL)] if figures.parallel else []):
            if each.passed != draft.checks_digest:
                self.require_checks(draft, each.final or {}, when)

    async def _try(self, workspace: RestorableWorkspace) -> tuple[Attempt, BaselineRun]:
        await workspace.start_stateless()
        run = await run_in_order(workspace)
        sizes: dict[str, int | None] = {}
        for path in sorted(changed_paths(run.states[0], run.final)):
            if path not in run.final:
                sizes[path] = None
            elif run.final[path].is_file and ".git/" not in path:
                sizes[path] = (workspace.blobs.folder / run.final[path].content).stat().st_size
        results = {
            step: workspace.scrub(result.text or workspace.comparable_text(result))[:_MAX_RESULT_CHARACTERS]
            for step, result in run.results.items()
        }
        attempt = Attempt(
            results=results, seconds=run.seconds, sizes=sizes, final=run.final, failure=run.failure
        )
        self.cache.keep([run.final], workspace.blobs)
        if run.failure is None:
            self.cache.write(workspace.draft.keys[0], attempt)
        return attempt, run

    async def _measure(self, workspace: RestorableWorkspace, job: StageJob, found: Recovery) -> NodeFigures:
        initial, servers = workspace.snapshots.take(), {}
        for name in job.draft.specs:
            if not (figures := self._cached_server(job, name)):
                figures, key = await measure_server(workspace, name), job.server_keys(name, *self._where)[0]
                self.cache.write(key, figures)
                self._measured_servers.add(key)
            servers[name] = figures
        timings = None if self.fresh else self.cache.read(Timings, *job.keys(*self._where))
        if not (timings and timings.can_be_judged(job.draft)):
            timings = await measure_steps(workspace, initial, found, servers)
            self._keep(timings.rounds, workspace)
            self.cache.write(job.keys(*self._where)[0], timings)
        parallel = self._cached_parallel_run(job)
        measured = NodeFigures(timings=timings, servers=servers, node=current_node.get() or "")
        if job.draft.is_scaled and not parallel:
            await workspace.restore(initial)
            await run_in_parallel(job.draft, assemble(job.draft, found, measured), workspace.folder)
            outcome = await judge_round(workspace, [], IN_PARALLEL)
            self._keep([outcome], workspace)
            self.cache.write(
                job.keys()[0], parallel := ParallelRun(outcome=outcome, constraints=job.constraints)
            )
        return measured.model_copy(update={"parallel": parallel})

    def _keep(self, rounds: list[Round], workspace: RestorableWorkspace) -> None:
        self.cache.keep((each.final for each in rounds if each.final), workspace.blobs)

    def _cached_parallel_run(self, job: StageJob) -> ParallelRun | None:
        """Finds the parallel run, which times nothing and so serves every series."""
        run = None if self.fresh else self.cache.read(ParallelRun, *job.keys())
        return run if job.is_confirmed_by(run) else None

    def _cached_server(self, job: StageJob, name: str) -> ServerFigures | None:
        """Finds a server's figures. It is measured once for all drafts, even in a fresh build."""
        keys = job.server_keys(name, *self._where)
        is_stale = self.fresh and keys[0] not in self._measured_servers
        return None if is_stale else self.cache.read(ServerFigures, *keys)
