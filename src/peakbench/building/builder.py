"""The stages of a build: try a draft, recover its graph, measure it."""

from dataclasses import dataclass

from peakbench.building.assembly import assemble
from peakbench.building.cache import BuildCache
from peakbench.building.drafts import Draft, DraftFailed, server_key
from peakbench.building.order_trials import BaselineRun, run_in_order
from peakbench.building.recovery import Recovery, recover
from peakbench.building.restorable_workspace import RestorableWorkspace, open_rig
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.timing import ServerFigures, Timings, measure_server, measure_steps
from peakbench.core.record import Record
from peakbench.core.storage import fingerprint
from peakbench.system.machine import describe_machine
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.graph import Edge, find_cycle, reduced_edges
from peakbench.workflow.model import Workflow

_LONGEST_RESULT_KEPT = 4000


class Attempt(Record):
    """One run of a draft in its own order."""

    results: dict[str, str]
    seconds: dict[str, float]
    sizes: dict[str, int | None]
    """Each file that was written, with its bytes; None if it was removed."""
    final: State
    failure: str | None = None


@dataclass(frozen=True)
class Findings:
    recovery: Recovery
    unchecked: list[str]
    """Steps that can be left out, with their dependents, and every check still passes."""
    unintended: list[Edge]
    unconfirmed: list[Edge]
    """Edges that the draft intends and execution did not show."""
    agreed: bool | None
    """None where the draft states no intent."""


class Builder:
    """With `fresh`, what is cached is made anew. Each `series` has timings of its own."""

    def __init__(self, fresh: bool = False, series: str = "", cache: BuildCache | None = None) -> None:
        self.cache = cache or BuildCache()
        self._fresh, self._series = fresh, series
        self._servers: dict[str, ServerFigures] = {}

    async def attempt(self, draft: Draft) -> tuple[Attempt, list[str | None]]:
        """The run, and why each check fails after it."""
        attempt = None if self._fresh else self.cache.read(Attempt, draft.key)
        if attempt is None:
            async with open_rig(draft) as rig:
                attempt, _ = await self._first_run(rig)
        return attempt, self.cache.faults(draft.workflow.checks, [attempt.final])[0]

    async def recover(self, draft: Draft) -> Findings:
        recovery = None if self._fresh else self.cache.read(Recovery, draft.key)
        if recovery is None:
            async with open_rig(draft) as rig:
                attempt, run = await self._first_run(rig)
                if attempt.failure:
                    raise DraftFailed(attempt.failure)
                self._require_checks(draft, "in the draft's order", attempt.final)
                recovery = await recover(rig, run)
                self.cache.keep(recovery.left_out.values(), rig.blobs)
            self.cache.write(draft.key, recovery)
        self._require_checks(draft, "in the draft's order", recovery.final)
        faults = self.cache.faults(draft.workflow.checks, list(recovery.left_out.values()))
        unchecked = [step for step, found in zip(recovery.left_out, faults, strict=True) if not any(found)]
        intent = {name: step.intended_needs or () for name, step in draft.workflow.steps.items()}
        if all(step.intended_needs is None for step in draft.workflow.steps.values()):
            return Findings(recovery, unchecked, [], [], None)
        if cycle := find_cycle(intent):
            raise DraftFailed(f"intended_needs holds a cycle: {' needs '.join(cycle)}")
        found, meant = reduced_edges(recovery.needs), reduced_edges(intent)
        return Findings(recovery, unchecked, sorted(found - meant), sorted(meant - found), found == meant)

    def is_recovered(self, draft: Draft) -> bool:
        return not self._fresh and self.cache.holds(Recovery, draft.key)

    def is_measured(self, draft: Draft, recovery: Recovery) -> bool:
        return not self._fresh and self.cache.holds(Timings, self._timing_key(draft, recovery))

    async def measure(self, draft: Draft, recovery: Recovery) -> Workflow:
        return self.finish(draft, recovery, *await self.take_figures(draft, recovery))

    async def take_figures(
        self, draft: Draft, recovery: Recovery
    ) -> tuple[Timings, dict[str, ServerFigures]]:
        key = self._timing_key(draft, recovery)
        timings = None if self._fresh else self.cache.read(Timings, key)
        unknown = [name for name in draft.specs if self._server_figures(draft, name) is None]
        if timings is None or unknown:
            async with open_rig(draft) as rig:
                initial = rig.snapshots.take()
                for name in unknown:
                    server = self._server_key(draft, name)
                    self._servers[server] = await measure_server(rig, name)
                    self.cache.write(server, self._servers[server])
                if timings is None:
                    timings = await measure_steps(rig, initial, recovery, describe_machine())
                    self.cache.keep((round_.final for round_ in timings.rounds), rig.blobs)
                    self.cache.write(key, timings)
        return timings, {name: self._servers[self._server_key(draft, name)] for name in draft.specs}

    def finish(
        self, draft: Draft, recovery: Recovery, timings: Timings, servers: dict[str, ServerFigures]
    ) -> Workflow:
        for round_ in timings.rounds:
            self._require_checks(draft, f"in the order {', '.join(round_.order)}", round_.final)
        return assemble(draft, recovery, timings, servers)

    def _server_figures(self, draft: Draft, name: str) -> ServerFigures | None:
        key = self._server_key(draft, name)
        if key not in self._servers and not self._fresh and (kept := self.cache.read(ServerFigures, key)):
            self._servers[key] = kept
        return self._servers.get(key)

    def _timing_key(self, draft: Draft, recovery: Recovery) -> str:
        return fingerprint(
            [draft.key, recovery.needs, recovery.remembering, describe_machine(), MEMORY_METHOD, self._series]
        )

    def _server_key(self, draft: Draft, name: str) -> str:
        return fingerprint([server_key(draft.specs[name]), describe_machine(), MEMORY_METHOD, self._series])

    async def _first_run(self, rig: RestorableWorkspace) -> tuple[Attempt, BaselineRun]:
        await rig.start_stateless()
        run = await run_in_order(rig)
        sizes: dict[str, int | None] = {}
        for path in sorted(changed_paths(run.states[0], run.final)):
            if path not in run.final:
                sizes[path] = None
            elif run.final[path].is_file and ".git/" not in path:
                sizes[path] = (rig.blobs.folder / run.final[path].content).stat().st_size
        results = {
            step: rig.scrub(result.text or rig.wording(result))[:_LONGEST_RESULT_KEPT]
            for step, result in run.results.items()
        }
        attempt = Attempt(
            results=results, seconds=run.seconds, sizes=sizes, final=run.final, failure=run.failure
        )
        self.cache.keep([run.final], rig.blobs)
        if run.failure is None:
            self.cache.write(rig.draft.key, attempt)
        return attempt, run

    def _require_checks(self, draft: Draft, when: str, state: State) -> None:
        if faults := list(filter(None, self.cache.faults(draft.workflow.checks, [state])[0])):
            raise DraftFailed(f"{when}, a check fails: {'; '.join(faults)}")
