"""What builds have found so far, by what was executed."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from peakbench.building.snapshots import Blobs, Snapshots, State
from peakbench.core.documents import read_text
from peakbench.core.record import Record
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import cache_folder, fingerprint, write_atomically, write_json
from peakbench.workflow.checks import Check
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import load_workflow
from peakbench.workspace.checks import check_fault

VERSION = 1
Kept = TypeVar("Kept", bound=Record)


class _Verdicts(Record):
    faults: list[list[str | None]]


class BuildCache:
    """It keeps final states too, so that changed checks are judged with no server."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder(f"build-{VERSION}")
        self.blobs = Blobs(self.folder / "files")

    def read(self, kind: type[Kept], key: str) -> Kept | None:
        try:
            return kind.model_validate_json(self._path(kind, key).read_bytes())
        except (OSError, ValueError):
            return None

    def holds(self, kind: type[Record], key: str) -> bool:
        return self._path(kind, key).exists()

    def write(self, key: str, record: Record) -> None:
        write_atomically(self._path(type(record), key), record.model_dump_json())

    def load_draft(self, path: Path) -> Workflow:
        """YAML is slow to read, and a build that resumes reads every draft again."""
        key = fingerprint([path.name, read_text(path)])
        if (workflow := self.read(Workflow, key)) is None:
            workflow = load_workflow(path)
            write_json(self._path(Workflow, key), workflow.to_data())
        return workflow

    def keep(self, states: Iterable[State], source: Blobs) -> None:
        for state in states:
            self.blobs.keep(state, source)

    def faults(self, checks: Sequence[Check], states: Sequence[State]) -> list[list[str | None]]:
        """For each state, why each check fails there, or None."""
        contents = [{path: entry.content for path, entry in state.items()} for state in states]
        key = fingerprint([[check.to_data() for check in checks], contents])
        if not checks:
            return [[] for _ in states]
        if (verdicts := self.read(_Verdicts, key)) is None:
            with scratch_folder() as folder:
                snapshots, faults = Snapshots(folder, self.blobs), []
                for state in states:
                    snapshots.restore(state)
                    faults.append([check_fault(check, folder) for check in checks])
            self.write(key, verdicts := _Verdicts(faults=faults))
        return verdicts.faults

    def _path(self, kind: type[Record], key: str) -> Path:
        return self.folder / kind.__name__.strip("_").lower() / f"{key}.json"
