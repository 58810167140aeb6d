"""Reading Claude Code's transcripts, which are JSON Lines.

Old releases keep sub-agents in the conversation's file, later ones in `agent-*.jsonl` beside it, and current
ones in `ID/subagents/`. msgspec skips the fields that are not declared here, which are most of the bytes.
"""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from peakbench.core.grouping import grouped
from peakbench.importers.conversation import Conversation, Fields, command_in
from peakbench.workflow.wording import counted

_MESSAGES = ("user", "assistant")
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")
_SHELL_TOOLS = ("Bash", "PowerShell")
_AGENT_TOOLS = ("Task", "Agent")
_CONCURRENT_TOOLS = {*_AGENT_TOOLS, "Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "NotebookRead"}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MAX_LINES_TO_RECOGNISE = 1000
_BUFFER_BYTES = 2**18
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)] | None


class _CacheWrites(Struct):
    ephemeral_1h_input_tokens: _Count = None


class _Usage(Struct):
    input_tokens: _Count = None
    output_tokens: _Count = None
    cache_read_input_tokens: _Count = None
    cache_creation_input_tokens: _Count = None
    cache_creation: _CacheWrites | None = None


class _Block(Struct):
    type: str = ""
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: Any = None
    text: Any = None


class _Message(Struct):
    id: str | None = None
    model: str | None = None
    content: list[_Block] | str | None = None
    stop_reason: str | None = None
    usage: _Usage | None = None


class _Entry(Struct, rename="camel"):
    type: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    timestamp: datetime | None = None
    session_id: str | None = None
    is_sidechain: bool | None = None
    agent_id: str | None = None
    cwd: str | None = None
    tool_use_id: str | None = None
    message: _Message | None = None


_decode = msgspec.json.Decoder(_Entry).decode


def _entry_in(line: bytes) -> _Entry | None:
    """Parse a line, or return None if it is damaged. An unknown kind of entry may have any shape."""
    try:
        return _decode(line)
    except (ValueError, msgspec.DecodeError, RecursionError):
        pass
    try:
        # A text that was cut within an emoji has half of a surrogate pair, which only `json` accepts.
        data = json.loads(line.removeprefix(BOM_UTF8).decode(errors="replace").strip() or "{}")
        is_message = isinstance(data, dict) and data.get("type") in _MESSAGES
        return msgspec.convert(data, _Entry) if is_message else _Entry()
    except (ValueError, msgspec.ValidationError, RecursionError):
        return None


@dataclass(frozen=True)
class Transcript:
    """A transcript's file, and what its first lines say."""

    path: Path
    conversation: str
    is_sub_agent: bool = False
    began_s: float = 0

    @classmethod
    def recognise(cls, path: Path) -> "Transcript | None":
        """Return None for any other kind of file."""
        began_s, is_transcript = None, False
        with path.open("rb") as file:
            for entry in filter(None, map(_entry_in, islice(file, _MAX_LINES_TO_RECOGNISE))):
                began_s = began_s or (entry.timestamp and entry.timestamp.timestamp())
                is_transcript |= entry.type in _BOOKKEEPING or bool(entry.type and entry.session_id)
                if entry.type in _MESSAGES and entry.message and entry.timestamp:
                    # The lines that a resumed conversation copied may keep the earlier one's id.
                    own_id = path.stem if _UUID.fullmatch(path.stem) else entry.session_id
                    return cls(path, own_id or str(path.resolve()), bool(entry.is_sidechain), began_s or 0)
        return cls(path, path.stem) if is_transcript else None


def with_sub_agents(named: Iterable[Transcript]) -> Iterator[Transcript]:
    """Yield each transcript, and the files of its sub-agents."""

    @cache
    def found_in(folder: Path, pattern: str) -> list[Transcript]:
        return list(filter(None, map(Transcript.recognise, sorted(folder.glob(pattern)))))

    for one in named:
        yield one
        if not one.is_sub_agent:
            beside = found_in(one.path.parent, "agent-*.jsonl")
            yield from (other for other in beside if other.conversation == one.conversation)
            yield from found_in(one.path.parent / one.path.stem / "subagents", "**/agent-*.jsonl")


def read_conversations(transcripts: Iterable[Transcript], content: bool) -> Iterator[Conversation]:
    """Read one conversation at a time, the earliest first, so that an original precedes its forks."""
    ordered = sorted(transcripts, key=lambda one: (one.is_sub_agent, one.began_s, one.path.stat().st_size))
    for conversation_id, files in grouped(ordered, _conversation_of).items():
        name = conversation_id if files[0].is_sub_agent else files[0].path.stem
        reader = _Reader(Conversation("claude-code", conversation_id, name), content)
        for one in files:
            reader.read(one.path)
        yield reader.finish()


def _conversation_of(transcript: Transcript) -> str:
    """A sub-agent belongs to the conversation in whose folder it is, whichever id its lines have."""
    parts = transcript.path.parts
    if "subagents" in parts[1:] and _UUID.fullmatch(owner := parts[parts.index("subagents", 1) - 1]):
        return owner
    return transcript.conversation


class _Reader:
    """Gathers one conversation. Lines are not in order of time, so `finish` joins them."""

    def __init__(self, conversation: Conversation, content: bool) -> None:
        self.conversation, self.content = conversation, content
        self.times: dict[str | None, float] = {}
        self.sub_agents: dict[str | None, str] = {}
        self.replies: dict[str, tuple[str | None, _Message]] = {}
        """For each reply, the entry before its first line, and its last line."""
        self.starts: dict[str | None, float] = {}
        self.results: dict[str | None, tuple[float, bool | None, Any]] = {}
        self.prompts: dict[str, list[Any]] = {}
        """What each agent was told since its last reply."""

    def read(self, path: Path) -> None:
        damaged = []
        with path.open("rb", buffering=_BUFFER_BYTES) as file:
            for number, line in enumerate(file, start=1):
                entry = _entry_in(line)
                if entry and entry.timestamp:
                    self._add(entry, entry.timestamp.timestamp())
                elif not entry and not line.endswith(b"\n"):
                    self.conversation.notes.append(
                        f"The last line of {path.name} is cut off, and was skipped."
                    )
                elif not entry or entry.type in _MESSAGES:
                    damaged.append(number)
        if damaged:
            skipped = counted(len(damaged), "damaged line")
            self.conversation.notes.append(f"Skipped {skipped} of {path.name}, from line {damaged[0]}.")

    def _add(self, entry: _Entry, time: float) -> None:
        agent = ""
        if entry.uuid:
            self.times[entry.uuid] = time
            if entry.is_sidechain:
                # Old releases name no sub-agent, so each is known by the first entry of its chain.
                agent = entry.agent_id or self.sub_agents.get(entry.parent_uuid) or entry.uuid
                self.sub_agents[entry.uuid] = agent
        message = entry.message
        if entry.type == "assistant" and message and message.model != "<synthetic>":
            self._add_reply(entry, message, time, agent)
        elif entry.type == "user" and message:
            if entry.cwd and not self.conversation.project:
                self.conversation.project = PureWindowsPath(entry.cwd).name  # It takes either slash.
            for block in _blocks(message):
                if block.type == "tool_result":
                    result = block.content if self.content else None
                    self.results.setdefault(block.tool_use_id, (time, block.is_error, result))
                elif self.content and block.text:
                    self.prompts.setdefault(agent, []).append(block.text)
        elif entry.type == "call-started":
            self.starts[entry.tool_use_id] = time

    def _add_reply(self, entry: _Entry, message: _Message, time: float, agent: str) -> None:
        """Add one line of a reply. Each line has one block, and repeats the reply's id and usage."""
        reply_id, calls = message.id or entry.uuid or str(time), self.conversation.calls
        if (request := self.conversation.requests.get(reply_id)) is None:
            request = {"id": reply_id, "end_s": time, "client": agent, "calls": []}
            request["prompt"] = self.prompts.pop(agent, None)
            self.conversation.requests[reply_id] = request
            self.replies[reply_id] = entry.parent_uuid, message
        elif time >= request["end_s"]:
            request["end_s"] = time
            self.replies[reply_id] = self.replies[reply_id][0], message
        for block in _blocks(message):
            if block.type == "tool_use" and block.id and block.id not in calls:
                request["calls"].append(block.id)
                calls[block.id] = self._call(block, time, agent)
            elif self.content and block.text and block.text not in request.setdefault("reply", []):
                request["reply"].append(block.text)
        message.content = None  # It is kept for its usage alone.

    def _call(self, block: _Block, time: float, agent: str) -> Fields:
        server, tool = "", block.name or "unknown"
        if tool.startswith("mcp__") and tool.count("__") > 1:
            _, server, tool = tool.split("__", 2)
        return {
            "id": block.id,
            "server": server,
            "tool": tool,
            "queued_s": time,
            "client": agent,
            "command": command_in(block.input) if block.name in _SHELL_TOOLS else "",
            "delegates": block.name in _AGENT_TOOLS,
            "arguments": block.input if self.content else None,
        }

    def finish(self) -> Conversation:
        for reply_id, (parent, message) in self.replies.items():
            request, model = self.conversation.requests[reply_id], message.model or "unknown"
            asked = self.times.get(parent)
            request["start_s"] = None if asked is None else min(asked, request["end_s"])
            request["model"], request["provider"] = model, _provider_of(model)
            request["unended"] = message.stop_reason is None
            if message.usage:
                request |= _tokens(message.usage)
            self._time_calls([self.conversation.calls[one] for one in request["calls"]])
        return self.conversation

    def _time_calls(self, calls: list[Fields]) -> None:
        """Set when one reply's calls ran.

        Few starts are recorded. Claude Code runs neighbouring read-only calls at once and all others in turn,
        so a call is taken to have waited for those before it, unless it ended before they did.
        """
        turn_began = all_ended = 0.0
        was_concurrent = False
        for call in calls:
            is_concurrent = call["tool"] in _CONCURRENT_TOOLS and not call["server"]
            if not (is_concurrent and was_concurrent):
                turn_began = all_ended
            was_concurrent, start = is_concurrent, max(call["queued_s"], turn_began)
            start = self.starts.get(call["id"], start)
            if result := self.results.get(call["id"]):
                end = call["end_s"] = max(result[0], call["queued_s"])
                call["outcome"], call["result"] = "error" if result[1] else "ok", result[2]
                start, all_ended = call["queued_s"] if start > end else start, max(all_ended, end)
            call["queued_s"], call["start_s"], call["sent_s"] = min(call["queued_s"], start), start, start


def _blocks(message: _Message) -> list[_Block]:
    content = message.content
    return content if isinstance(content, list) else [_Block("text", text=content)]


def _tokens(usage: _Usage) -> Fields:
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    if usage.input_tokens is None or not usage.input_tokens + read + written:
        return {"output_tokens": usage.output_tokens or None}  # No prompt is empty, so it was not counted.
    return {
        "input_tokens": usage.input_tokens + read + written,
        "cached_tokens": read,
        "cache_write_tokens": written,
        "cache_write_1h_tokens": (usage.cache_creation and usage.cache_creation.ephemeral_1h_input_tokens)
        or None,
        "output_tokens": usage.output_tokens,
    }


def _provider_of(model: str) -> str:
    """A transcript names no provider, so only Claude's names tell one."""
    return "anthropic" if model.startswith("claude") else "aws" if "anthropic.claude" in model else ""
