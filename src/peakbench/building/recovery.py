"""Recovering a draft's graph, its locks and what its steps leave in memory, all by execution."""

import re
from collections import Counter
from itertools import combinations
from pathlib import PurePosixPath

from peakbench.building.edge_search import Ancestors, TrialDifference, adjacent_order, find_edges, needs_of
from peakbench.building.order_trials import BaselineRun, OrderTrial, OrderTrials
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State, changed_paths
from peakbench.building.state_comparison import unit_of
from peakbench.core.record import Record
from peakbench.system.process import ServerError
from peakbench.system.server_spec import WORKSPACE
from peakbench.workflow.graph import Edge, ancestors
from peakbench.workflow.measurement import Evidence
from peakbench.workflow.references import resolve, strings_in

_READING_TOOL = re.compile(r"(^|[_.-])(get|list|read|search|find|query|show|describe|count|lint|analy[sz]e)")
_READING_SQL = re.compile(r"\s*(select|with|describe|summarize)\b", re.IGNORECASE)


class TouchedResources:
    """The paths and servers' memory that each step seems to touch. It only chooses which trials run first."""

    def __init__(self, workspace: RestorableWorkspace, run: BaselineRun) -> None:
        draft = workspace.draft
        self.order = draft.order
        self.writes = {step: set(run.writes[step]) for step in draft.order}
        self.touches: dict[str, set[str]] = {}
        self.server_memories = {f"server {name}" for name, spec in draft.specs.items() if spec.stateful}
        written = set().union(*self.writes.values())
        unnamed: dict[str, Counter[str]] = {name: Counter() for name in draft.specs}
        for name, step in draft.workflow.steps.items():
            spec = draft.spec_of(name)
            words = list(strings_in(resolve(step.arguments, WORKSPACE, run.results)))
            named = {path for path in written if _is_named(path, words)}
            unnamed[spec.name].update(self.writes[name] - named)
            launch = [word for word in (*spec.args, *spec.env.values()) if word != WORKSPACE]
            self.touches[name] = self.writes[name] | named | {p for p in written if _is_named(p, launch)}
            if spec.stateful:
                self.touches[name].add(f"server {spec.name}")
                tool = workspace.tools[spec.name][step.tool or ""]
                reads = tool.read_only or _READING_TOOL.search(tool.name)
                if not reads and not any(map(_READING_SQL.match, words)):
                    self.writes[name].add(f"server {spec.name}")
        self.stores = {path for counts in unnamed.values() for path, count in counts.items() if count > 1}
        """Files that several steps of one server write without naming them."""
        for name in draft.order:
            self.touches[name] |= unnamed[draft.spec_of(name).name].keys() & self.stores

    def contested(self, first: str, second: str) -> set[str]:
        """What one of the two writes and the other touches."""
        return self.writes[first] & self.touches[second] | self.writes[second] & self.touches[first]

    def likely_edges(self) -> set[Edge]:
        return {pair for pair in combinations(self.order, 2) if self.contested(*pair)}


def _is_named(path: str, words: list[str]) -> bool:
    """Whether a word holds the file's name, or is the path of a folder that it lies in."""
    parts = PurePosixPath(unit_of(path))
    name = re.compile(rf"(?<![\w.-]){re.escape(parts.name)}(?![\w-])")
    folders = {f"{WORKSPACE}/{parent}".removesuffix("/.") for parent in parts.parents}
    folders |= {str(parent) for parent in parts.parents}
    return any(word.rstrip("/") in folders or name.search(word[:20_000]) for word in words)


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


class GraphRecovery:
    """The trials of one draft, from its baseline run to its `Recovery`."""

    def __init__(self, workspace: RestorableWorkspace, baseline: BaselineRun) -> None:
        self._workspace, self._draft, self._baseline = workspace, workspace.draft, baseline
        self._touched = TouchedResources(workspace, baseline)
        self._trials = OrderTrials(workspace, baseline, self._touched.stores)
        self._ancestors: Ancestors = {}

    async def run(self) -> Recovery:
        workspace, order, trials = self._workspace, self._draft.order, self._trials
        if not all(spec.confined for spec in self._draft.specs.values()):
            await trials.repeat_baseline()  # State kept outside the workspace would pass for edges.
        known, guessed = self._draft.references.keys(), self._touched.likely_edges()
        edges = await find_edges(order, known, guessed, lambda other: trials.run(OrderTrial(other)))
        needs = needs_of(order, edges)
        self._ancestors = ancestors(needs)
        remembering = await self._remembering_steps()
        return Recovery(
            evidence={b: {a: self._evidence(a, b, edges[a, b]) for a in needs[b]} for b in order},
            exclusive=await self._locks(remembering),
            remembering=remembering,
            descriptions=self._descriptions(),
            unread=sorted(trials.comparer.unread),
            final=self._baseline.final,
            left_out={step: await self._state_without(step) for step in order},
            calls=workspace.calls,
            starts=workspace.starts,
        )

    def _evidence(self, before: str, step: str, found: TrialDifference | None) -> Evidence:
        if found is None:
            reference = self._draft.references[before, step]
            return Evidence(kind="reference", detail=f"its arguments hold {reference}")
        what = {"failure": f"{found.step} failed:", "result": f"{found.step} gave", "state": "at the end"}
        detail = f"with {step} before {before}, {what[found.kind]} {self._workspace.brief(found.detail)}"
        return Evidence(kind=found.kind, detail=detail)

    def _descriptions(self) -> dict[str, dict[str, str]]:
        described: dict[str, dict[str, str]] = {name: {} for name in self._draft.specs}
        for step in self._draft.workflow.steps.values():
            tool = self._workspace.tools[step.server or ""][step.tool or ""]
            described[step.server or ""][tool.name] = self._workspace.scrub(tool.description.strip())
        return described

    async def _remembering_steps(self) -> list[str]:
        """Finds the steps that fail or differ on a fresh process, and those that fill its memory for them."""
        order, spec_of, works = self._draft.order, self._draft.spec_of, self._trials.works_when_started_at
        found: set[str] = set()
        for step in reversed(order):
            earlier = [one for one in order if one in self._ancestors[step] and spec_of(one) is spec_of(step)]
            if not (spec_of(step).stateful and earlier) or step in found or await works(step, step):
                continue
            while len(earlier) > 1 and await works(earlier[1], step):
                del earlier[0]
            found |= {step, *earlier}
        return [step for step in order if step in found]

    async def _locks(self, remembering: list[str]) -> dict[str, list[str]]:
        """Gives a lock to each pair of unordered steps that goes wrong when run at the same time."""
        locks: dict[str, list[str]] = {}
        verdicts: dict[object, bool] = {}
        for pair in combinations(self._draft.order, 2):
            if pair[0] in self._ancestors[pair[1]] or not (resources := self._touched.contested(*pair)):
                continue
            resource = min(resources - self._touched.server_memories or resources)
            steps = [self._draft.workflow.steps[step] for step in pair]
            # The same two tools on the same resource race alike, whatever else their arguments say.
            kind = (resource, *sorted(f"{step.server} {step.tool}" for step in steps))
            if kind not in verdicts:
                verdicts[kind] = await self._breaks_together(pair, remembering)
            for step in pair if verdicts[kind] else ():
                locks[step] = sorted({*locks.get(step, ()), resource})
        return locks

    async def _breaks_together(self, pair: tuple[str, str], remembering: list[str]) -> bool:
        spec, other = map(self._draft.spec_of, pair)
        separable = spec is other and not spec.remote and spec not in map(self._draft.spec_of, remembering)
        order = adjacent_order(self._draft.order, self._ancestors, *pair)
        # Each try on a stateful server costs restarts, so there it gets one of each kind.
        for apart in (separable, False) if spec.stateful else (separable, False, separable):
            try:
                if await self._trials.run(OrderTrial(order, pair, apart)):
                    return True
            except ServerError:  # A second process could not even start beside the first.
                return True
        return False

    async def _state_without(self, step: str) -> State:
        """Returns the final state without a step and its dependents.

        It is put together from the baseline's snapshots, unless a kept step wrote over a dropped one's work.
        """
        states, steps = self._baseline.states, self._draft.order
        kept = tuple(other for other in steps if other != step and step not in self._ancestors[other])
        state, dropped_writes = dict(states[0]), set[str]()
        for at, other in enumerate(steps):
            changed = changed_paths(states[at], states[at + 1])
            if other not in kept:
                dropped_writes |= changed
            elif self._trials.writes_at_stop or changed & dropped_writes:
                return await self._trials.state_after(kept)
            else:
                state = {path: entry for path, entry in state.items() if path not in changed}
                state |= {path: entry for path, entry in states[at + 1].items() if path in changed}
        return state
