"""Drafts, and the cache of what builds have found, keyed by what was executed."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from peakbench.building.snapshots import Blobs, Snapshots, State
from peakbench.core.documents import read_text
from peakbench.core.errors import PeakBenchError
from peakbench.core.record import Record
from peakbench.core.scratch import scratch_folder
from peakbench.core.secrets import variables_identity
from peakbench.core.storage import cache_folder, fingerprint, write_atomically, write_json
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.calls import check_calls
from peakbench.workflow.graph import Edge
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import load_workflow
from peakbench.workspace import inputs
from peakbench.workspace.checks import check_fault

VERSION = 1
Cached = TypeVar("Cached", bound=Record)


class DraftFailed(PeakBenchError):
    """A draft did not work when it was run."""


@dataclass(frozen=True)
class Draft:
    """A workflow whose steps are in an order that works, with the servers that it uses."""

    workflow: Workflow
    specs: Mapping[str, ServerSpec]
    references: Mapping[Edge, str]

    @cached_property
    def order(self) -> tuple[str, ...]:
        return tuple(self.workflow.steps)

    @property
    def is_built(self) -> bool:
        """Whether it has edges or figures already, and so may come from someone else's suite."""
        return bool(self.workflow.timed or self.workflow.provenance or any(self.workflow.needs.values()))

    @property
    def is_scaled(self) -> bool:
        """Whether some input has a `small_size`."""
        return any(recipe.small_size for recipe in self.workflow.inputs.values())

    @cached_property
    def small(self) -> "Draft":
        """The draft on its small inputs, on which its graph is recovered."""
        shrunk = {path: recipe.at_small_size() for path, recipe in self.workflow.inputs.items()}
        return replace(self, workflow=self.workflow.model_copy(update={"inputs": shrunk}))

    @cached_property
    def checks_digest(self) -> str:
        return fingerprint([check.to_data() for check in self.workflow.checks])

    def spec_of(self, step_id: str) -> ServerSpec:
        return self.specs[self.workflow.steps[step_id].server or ""]

    @cached_property
    def keys(self) -> list[str]:
        """Hashes what is executed, without its wording, once for each of `ServerSpec.identities`."""
        files = {path: made.at_full_size().to_data() for path, made in self.workflow.inputs.items()}
        calls = [(name, step.server, step.tool, step.arguments) for name, step in self.workflow.steps.items()]
        servers = zip(*map(server_keys, self.specs.values()), strict=True)
        return [fingerprint([inputs.VERSION, files, calls, keys]) for keys in servers]


def draft_digest(workflow: Workflow) -> str:
    return fingerprint(workflow.to_data())


def make_draft(workflow: Workflow, find_server: Callable[[str], ServerSpec], source: Path | str) -> Draft:
    """Finds the steps' servers. Raises InputError for an unknown one, or a reference to a later step."""
    return Draft(workflow, *check_calls(workflow, find_server, source, in_file_order=True))


def server_keys(spec: ServerSpec) -> list[str]:
    launch = [spec.command, spec.args, variables_identity(spec.env), spec.url]
    return [fingerprint([spec.name, identity or launch, spec.stateful]) for identity in spec.identities]


class _Verdicts(Record):
    faults: list[str | None]


class BuildCache:
    """Stores records, and the files of final states, so that changed checks are judged with no server.

    A record's folder is named after its class, so renaming such a class empties that part of the cache.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder(f"build-{VERSION}")
        self.blobs = Blobs(self.folder / "files")

    def read(self, kind: type[Cached], *keys: str) -> Cached | None:
        """Returns the first sound record under any of the keys."""
        for key in keys:
            with suppress(OSError, ValueError):
                return kind.model_validate_json(self._path(kind, key).read_bytes())
        return None

    def write(self, key: str, record: Record) -> None:
        write_atomically(self._path(type(record), key), record.model_dump_json())

    def load_draft(self, path: Path) -> Workflow:
        """Reads a draft through the cache. YAML is slow to read, and resuming reads every draft."""
        key = fingerprint([path.name, read_text(path)])
        if (workflow := self.read(Workflow, key)) is None:
            workflow = load_workflow(path)
            write_json(self._path(Workflow, key), workflow.to_data())
        return workflow

    def keep(self, states: Iterable[State], source: Blobs) -> None:
        """Copies the files of these states into the cache."""
        for digest in {entry.content for state in states for entry in state.values() if entry.is_file}:
            self.blobs.add(source.folder / digest, digest)

    def faults(self, draft: Draft, state: State) -> list[str | None]:
        """For each of the draft's checks, why it fails in this state, or None."""
        checks, contents = draft.workflow.checks, {path: entry.content for path, entry in state.items()}
        if not checks:
            return []
        key = fingerprint([[check.to_data() for check in checks], contents])
        if (verdicts := self.read(_Verdicts, key)) is None:
            with scratch_folder() as folder:
                Snapshots(folder, self.blobs).restore(state)
                verdicts = _Verdicts(faults=[check_fault(check, folder) for check in checks])
            if not any("cannot be read" in fault for fault in verdicts.faults if fault):
                self.write(key, verdicts)  # A reader may time out only because the machine is busy.
        return verdicts.faults

    def _path(self, kind: type[Record], key: str) -> Path:
        return self.folder / kind.__name__.strip("_").lower() / f"{key}.json"
