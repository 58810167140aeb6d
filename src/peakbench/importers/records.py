"""Finding agents' records among files and folders, and importing them as traces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from peakbench.core.errors import InputError, first_few
from peakbench.core.storage import distinct, sole_writer
from peakbench.importers.claude_code import Transcript, read_conversations, with_sub_agents
from peakbench.importers.conversation import Conversation, TraceFolder
from peakbench.importers.otlp import conversations_in
from peakbench.importers.otlp_files import is_otlp, read_spans
from peakbench.traces import SUFFIX
from peakbench.workflow.wording import counted

MAX_NOTES = 10
_ENDINGS = (".jsonl", ".json", ".ndjson")


@dataclass
class RecordFiles:
    """The transcripts and OTLP files among some paths. It is false if there are none."""

    transcripts: list[Transcript] = field(default_factory=list)
    otlp: list[Path] = field(default_factory=list)
    unknown: list[Path] = field(default_factory=list)
    """The JSON Lines files in folders that are neither."""
    unreadable: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.transcripts or self.otlp)

    @classmethod
    def find(cls, paths: Sequence[Path]) -> "RecordFiles":
        """Search folders at any depth. Raises InputError if records are named beside anything else."""
        found, others = cls(), []
        for path in distinct(paths):
            if path.is_dir():
                files = (one for one in sorted(path.rglob("*json*")) if one.suffix in _ENDINGS)
                rest = [one for one in files if not one.name.endswith(SUFFIX) and not found._add(one)]
                found.unknown += [one for one in rest if one.suffix != ".json"]
            elif not found._add(path, named=True):
                others.append(path)
        if found and others:
            fault = "not a transcript of Claude Code or OTLP JSON" if others[0].exists() else "no such file"
            raise InputError(f"{others[0]}: {fault}; workflows and records are imported separately")
        found.transcripts = list(
            {one.path.resolve(): one for one in with_sub_agents(found.transcripts)}.values()
        )
        return found

    def _add(self, path: Path, named: bool = False) -> bool:
        """Return whether the file needs no other importer."""
        if not path.is_file():
            return False
        try:
            if is_otlp(path):
                self.otlp.append(path)
            elif (named or path.suffix != ".json") and (transcript := Transcript.recognise(path)):
                self.transcripts.append(transcript)
            else:
                return path.suffix == ".jsonl" and not path.stat().st_size  # Claude Code leaves empty ones.
        except OSError as error:
            self.unreadable.append(f"{path}: {error.strerror}")
        return True


@dataclass
class ImportedRecords:
    """What the traces that were written hold, and what the user should be told."""

    traces: int = 0
    requests: int = 0
    calls: int = 0
    notes: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def import_records(found: RecordFiles, out: Path, content: bool = False) -> ImportedRecords:
    """Write a trace of each conversation. With `content`, prompts, replies, arguments and results are kept.

    Raises InputError if the files hold no request and no call.
    """
    done, empty = ImportedRecords(refused=list(found.unreadable)), 0
    with sole_writer(out):
        folder = TraceFolder(out)
        for conversation in _conversations(found, content, done):
            done.notes += conversation.notes
            if folder.add(conversation):
                done.traces += 1
                done.requests += len(conversation.requests)
                done.calls += len(conversation.calls)
            else:
                empty += 1
    if not done.traces and not folder.repeated:
        hint = "; spans need gen_ai.operation.name or mcp.method.name" if found.otlp else ""
        raise InputError("\n".join(done.refused) or f"these records hold no request and no tool call{hint}")
    if more := done.notes[MAX_NOTES:]:
        done.notes[MAX_NOTES:] = [f"Lines were skipped in {counted(len(more), 'more file')}."]
    if folder.repeated:
        done.notes.append(
            f"Requests and calls that another conversation holds too, counted once: {folder.repeated:,}."
        )
    if empty:
        done.notes.append(f"Left out {counted(empty, 'conversation')} with no request or call of its own.")
    if found.unknown:
        done.notes.append(f"Not transcripts or OTLP JSON: {first_few(list(map(str, found.unknown)), 3)}.")
    return done


def _conversations(found: RecordFiles, content: bool, done: ImportedRecords) -> Iterator[Conversation]:
    yield from read_conversations(found.transcripts, content)
    spans = []  # A call's spans may be in several files.
    for path in distinct(found.otlp):
        try:
            spans += read_spans(path, content, done.notes)
        except InputError as error:
            done.refused.append(str(error))
    yield from conversations_in(spans)
