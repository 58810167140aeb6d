"""A conversation as read from another program's records, and the folder in which each is a trace."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint, replacing
from peakbench.system.command_kinds import kind_of_script
from peakbench.traces import FORMAT, SUFFIX, Call, Request, line_of, read_trace

Fields = dict[str, Any]
"""The fields of a Request or a Call. Until they are written, their times are seconds since 1970."""
_TIMES = ("queued_s", "start_s", "sent_s", "end_s")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass
class Conversation:
    """The requests and calls of one agent and its sub-agents, each by its id."""

    source: str
    id: str
    name: str
    """What its trace is called, unless another conversation has that name."""
    project: str = ""
    requests: dict[str, Fields] = field(default_factory=dict)
    calls: dict[str, Fields] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What could not be read."""
    span_ids: set[str] = field(default_factory=set)
    """The ids of all its spans, of which an earlier import may have taken two for two calls."""

    @classmethod
    def read(cls, path: Path) -> "Conversation | None":
        """Read an imported trace back. Returns None for any other file."""
        try:
            trace = read_trace(path)
        except InputError:
            return None
        if not trace.imported:
            return None
        return cls(
            trace.source,
            trace.about.get("conversation", ""),
            path.name.removesuffix(SUFFIX),
            requests={one.id: _shifted(vars(one), trace.began_s) for one in trace.requests},
            calls={one.id: _shifted(vars(one), trace.began_s) for one in trace.calls},
        )

    def write(self, path: Path) -> None:
        """Write it as a trace that only its owner can read, in one step."""
        entries = [*self.requests.values(), *self.calls.values()]
        began = round(
            min(time for one in entries for name in _TIMES if (time := one.get(name)) is not None), 3
        )
        header = {
            "format": FORMAT,
            "type": "trace",
            "source": self.source,
            "began": datetime.fromtimestamp(began, UTC).isoformat(timespec="milliseconds"),
            "machine": "unknown",
            "capacity": {},
            "memory_method": None,
            "about": {"conversation": self.id, "project": self.project, "notes": self.notes},
        }
        lines = [
            header,
            *(line_of(Request, _shifted(one, -began)) for one in self.requests.values()),
            *(line_of(Call, _shifted(one, -began)) for one in self.calls.values()),
            {"type": "end", "summary": {}},
        ]
        with replacing(path) as partial:
            partial.touch(0o600)
            partial.write_text("\n".join(map(_encode, lines)) + "\n")


def _shifted(entry: Fields, by_s: float) -> Fields:
    entry = entry.copy()
    for name in _TIMES:
        if (time := entry.get(name)) is not None:
            entry[name] = round((time + by_s) * 1000) / 1000
    return entry


class TraceFolder:
    """A folder of imported traces, in which each request and call is in one trace only."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.repeated = 0
        """The requests and calls that were left out because another conversation holds them."""
        self._paths: dict[str, Path] = {}
        self._owners: dict[int, str] = {}
        self._names = set()
        for path in sorted(folder.glob(f"*{SUFFIX}")):
            self._names.add(path.name.casefold())
            if held := Conversation.read(path):
                self._paths[held.id] = path
                self._owners.update((key, held.id) for key, _, _ in _keys(held))

    def add(self, conversation: Conversation) -> bool:
        """Write what no other conversation holds, and keep what an earlier import of this one found.

        Returns False, and writes nothing, where nothing is left.
        """
        for key, entries, entry_id in list(_keys(conversation)):
            if self._owners.setdefault(key, conversation.id) != conversation.id:
                self.repeated += entries.pop(entry_id, None) is not None
        if not conversation.requests and not conversation.calls:
            return False
        path = self._paths.get(conversation.id)
        if path and (held := Conversation.read(path)):
            for old, new in ((held.requests, conversation.requests), (held.calls, conversation.calls)):
                new.update(
                    {one: old[one] for one in old if one not in new and one not in conversation.span_ids}
                )
        self._paths[conversation.id] = path = path or self._free_path(conversation)
        conversation.write(path)
        return True

    def _free_path(self, conversation: Conversation) -> Path:
        stem = re.sub(r"[^\w.-]", "_", conversation.name, flags=re.ASCII).lstrip(".")[:100] or "conversation"
        while (name := stem + SUFFIX).casefold() in self._names:
            stem += f"-{fingerprint(conversation.id)[:8]}"
        self._names.add(name.casefold())
        return self.folder / name


def _keys(conversation: Conversation) -> Iterator[tuple[int, dict[str, Fields], str]]:
    """Yield the key by which each reply, and each call that it made, is known in another conversation.

    Some model servers number their replies from 1, so the prompt's size is part of a key. A hash takes
    less memory than the key itself.
    """
    for reply_id, request in conversation.requests.items():
        key = hash((reply_id, request.get("input_tokens")))
        yield key, conversation.requests, reply_id
        for call_id in request.get("calls", ()):
            yield hash((key, call_id)), conversation.calls, call_id
    for call_id in conversation.calls if conversation.source == "otlp" else ():
        yield hash(call_id), conversation.calls, call_id


def command_in(arguments: object) -> str:
    """Return the kind of the shell command among a call's arguments, or "" if there is none."""
    command = arguments.get("command") or arguments.get("cmd") if isinstance(arguments, dict) else None
    return kind_of_script(command) if isinstance(command, str) else ""
