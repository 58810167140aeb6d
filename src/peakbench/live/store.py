"""A live run's folder: its inputs, each trial as it ended, and each trial's trace and log."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import JsonValue

from peakbench.core.documents import read_document, validate
from peakbench.core.errors import InputError, first_few
from peakbench.core.record import Record
from peakbench.core.storage import Journal, check_format, write_atomically, write_json
from peakbench.live.trial import FORMAT, Trial, TrialKey
from peakbench.traces import SUFFIX, Trace, read_trace

MANIFEST = "live.json"
_Stored = TypeVar("_Stored", bound=Record)


class LiveManifest(Record):
    """What each name in the run stands for. A run may gain names, but none may change its meaning."""

    format: int
    tasks: dict[str, JsonValue] = {}
    servers: dict[str, JsonValue] = {}
    models: dict[str, JsonValue] = {}
    harnesses: dict[str, JsonValue] = {}
    conditions: dict[str, JsonValue] = {}
    """By the option that sets each."""

    def differences(self, new: "LiveManifest") -> list[str]:
        changed = []
        for part, noun in _PARTS.items():
            before, now = getattr(self, part), getattr(new, part)
            for name in (name for name in now if name in before and before[name] != now[name]):
                values = f" ({json.dumps(before[name])} before, now {json.dumps(now[name])})"
                changed.append(f"{noun}{name}{'' if part == 'tasks' else values}")
        return changed

    def joined(self, new: "LiveManifest") -> "LiveManifest":
        return LiveManifest(
            format=FORMAT, **{part: getattr(self, part) | getattr(new, part) for part in _PARTS}
        )


_PARTS = {
    "tasks": "the task ",
    "servers": "the server ",
    "models": "the model ",
    "harnesses": "the harness ",
    "conditions": "--",
}


@dataclass(frozen=True)
class LiveRun:
    folder: Path

    @property
    def started(self) -> bool:
        return (self.folder / MANIFEST).is_file()

    def manifest(self) -> LiveManifest:
        path = self.folder / MANIFEST
        if not self.started:
            raise InputError(f"{self.folder}: no live run is stored here; `peakbench live` makes one")
        return _read(LiveManifest, read_document(path), str(path))

    def attempts(self) -> list[Trial]:
        """Every trial that ran, those that were unscored and run again included: all that was paid for."""
        self.manifest()
        lines = enumerate(self._journal.read(), start=1)
        return [_read(Trial, line, f"{self._journal.path}:{number}") for number, line in lines]

    def trials(self) -> list[Trial]:
        """The last attempt in each slot."""
        return list({trial.slot: trial for trial in self.attempts()}.values())

    def trace(self, trial: Trial) -> Trace | None:
        """None where the servers never started, or the file has been removed."""
        path = self.trace_path(trial.slot)
        return read_trace(path) if path.exists() else None

    def trace_path(self, slot: TrialKey) -> Path:
        return self.folder / "traces" / f"{slot.name}{SUFFIX}"

    def log_path(self, slot: TrialKey) -> Path:
        return self.folder / "logs" / f"{slot.name}.txt"

    @property
    def evidence_paths(self) -> tuple[Path, ...]:
        """What a harness could learn a solution from."""
        return self._journal.path, self.folder / "traces", self.folder / "logs"

    def check(self, manifest: LiveManifest) -> None:
        """Refuses a folder that holds a run with other inputs, or someone's other files of the same names."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"--out {self.folder}: this is a file, and a run needs a folder")
        if not self.started:
            if self._journal.path.exists():
                raise InputError(f"{self.folder}: it holds trials but no {MANIFEST}; choose another --out")
        elif changed := self.manifest().differences(manifest):
            raise InputError(
                f"{self.folder} holds a run with other inputs. Changed: {first_few(changed, 5, '; ')}. "
                "Repeat the first command to resume it, or choose another --out."
            )

    def begin(self, manifest: LiveManifest) -> None:
        self.check(manifest)
        whole = self.manifest().joined(manifest) if self.started else manifest
        write_json(self.folder / MANIFEST, whole.model_dump(mode="json"))

    def add(self, trial: Trial, trace: str, log: str) -> None:
        """The line comes last, so a trial that is listed is whole."""
        for path, text in ((self.trace_path(trial.slot), trace), (self.log_path(trial.slot), log)):
            if text:
                write_atomically(path, text)
            else:
                path.unlink(missing_ok=True)
        self._journal.append(trial.to_data())

    @property
    def _journal(self) -> Journal:
        return Journal(self.folder / "trials.jsonl")


def _read(kind: type[_Stored], data: object, place: str) -> _Stored:
    if isinstance(data, dict):
        check_format(data.get("format"), FORMAT, place)
    return validate(kind, data, place)
