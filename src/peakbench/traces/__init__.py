"""What really happened: calls and measured load, as JSON Lines that are only ever appended to.

The first line is the header. Every later one has a `type`, and a reader skips a type or a field that it does
not know. Times are seconds since the trace began.
"""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from peakbench.core.errors import InputError
from peakbench.core.storage import Journal, append_line, check_format
from peakbench.system.machine import describe_machine
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.measurement import MemoryMethod

FORMAT = 1
SUFFIX = ".trace.jsonl"
IMPORTED_SOURCES = {"claude-code": "Claude Code", "otlp": "OpenTelemetry"}
Outcome = Literal["ok", "error", "failed", "killed", "cancelled", "refused", "unfinished"]
"""error: the server said so. failed: it died or hung. killed: by a memory limit. refused: it never started.
unfinished: the trace ends first."""


@dataclass(frozen=True)
class Call:
    """One tool call. It is written again whenever more is known; the last line with its `id` holds."""

    id: str
    server: str
    tool: str
    queued_s: float
    start_s: float | None = None
    """When it was admitted. None if it never was."""
    sent_s: float | None = None
    """When its server, which may have had to start first, was given it."""
    end_s: float | None = None
    outcome: Outcome = "unfinished"
    client: str = ""
    expected: Mapping[str, float] = field(default_factory=dict)
    """The demand on which it was admitted."""
    waited_for: str = ""
    """The resource or lock that last held it back."""
    detail: str = ""
    arguments: Any = None
    """Only where the user asked for them, like `result`."""
    result: Any = None
    wait_causes: Sequence[tuple[float, str]] | None = None
    """Where several things held it back in turn: since when each did."""
    used: Mapping[str, float] | None = None
    """For a shell command, which has its processes to itself: their greatest `memory_mb`, and `cpu_s`."""
    command: str = ""
    """In an imported trace, the kind of shell command that it ran, such as `cargo build`."""
    delegates: bool = False
    """Whether it ran a sub-agent or other calls, whose time its own includes."""


@dataclass(frozen=True)
class Request:
    """One request to a model, in an imported trace. A figure that the record lacks is None."""

    id: str
    model: str
    end_s: float
    start_s: float | None = None
    client: str = ""
    """The sub-agent that made it, if one did. Calls name theirs in the same way."""
    provider: str = ""
    host: str = ""
    input_tokens: int | None = None
    """Those read from the cache and written to it are included."""
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cache_write_1h_tokens: int | None = None
    """Those of the written tokens that are kept for an hour, which costs more."""
    output_tokens: int | None = None
    unended: bool = False
    """Whether the reply was recorded before it ended, so that `output_tokens` is a lower bound."""
    failed: bool = False
    calls: Sequence[str] = ()
    prompt: Any = None
    """Only where the user asked for it, like `reply`."""
    reply: Any = None


@dataclass(frozen=True)
class Load:
    """What all servers were measured to use since the sample before. An unmeasured resource is absent."""

    at_s: float
    used: Mapping[str, float]


@dataclass(frozen=True)
class ServerEvent:
    """A change in the life of a server's process."""

    at_s: float
    server: str
    event: Literal["started", "stopped", "failed", "killed"]
    detail: str = ""


@dataclass(frozen=True)
class Overflow:
    """A call was started although, by its profile, it did not fit."""

    at_s: float
    call: str
    resource: str
    needed: float
    """What was held already, and the call's own demand."""
    capacity: float


Entry = Call | Request | Load | ServerEvent | Overflow
_TYPES: dict[str, type[Entry]] = {
    "call": Call,
    "request": Request,
    "load": Load,
    "server": ServerEvent,
    "overflow": Overflow,
}
_NAMES: dict[type, str] = {kind: name for name, kind in _TYPES.items()}
E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Trace:
    """A whole trace, as `read_trace` gives it."""

    source: str
    """What wrote it, such as gate or execute."""
    began: str
    machine: str
    capacity: Capacity
    about: Mapping[str, Any]
    """The writer's own facts, such as the workflow and the policy."""
    calls: tuple[Call, ...]
    loads: tuple[Load, ...]
    events: tuple[ServerEvent, ...]
    overflows: tuple[Overflow, ...]
    summary: Mapping[str, Any] | None
    """The writer's closing facts. None if it was killed, or is still writing."""
    memory_method: MemoryMethod = "resident"
    requests: tuple[Request, ...] = ()

    @property
    def imported(self) -> bool:
        return self.source in IMPORTED_SOURCES

    @cached_property
    def began_s(self) -> float:
        """When it began, in seconds since 1970."""
        return datetime.fromisoformat(self.began).timestamp()

    def peak(self, resource: str) -> float | None:
        return max((load.used[resource] for load in self.loads if resource in load.used), default=None)

    @cached_property
    def measured_resources(self) -> list[str]:
        """Memory first."""
        found = {name for load in self.loads for name in load.used}
        return sorted(found, key=lambda name: (name != "memory_mb", name))

    @cached_property
    def end_s(self) -> float:
        """The last time of which anything is known."""
        times = (call.end_s or call.sent_s or call.start_s or call.queued_s for call in self.calls)
        return max(
            [0, *times, *(one.end_s for one in self.requests), *(load.at_s for load in self.loads[-1:])]
        )

    def name_of(self, call: Call) -> str:
        """A step's name in an execution, and server/tool elsewhere."""
        return call.id if self.source == "execute" else "/".join(filter(None, (call.server, call.tool)))

    def wait_end_s(self, call: Call) -> float:
        """When the call was admitted or given up; failing both, when the trace ends."""
        return next(time for time in (call.start_s, call.end_s, self.end_s) if time is not None)


class TraceWriter:
    """Writes a new trace, and never replaces a file. Lines are unbuffered, so a kill loses nothing."""

    def __init__(
        self,
        path: Path,
        source: str,
        capacity: Capacity,
        about: Mapping[str, Any] | None = None,
        memory_method: MemoryMethod = MEMORY_METHOD,
    ) -> None:
        self.path, self.memory_method = path, memory_method
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600, exist_ok=False)
        self._file = path.open("ab", buffering=0)
        self._origin = time.monotonic()
        began = datetime.now(UTC).isoformat(timespec="milliseconds")
        header = {
            "format": FORMAT,
            "type": "trace",
            "source": source,
            "began": began,
            "machine": describe_machine(),
            "capacity": capacity.to_data(),
            "memory_method": memory_method,
            "about": about,
        }
        try:
            self._append(header)
        except OSError:
            self._file.close()
            path.unlink()  # With no header it is no trace, and would stop a report on its folder.
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def size_mb(self) -> float:
        return self._file.tell() / 2**20

    def now(self) -> float:
        return round(time.monotonic() - self._origin, 4)

    def write(self, entry: Entry) -> None:
        self._append(line_of(type(entry), vars(entry)))

    def finish(self, summary: Mapping[str, Any] | None = None) -> None:
        """Marks the trace as complete."""
        self._append({"type": "end", "at_s": self.now(), "summary": summary or {}})

    def _append(self, record: Mapping[str, Any]) -> None:
        append_line(self._file, record)


def line_of(kind: type[Entry], values: Mapping[str, Any]) -> dict[str, Any]:
    """Make an entry's line from its fields, without those that are unknown or empty."""
    known = {name: value for name, value in values.items() if value is not None and value != ""}
    if not known.get("delegates", True):
        del known["delegates"]
    return {"type": _NAMES[kind], **known}


def trace_name(subject: str) -> str:
    """Makes a file name for a new trace, from any text and the present time."""
    name = re.sub(r"[^\w-]+", "_", subject, flags=re.ASCII).lstrip("-")
    return f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}{SUFFIX}"


def read_trace(path: Path) -> Trace:
    """Read a trace, even one that a kill cut short. Raises InputError for any other kind of file."""
    header, *records = list(Journal(path).read()) or [None]
    if not isinstance(header, dict) or header.get("type") != "trace":
        raise InputError(f"{path}: {'this is not a trace' if path.exists() else 'no such file'}")
    check_format(header.get("format"), FORMAT, path)
    try:
        calls = {call.id: call for call in _entries(Call, records)}
        return Trace(
            header["source"],
            header["began"],
            header["machine"],
            Capacity.parse(header["capacity"]),
            header["about"] or {},
            tuple(sorted(calls.values(), key=lambda call: call.queued_s)),
            _entries(Load, records),
            _entries(ServerEvent, records),
            _entries(Overflow, records),
            next((record["summary"] for record in records if record["type"] == "end"), None),
            header.get("memory_method", "resident"),
            _entries(Request, records),
        )
    except (KeyError, TypeError) as error:
        raise InputError(f"{path}: the trace is damaged ({error})") from None


def _entries(kind: type[E], records: list[Any]) -> tuple[E, ...]:
    blank = {item.name: "" for item in fields(kind) if item.type is str}
    known = {item.name for item in fields(kind)}
    build: Any = kind
    return tuple(
        build(**blank | {name: value for name, value in record.items() if name in known})
        for record in records
        if record["type"] == _NAMES[kind]
    )
