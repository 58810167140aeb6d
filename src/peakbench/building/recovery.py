"""Recovering a draft's graph, its locks and what its steps leave in memory, all by execution."""

from itertools import combinations

from peakbench.building.drafts import Draft
from peakbench.building.edge_search import Ancestors, TrialDifference, adjacent_order, find_edges, needs_of
from peakbench.building.order_trials import BaselineRun, OrderTrials
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.touched_resources import TouchedResources
from peakbench.core.record import Record
from peakbench.system.process import ServerError
from peakbench.workflow.graph import ancestors
from peakbench.workflow.measurement import Evidence


class Recovery(Record):
    """All that trials of a draft showed, with the number of `calls` and server `starts` that they took."""

    evidence: dict[str, dict[str, Evidence]]
    """For each step, the steps that it directly needs."""
    exclusive: dict[str, list[str]]
    remembering: list[str]
    """The steps that must share one process of their server."""
    descriptions: dict[str, dict[str, str]]
    unread: list[str]
    """Stores whose content could not be compared."""
    final: State
    left_out: dict[str, State]
    """The final state without each step and its dependents."""
    calls: int
    starts: int

    @property
    def needs(self) -> dict[str, tuple[str, ...]]:
        return {step: tuple(evidence) for step, evidence in self.evidence.items()}


async def recover(workspace: RestorableWorkspace, baseline: BaselineRun) -> Recovery:
    draft = workspace.draft
    touched = TouchedResources(workspace, baseline)
    trials = OrderTrials(workspace, baseline, touched.stores)
    if not all(map(workspace.isolates, draft.specs.values())):
        await trials.repeat_baseline()  # State kept outside the workspace would pass for edges.
    edges = await find_edges(draft.order, draft.references.keys(), touched.likely_edges(), trials.run)
    needs = needs_of(draft.order, edges)
    ancestors_of = ancestors(needs)
    remembering = await _remembering_steps(draft, trials, ancestors_of)
    return Recovery(
        evidence={
            step: {before: _evidence(workspace, before, step, edges[before, step]) for before in needs[step]}
            for step in draft.order
        },
        exclusive=await _locks(draft, trials, touched, ancestors_of, remembering),
        remembering=remembering,
        descriptions=_descriptions(workspace),
        unread=sorted(trials.comparer.unread),
        final=baseline.final,
        left_out={step: await _state_without(step, trials, ancestors_of) for step in draft.order},
        calls=workspace.calls,
        starts=workspace.starts,
    )


def _evidence(
    workspace: RestorableWorkspace, before: str, step: str, found: TrialDifference | None
) -> Evidence:
    if found is None:
        return Evidence(
            kind="reference", detail=f"its arguments hold {workspace.draft.references[before, step]}"
        )
    what = {"failure": f"{found.step} failed:", "result": f"{found.step} gave", "state": "at the end"}
    detail = f"with {step} before {before}, {what[found.kind]} {workspace.brief(found.detail)}"
    return Evidence(kind=found.kind, detail=detail)


def _descriptions(workspace: RestorableWorkspace) -> dict[str, dict[str, str]]:
    described: dict[str, dict[str, str]] = {name: {} for name in workspace.draft.specs}
    for step in workspace.draft.workflow.steps.values():
        tool = workspace.tools[step.server or ""][step.tool or ""]
        described[step.server or ""][tool.name] = workspace.scrub(tool.description.strip())
    return described


async def _remembering_steps(draft: Draft, trials: OrderTrials, ancestors_of: Ancestors) -> list[str]:
    """Steps that fail or differ on a fresh process, and the earlier ones that fill its memory for them."""
    found: set[str] = set()
    for step in reversed(draft.order):
        spec = draft.spec_of(step)
        earlier = [
            other for other in draft.order if other in ancestors_of[step] and draft.spec_of(other) is spec
        ]
        if not (spec.stateful and earlier) or step in found or await trials.works_when_started_at(step, step):
            continue
        while len(earlier) > 1 and await trials.works_when_started_at(earlier[1], step):
            del earlier[0]
        found |= {step, *earlier}
    return [step for step in draft.order if step in found]


async def _locks(
    draft: Draft,
    trials: OrderTrials,
    touched: TouchedResources,
    ancestors_of: Ancestors,
    remembering: list[str],
) -> dict[str, list[str]]:
    """Gives a lock to each pair of unordered steps that goes wrong when run at the same time."""
    locks: dict[str, list[str]] = {}
    verdicts: dict[object, bool] = {}
    for pair in combinations(draft.order, 2):
        if pair[0] in ancestors_of[pair[1]] or not (resources := touched.contested(*pair)):
            continue
        resource = min(resources - touched.server_memories or resources)
        steps = [draft.workflow.steps[step] for step in pair]
        # The same two tools on the same resource race alike, whatever else their arguments say.
        kind = (resource, *sorted(f"{step.server} {step.tool}" for step in steps))
        if kind not in verdicts:
            verdicts[kind] = await _breaks_together(draft, trials, ancestors_of, pair, remembering)
        for step in pair if verdicts[kind] else ():
            locks[step] = sorted({*locks.get(step, ()), resource})
    return locks


async def _breaks_together(
    draft: Draft, trials: OrderTrials, ancestors_of: Ancestors, pair: tuple[str, str], remembering: list[str]
) -> bool:
    spec, other = map(draft.spec_of, pair)
    pinned = any(draft.spec_of(step) is spec for step in remembering)
    separable = spec is other and not spec.remote and not pinned
    order = adjacent_order(draft.order, ancestors_of, *pair)
    # Each try on a stateful server costs restarts, so there it gets one of each kind.
    for apart in (separable, False) if spec.stateful else (separable, False, separable):
        try:
            if await trials.run(order, together=pair, apart=apart):
                return True
        except ServerError:  # A second process could not even start beside the first.
            return True
    return False


async def _state_without(step: str, trials: OrderTrials, ancestors_of: Ancestors) -> State:
    """The final state without a step and its dependents.

    It is put together from the baseline run's snapshots, unless a kept step wrote over a dropped one's work.
    """
    states, steps = trials.baseline.states, trials.steps
    kept = tuple(other for other in steps if other != step and step not in ancestors_of[other])
    state, dropped_writes = dict(states[0]), set[str]()
    for at, other in enumerate(steps):
        changed = changed_paths(states[at], states[at + 1])
        if other not in kept:
            dropped_writes |= changed
        elif trials.writes_at_stop or changed & dropped_writes:
            return await trials.state_after(kept)
        else:
            state = {path: entry for path, entry in state.items() if path not in changed}
            state |= {path: entry for path, entry in states[at + 1].items() if path in changed}
    return state
