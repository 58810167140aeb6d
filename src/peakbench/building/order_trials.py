"""Running a draft's steps in some order, and comparing what happens with its own order."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from peakbench.building.drafts import DraftFailed
from peakbench.building.edge_search import Order, TrialDifference
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.state_comparison import StateComparer, agree, first_difference, unit_of
from peakbench.mcp.results import CallResult

_UNREPEATABLE = (
    "the draft's own order does not repeat from a restored workspace; does a server keep state outside it?"
)


@dataclass
class BaselineRun:
    """A run in the draft's own order."""

    states: list[State]
    """Before each step, and after the last."""
    final: State = field(default_factory=dict)
    """Once the servers have stopped."""
    results: dict[str, CallResult] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    writes: dict[str, set[str]] = field(default_factory=dict)
    failure: str | None = None
    ended_at: float = 0


async def run_in_order(workspace: RestorableWorkspace) -> BaselineRun:
    """Runs the steps from the workspace's present state, as far as the first failure."""
    run = BaselineRun([workspace.snapshots.take()])
    for step in workspace.draft.order:
        await workspace.server(workspace.draft.spec_of(step).name)
        began = time.monotonic()
        result, failure = await workspace.call(step, run.results)
        if failure:
            run.failure = f"step {step!r} failed: {workspace.scrub(failure)[:1500]}"
            break
        run.results[step], run.seconds[step] = result, time.monotonic() - began
        run.states.append(workspace.snapshots.take())
        run.writes[step] = {unit_of(path) for path in changed_paths(*run.states[-2:])}
    run.final, run.ended_at = await workspace.final_state(), time.monotonic()
    return run


class OrderTrial(NamedTuple):
    """An order to run. Its adjacent steps `together` run at once; with `apart`, each on its own process."""

    order: Order
    together: Sequence[str] = ()
    apart: bool = False


class OrderTrials:
    """Runs other orders, each from the latest snapshot of the baseline run that it can start from."""

    def __init__(self, workspace: RestorableWorkspace, baseline: BaselineRun, stores: set[str]) -> None:
        self.workspace, self.baseline = workspace, baseline
        self.steps, self._spec = workspace.draft.order, workspace.draft.spec_of
        self.comparer = StateComparer(workspace.blobs, workspace.scrub, stores)
        self.writes_at_stop = self.comparer.difference(baseline.final, baseline.states[-1]) is not None
        self._second: BaselineRun | None = None

    async def repeat_baseline(self) -> BaselineRun:
        """Runs the draft's order a second time, which shows what is noise. Later calls reuse that run."""
        if self._second is None:
            # A clock that counts whole seconds must have moved, and every file must be new.
            await asyncio.sleep(max(self.baseline.ended_at + 1 - time.monotonic(), 0))
            await self.workspace.restore({})
            await self.workspace.restore(self.baseline.states[0])
            self._second = await run_in_order(self.workspace)
            if self._second.failure:
                raise DraftFailed(f"{_UNREPEATABLE} The second time, {self._second.failure}")
        return self._second

    async def run(self, trial: OrderTrial) -> TrialDifference | None:
        """Returns the first difference from the baseline run that the trial makes."""
        order, diverges = trial.order, self._moved(trial)[0]
        start = self._replay_from(order, diverges)
        remembering = {self._spec(step).name for step in order[:diverges] if self._stateful(step)}
        stale = [at for at in range(diverges, len(order)) if self._spec(order[at]).name in remembering]
        # Most trials fail at once, before any step that needs its server's memory replayed.
        if start < diverges and stale[:1] != [diverges] and not trial.together:
            end = min(stale, default=len(order))
            if found := await self._compared_run(trial, range(diverges, end), skip_final_state=True):
                return found
        found = await self._compared_run(trial, range(start, len(order)))
        if found and found.step in order[:diverges]:
            raise DraftFailed(f"{_UNREPEATABLE} Step {found.step!r}: {found.detail}")
        return found

    async def works_when_started_at(self, first: str, last: str) -> bool:
        """Whether these steps, and those between, do the same with nothing in `last`'s server's memory."""
        start, end = self.steps.index(first), self.steps.index(last) + 1
        await self.workspace.restore(self.baseline.states[start])
        results = dict(self.baseline.results)
        steps = self.steps[start:end]
        for at, step in enumerate(steps, start):
            if self._spec(step) is not self._spec(last):
                self.workspace.snapshots.restore(self.baseline.states[at + 1])
                continue
            results[step], failure = await self.workspace.call(step, results)
            if failure:
                return False
        state = self.workspace.snapshots.take()

        def agrees(second: BaselineRun | None) -> bool:
            states = (self.baseline.states[end], second.states[end] if second else None)
            changed = any(self._result_difference(step, results[step]) for step in steps)
            return not changed and not self.comparer.difference(state, *states)

        return agrees(self._second) or agrees(await self.repeat_baseline())

    async def state_after(self, order: Order) -> State:
        """Runs only these steps, whatever fails."""
        start = self._replay_from(order, next(at for at, s in enumerate((*order, "")) if s != self.steps[at]))
        await self.workspace.restore(self.baseline.states[start])
        results = dict(self.baseline.results)
        for step in order[start:]:
            results[step], _ = await self.workspace.call(step, results)
        return await self.workspace.final_state()

    def _stateful(self, step: str) -> bool:
        return self._spec(step).stateful

    def _replay_from(self, order: Order, start: int) -> int:
        """Moves a start back before the steps that filled a server's memory, which no snapshot holds."""
        for at in reversed(range(start)):
            used_later = self._spec(order[at]) in map(self._spec, order[start:])
            if self._stateful(order[at]) and (used_later or self.writes_at_stop):
                start = at
        return start

    def _moved(self, trial: OrderTrial) -> list[int]:
        """The positions at which the trial departs from the baseline run."""
        return [at for at, step in enumerate(trial.order) if step != self.steps[at] or step in trial.together]

    async def _compared_run(
        self, trial: OrderTrial, positions: range, skip_final_state: bool = False
    ) -> TrialDifference | None:
        """Runs the steps. A difference short of a failure counts only if a second baseline run lacks it."""
        while True:
            results = dict(self.baseline.results)
            found, state = await self._attempt(trial, positions, results)
            if found is None and state is not None and not skip_final_state:
                found = self._state_difference(state)
            if found is None or found.kind == "failure" or self._second:
                return found
            await self.repeat_baseline()
            if state is not None:
                return self._state_difference(state)
            if found.step and self._result_difference(found.step, results[found.step]):
                return found

    async def _attempt(
        self, trial: OrderTrial, positions: range, results: dict[str, CallResult]
    ) -> tuple[TrialDifference | None, State | None]:
        """Returns the first failure or changed result; or else the final state, unless it must match."""
        order, last_moved = trial.order, self._moved(trial)[-1]
        await self.workspace.restore(self.baseline.states[positions.start])
        for at in positions:
            if order[at] in trial.together[1:]:
                outcomes = {}
            elif order[at] in trial.together:
                outcomes = await self._call_together(trial, results)
            else:
                outcomes = {order[at]: await self.workspace.call(order[at], results)}
            for step, (results[step], failure) in outcomes.items():
                if failure:
                    return TrialDifference("failure", step, failure), None
                if found := self._result_difference(step, results[step]):
                    return found, None
            if at == last_moved < len(order) - 1 and self._has_rejoined(order, positions.start, at + 1):
                return None, None
        return None, await self.workspace.final_state()

    async def _call_together(
        self, trial: OrderTrial, results: dict[str, CallResult]
    ) -> dict[str, tuple[CallResult, str | None]]:
        steps, apart = trial.together, trial.apart
        names = [self._spec(step).name for step in steps]
        servers = [await self.workspace.server(name, at if apart else 0) for at, name in enumerate(names)]
        outcomes = await asyncio.gather(*map(self.workspace.call, steps, [results] * len(steps), servers))
        if apart and self._stateful(steps[0]):
            await self.workspace.stop(*names)
        return dict(zip(steps, outcomes, strict=True))

    def _has_rejoined(self, order: Order, start: int, done: int) -> bool:
        """Whether the same steps have left the same state, so that the rest would go as it did."""
        if any(map(self._stateful, order[start:done])):
            return False
        second = self._second.states[done] if self._second else None
        differs = self.comparer.difference(
            self.workspace.snapshots.take(), self.baseline.states[done], second
        )
        return not differs and not self.comparer.unread

    def _result_difference(self, step: str, result: CallResult) -> TrialDifference | None:
        if result == self.baseline.results[step]:
            return None
        text = self.workspace.comparable_text
        seen, first = text(result), text(self.baseline.results[step])
        second = text(self._second.results[step]) if self._second else None
        if agree(seen, first, second):
            return None
        return TrialDifference("result", step, first_difference(seen, first, second))

    def _state_difference(self, state: State) -> TrialDifference | None:
        second = self._second.final if self._second else None
        detail = self.comparer.difference(state, self.baseline.final, second)
        return TrialDifference("state", None, detail) if detail else None
