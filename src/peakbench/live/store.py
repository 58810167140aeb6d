"""A live run's folder: its inputs, each trial as it ended, and each trial's trace and log."""

import json
from pathlib import Path
from typing import Self

from pydantic import Field, JsonValue

from peakbench.core.documents import read_as
from peakbench.core.run_folder import Manifest, RunFolder
from peakbench.core.storage import fingerprint, write_atomically, write_json
from peakbench.live.trial import Trial, TrialKey
from peakbench.traces import SUFFIX, Trace, read_trace

MANIFEST = "live.json"
_PARTS = {
    "tasks": "the task ",
    "servers": "the server ",
    "models": "the model ",
    "harnesses": "the harness ",
    "conditions": "--",
}
"""Each field of the manifest, with the words that go before a name from it in a message."""


class LiveManifest(Manifest):
    """What each name in the run stands for. A run may gain names, but none may change its meaning."""

    tasks: dict[str, JsonValue] = {}
    servers: dict[str, JsonValue] = {}
    models: dict[str, JsonValue] = {}
    harnesses: dict[str, JsonValue] = {}
    conditions: dict[str, JsonValue] = {}
    """By the option that sets each."""
    full_identities: bool = False
    """False in a run begun by release 0.1.0, which left out a harness's code and such as MAX_TOKENS."""
    former: dict[str, dict[str, JsonValue]] = Field(default={}, exclude=True)
    """`servers` and `harnesses` as release 0.1.0 would write them. They are never stored."""

    def differences(self, new: Self) -> list[str]:
        changed = []
        former = {} if self.full_identities else new.former
        for part, noun in _PARTS.items():
            before, now = getattr(self, part), getattr(new, part)
            for name in (name for name in now if name in before and before[name] != now[name]):
                if part in former and before[name] == former[part][name]:
                    continue
                values = f" ({json.dumps(before[name])} before, now {json.dumps(now[name])})"
                changed.append(f"{noun}{name}{'' if part == 'tasks' else values}")
        return changed


class LiveRun(RunFolder[LiveManifest]):
    """Reads and writes the folder of `peakbench live`."""

    command, manifest_type, results_name = "live", LiveManifest, "trials"

    @classmethod
    def named_after(cls, manifest: LiveManifest) -> Self:
        """The default folder for these inputs: the one that release 0.1.0 chose, if it can be resumed."""
        as_before = manifest.model_copy(update=manifest.former)
        old, new = (
            cls(Path("runs", f"live-{fingerprint(one.to_data())[:8]}")) for one in (as_before, manifest)
        )
        return old if old.started and not old.manifest().differences(manifest) else new

    def attempts(self) -> list[Trial]:
        """Every trial that was paid for, including those that were killed, or unscored and run again."""
        self.manifest()  # Raises where no run is stored.
        killed = [read_as(Trial, path) for path in sorted(self.unfinished_folder.glob("*.json"))]
        ended = self.read_journal(Trial)
        # A kill may come between storing a trial and removing its unfinished record.
        stored = {(trial.slot, trial.began) for trial in ended}
        return [trial for trial in killed if (trial.slot, trial.began) not in stored] + ended

    def trials(self) -> list[Trial]:
        """The last attempt in each slot."""
        return list({trial.slot: trial for trial in self.attempts()}.values())

    def trace(self, trial: Trial) -> Trace | None:
        """The trial's trace, or None where the servers never started or the file has been removed."""
        path = self.trace_path(trial.slot)
        return read_trace(path) if path.exists() else None

    def trace_path(self, slot: TrialKey) -> Path:
        return self.folder / "traces" / f"{slot.name}{SUFFIX}"

    def log_path(self, slot: TrialKey) -> Path:
        return self.folder / "logs" / f"{slot.name}.txt"

    @property
    def unfinished_folder(self) -> Path:
        """Holds the spending so far of each trial that is running, or was when its process was killed."""
        return self.folder / "unfinished"

    @property
    def evidence_paths(self) -> tuple[Path, ...]:
        """The files that a harness could learn a solution from."""
        return self.journal().path, self.folder / "traces", self.folder / "logs"

    def begin(self, manifest: LiveManifest) -> None:
        """Starts or resumes the run. A resumed run keeps the names that it had, and gains the new ones."""
        self.check(manifest)
        old = self.manifest() if self.started else LiveManifest(full_identities=True)
        parts = {part: getattr(old, part) | getattr(manifest, part) for part in _PARTS}
        write_json(self.manifest_path, old.model_copy(update=parts).model_dump(mode="json"))
        self.unfinished_folder.mkdir(exist_ok=True)

    def add(self, trial: Trial, trace: str, log: str) -> None:
        """Stores a trial. Its line is written last, so a trial that is listed is whole."""
        for path, text in ((self.trace_path(trial.slot), trace), (self.log_path(trial.slot), log)):
            if text:
                write_atomically(path, text)
            else:
                path.unlink(missing_ok=True)
        self.journal().append(trial.to_data())
        (self.unfinished_folder / trial.file_name).unlink(missing_ok=True)
