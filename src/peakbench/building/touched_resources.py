"""What each step seems to touch, going by one run. It only chooses which trials to run first."""

import re
from collections import Counter
from itertools import combinations
from pathlib import PurePosixPath

from peakbench.building.order_trials import BaselineRun
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.state_comparison import unit_of
from peakbench.system.server_spec import WORKSPACE
from peakbench.workflow.graph import Edge
from peakbench.workflow.references import resolve, strings_in

_READING_TOOL = re.compile(r"(^|[_.-])(get|list|read|search|find|query|show|describe|count|lint|analy[sz]e)")
_READING_SQL = re.compile(r"\s*(select|with|describe|summarize)\b", re.IGNORECASE)


class TouchedResources:
    """What each step writes and touches: paths in the workspace, and stateful servers' memory."""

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
