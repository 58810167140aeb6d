"""Recovering a draft's graph, its locks and what its steps leave in memory, all by execution."""

from itertools import combinations

from peakbench.building.drafts import Draft
from peakbench.building.edge_search import Ancestors, TrialDifference, find_edges, needs_of, side_by_side
from peakbench.building.order_trials import BaselineRun, OrderTrials
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.touched_resources import TouchedResources
from peakbench.core.record import Record
from peakbench.system.process import ServerError
from peakbench.workflow.graph import ancestors
from peakbench.workflow.measurement import Evidence


class Recovery(Record):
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


async def recover(rig: RestorableWorkspace, reference: BaselineRun) -> Recovery:
    draft = rig.draft
    contacts = TouchedResources(rig, reference)
    trials = OrderTrials(rig, reference, contacts.stores)
    if not all(map(rig.workspace.isolates, draft.specs.values())):
        await trials.repeat_reference()  # State kept outside the workspace would pass for edges.
    edges = await find_edges(draft.order, draft.references.keys(), contacts.likely_edges(), trials.run)
    needs = needs_of(draft.order, edges)
    above = ancestors(needs)
    remembering = await _remembering_steps(draft, trials, above)
    return Recovery(
        evidence={
            step: {before: _evidence(rig, before, step, edges[before, step]) for before in needs[step]}
            for step in draft.order
        },
        exclusive=await _locks(draft, trials, contacts, above, remembering),
        remembering=remembering,
        descriptions=_descriptions(rig),
        unread=sorted(trials.comparer.unread),
        final=reference.final,
        left_out={step: await _state_without(step, trials, above) for step in draft.order},
        calls=rig.calls,
        starts=rig.starts,
    )


def _evidence(rig: RestorableWorkspace, before: str, step: str, found: TrialDifference | None) -> Evidence:
    if found is None:
        return Evidence(kind="reference", detail=f"its arguments hold {rig.draft.references[before, step]}")
    what = {"failure": f"{found.step} failed:", "result": f"{found.step} gave", "state": "at the end"}
    detail = f"with {step} before {before}, {what[found.kind]} {rig.publishable(found.detail)}"
    return Evidence(kind=found.kind, detail=detail)


def _descriptions(rig: RestorableWorkspace) -> dict[str, dict[str, str]]:
    described: dict[str, dict[str, str]] = {name: {} for name in rig.draft.specs}
    for step in rig.draft.workflow.steps.values():
        tool = rig.tools[step.server or ""][step.tool or ""]
        described[step.server or ""][tool.name] = rig.scrub(tool.description.strip())
    return described


async def _remembering_steps(draft: Draft, trials: OrderTrials, above: Ancestors) -> list[str]:
    """Steps that fail or differ on a fresh process, and the earlier ones that fill its memory for them."""
    found: set[str] = set()
    for step in reversed(draft.order):
        spec = draft.spec_of(step)
        earlier = [other for other in draft.order if other in above[step] and draft.spec_of(other) is spec]
        if not (spec.stateful and earlier) or step in found or await trials.works_when_started_at(step, step):
            continue
        while len(earlier) > 1 and await trials.works_when_started_at(earlier[1], step):
            del earlier[0]
        found |= {step, *earlier}
    return [step for step in draft.order if step in found]


async def _locks(
    draft: Draft, trials: OrderTrials, contacts: TouchedResources, above: Ancestors, remembering: list[str]
) -> dict[str, list[str]]:
    locks: dict[str, list[str]] = {}
    verdicts: dict[object, bool] = {}
    for pair in combinations(draft.order, 2):
        if pair[0] in above[pair[1]] or not (things := contacts.contested(*pair)):
            continue
        thing = min(things - contacts.memories or things)
        steps = [draft.workflow.steps[step] for step in pair]
        # The same two tools on the same thing race alike, whatever else their arguments say.
        kind = (thing, *sorted(f"{step.server} {step.tool}" for step in steps))
        if kind not in verdicts:
            verdicts[kind] = await _breaks_together(draft, trials, above, pair, remembering)
        for step in pair if verdicts[kind] else ():
            locks[step] = sorted({*locks.get(step, ()), thing})
    return locks


async def _breaks_together(
    draft: Draft, trials: OrderTrials, above: Ancestors, pair: tuple[str, str], remembering: list[str]
) -> bool:
    spec, other = map(draft.spec_of, pair)
    pinned = any(draft.spec_of(step) is spec for step in remembering)
    separable = spec is other and not spec.remote and not pinned
    order = side_by_side(draft.order, above, *pair)
    # Each try on a stateful server costs restarts, so there it gets one of each kind.
    for apart in (separable, False) if spec.stateful else (separable, False, separable):
        try:
            if await trials.run(order, together=pair, apart=apart):
                return True
        except ServerError:  # A second process could not even start beside the first.
            return True
    return False


async def _state_without(step: str, trials: OrderTrials, above: Ancestors) -> State:
    """Put together from the reference run's snapshots, unless a kept step wrote over a dropped one's work."""
    states, steps = trials.reference.states, trials.steps
    kept = tuple(other for other in steps if other != step and step not in above[other])
    state, tainted = dict(states[0]), set[str]()
    for at, other in enumerate(steps):
        changed = changed_paths(states[at], states[at + 1])
        if other not in kept:
            tainted |= changed
        elif trials.writes_at_stop or changed & tainted:
            return await trials.state_after(kept)
        else:
            state = {path: entry for path, entry in state.items() if path not in changed}
            state |= {path: entry for path, entry in states[at + 1].items() if path in changed}
    return state
