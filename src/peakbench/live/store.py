"""A live run's folder: its inputs, each trial as it ended, and each trial's trace and log."""

import json
from pathlib import Path
from typing import Self

from pydantic import JsonValue

from peakbench.core.run_folder import Manifest, RunFolder
from peakbench.core.storage import check_format, write_atomically, write_json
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

    def differences(self, new: Self) -> list[str]:
        changed = []
        for part, noun in _PARTS.items():
            before, now = getattr(self, part), getattr(new, part)
            for name in (name for name in now if name in before and before[name] != now[name]):
                values = f" ({json.dumps(before[name])} before, now {json.dumps(now[name])})"
                changed.append(f"{noun}{name}{'' if part == 'tasks' else values}")
        return changed


class LiveRun(RunFolder[LiveManifest]):
    """Reads and writes the folder of `peakbench live`."""

    command, manifest_type, results_name = "live", LiveManifest, "trials"

    def attempts(self) -> list[Trial]:
        """Every trial that was paid for, including those that were unscored and then run again."""
        self.manifest()  # Raises where no run is stored.
        for line in self.journal().read():
            check_format(line.get("format"), 1, self.journal().path)
        return self.read_journal(Trial)  # type: ignore[type-var]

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
    def evidence_paths(self) -> tuple[Path, ...]:
        """The files that a harness could learn a solution from."""
        return self.journal().path, self.folder / "traces", self.folder / "logs"

    def begin(self, manifest: LiveManifest) -> None:
        """Starts or resumes the run. A resumed run keeps the names that it had, and gains the new ones."""
        self.check(manifest)
        old = self.manifest() if self.started else manifest
        parts = {part: getattr(old, part) | getattr(manifest, part) for part in _PARTS}
        write_json(self.manifest_path, LiveManifest(**parts).model_dump(mode="json"))

    def add(self, trial: Trial, trace: str, log: str) -> None:
        """Stores a trial. Its line is written last, so a trial that is listed is whole."""
        for path, text in ((self.trace_path(trial.slot), trace), (self.log_path(trial.slot), log)):
            if text:
                write_atomically(path, text)
            else:
                path.unlink(missing_ok=True)
        self.journal().append(trial.to_data())
