"""A run's folder: what was asked, and every reply as it arrived. Scores are derived, never stored."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from peakbench.core.documents import read_document, validate
from peakbench.core.errors import InputError, first_few
from peakbench.core.record import Versioned
from peakbench.core.storage import Journal, check_format, write_atomically, write_json
from peakbench.evaluation.manifest import FORMAT, RunManifest
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.prompts import Messages
from peakbench.evaluation.settings import Setting
from peakbench.models.spec import Usage
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import Suite


class Reply(Versioned):
    """One agent's reply to one prompt, or why there is none."""

    format: int = FORMAT
    agent: str
    key: str
    trial: int = 1
    text: str | None = None
    reasoning: str | None = None
    cut_off: bool = False
    usage: Usage | None = None
    cost_usd: float | None = None
    seconds: float | None = None
    error: str | None = None


@dataclass(frozen=True)
class RunStore:
    folder: Path

    @cached_property
    def manifest(self) -> RunManifest:
        path = self.folder / "run.json"
        if not path.exists():
            raise InputError(f"{self.folder}: no run is stored here; `peakbench run --out DIR` makes one")
        data = read_document(path)
        if isinstance(data, dict):
            check_format(data.get("format"), FORMAT, path)
        return validate(RunManifest, data, path)

    @property
    def started(self) -> bool:
        return (self.folder / "run.json").exists()

    @property
    def optima_path(self) -> Path:
        return self.folder / "optima.jsonl"

    def check(self, manifest: RunManifest) -> None:
        """Refuses a folder that holds another run, or someone's other files of the same names."""
        if not self.started:
            if self._journal("replies").path.exists():
                raise InputError(f"{self.folder}: it holds replies but no run.json; choose another --out")
        elif changed := self.manifest.differences(manifest):
            raise InputError(
                f"{self.folder} holds a run with other inputs. Changed: {'; '.join(changed)}. "
                "Repeat the first command to resume it, or choose another --out."
            )

    def begin(self, manifest: RunManifest, exam: PromptSet) -> None:
        self.check(manifest)
        if not self.started:
            self._write_lines("workflows", (workflow.to_data() for workflow in exam.suite.workflows))
            if manifest.prompts:
                self._write_lines("prompts", map(exam.prompt, exam.items))
            write_json(self.folder / "run.json", manifest.to_data())

    def exam(self) -> PromptSet:
        manifest, journal = self.manifest, self._journal("workflows")
        stored = [validate(Workflow, line, str(journal.path)) for line in journal.read()]
        by_id = {workflow.id: workflow for workflow in stored}
        if missing := [name for name in manifest.fingerprints if name not in by_id]:
            raise InputError(f"{journal.path}: workflows are missing ({first_few(missing)})")
        chosen = [by_id[name] for name in manifest.workflows]
        settings = [Setting.parse(name) for name in manifest.settings]
        return PromptSet(
            Suite(manifest.suite, tuple(stored)), chosen, manifest.machines, settings, manifest.seed
        )

    def add(self, reply: Reply) -> None:
        self._journal("replies").append({"format": FORMAT, **reply.to_data()})

    def replies(self) -> dict[tuple[str, str, int], Reply]:
        """The outcome for each agent, prompt and trial. A failure gives way to a later reply."""
        journal = self._journal("replies")
        replies = (validate(Reply, line, str(journal.path)) for line in journal.read())
        return {(reply.agent, reply.key, reply.trial): reply for reply in replies}

    def prompts(self) -> Iterator[tuple[str, Messages]]:
        """Each prompt as it was sent, with its key."""
        for line in self._journal("prompts").read():
            yield line["id"].rpartition("@")[0], line["messages"]

    def _journal(self, name: str) -> Journal:
        return Journal(self.folder / f"{name}.jsonl")

    def _write_lines(self, name: str, lines: Iterable[object]) -> None:
        write_atomically(self._journal(name).path, "".join(json.dumps(line) + "\n" for line in lines))
