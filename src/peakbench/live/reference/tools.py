"""Tools: which ones the model is offered, which calls are permitted, and making them.

Permissions go by a call's arguments. They are no sandbox.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from peakbench.core.errors import PeakBenchError
from peakbench.live.reference import messages
from peakbench.live.reference.history import RecordedCall
from peakbench.live.reference.settings import Patterns, Settings
from peakbench.mcp.raw_client import RawClient
from peakbench.models.transport import Json

_MAX_FOUND = 5
_PATH_ARGUMENT = re.compile(
    r"(path|(^|_)(file|file_?name|dir|directory|folder)|^source|^destination|^output)s?$"
)


class Tools:
    def __init__(self, settings: Settings, gate: RawClient, listed: list[Json]) -> None:
        self.settings, self.gate = settings, gate
        self.listed: dict[str, Json] = {}
        """The gate's allowed tools, by the name that the model knows."""
        for tool in listed:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", tool["name"])  # MCP allows dots, which providers refuse.
            while name in (*self.listed, messages.FIND_TOOLS, messages.DELEGATE):
                name += "_"
            if tool_is_allowed(tool["name"], settings):
                self.listed[name] = tool

    def offered(self, calls: Iterable[RecordedCall], may_delegate: bool) -> list[Json]:
        names, own = list(self.listed), []
        if self.settings.tools == "search":
            names = self._found_by(calls)
            own.append(_own_tool(messages.FIND_TOOLS, messages.FIND_TOOLS_HELP, "query"))
        if may_delegate and self.settings.subagents == "on":
            own.append(_own_tool(messages.DELEGATE, messages.DELEGATE_HELP, "task"))
        return own + [
            {
                "name": name,
                "description": self._description(name),
                "parameters": self.listed[name]["inputSchema"],
            }
            for name in names
        ]

    def describe(self, query: str) -> str:
        lines = [f"{name}: {' '.join(self._description(name).split())[:100]}" for name in self._search(query)]
        return "\n".join(lines) or "No tool matches."

    def permit(self, call: RecordedCall, offered: list[Json]) -> None:
        if all(tool["name"] != call.tool for tool in offered):
            raise PeakBenchError(f"the tool {call.tool!r} is not on offer")
        if call.tool in self.listed:
            refuse_paths(call.arguments, self.settings)

    def can_repeat(self, call: RecordedCall) -> bool:
        hints = self.listed[call.tool].get("annotations") or {}
        return bool(hints.get("readOnlyHint") or hints.get("idempotentHint"))

    async def call(self, call: RecordedCall) -> str:
        params = {"name": self.listed[call.tool]["name"], "arguments": call.arguments}
        if "error" in (answer := await self.gate.ask("tools/call", params)):
            raise PeakBenchError(answer["error"]["message"])
        result = answer["result"]
        blocks = [block.get("resource", block) for block in result.get("content") or ()]
        texts = [block.get("text", f"[{block.get('mimeType', 'other')} content]") for block in blocks]
        text = "\n".join(texts) if texts else json.dumps(result.get("structuredContent", {}))
        return messages.ERROR + text if result.get("isError") else text

    def _description(self, name: str) -> str:
        return self.listed[name].get("description") or ""

    def _found_by(self, calls: Iterable[RecordedCall]) -> list[str]:
        """List what the searches so far have found. The history tells, so a resume needs no other state."""
        found: list[str] = []
        for call in calls:
            with suppress(PeakBenchError):
                if call.tool == messages.FIND_TOOLS and call.result is not None:
                    found += self._search(call.text("query"))
        return list(dict.fromkeys(found))

    def _search(self, query: str) -> list[str]:
        """Find the tool of that name, or else those that share the most words with it."""
        if query in self.listed:
            return [query]
        wanted = _words(query)
        scores = {
            name: 3 * len(wanted & _words(name)) + len(wanted & _words(self._description(name)))
            for name in self.listed
        }
        return sorted(filter(scores.get, scores), key=lambda name: -scores[name])[:_MAX_FOUND]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _own_tool(name: str, description: str, argument: str) -> Json:
    schema = {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]}
    return {"name": name, "description": description, "parameters": schema}


def tool_is_allowed(name: str, settings: Settings) -> bool:
    """Apply the patterns for tools. They also match a tool that the gate has renamed to SERVER__NAME."""

    def matches(patterns: Patterns) -> bool:
        return any(fnmatchcase(name, one) or fnmatchcase(name, f"*__{one}") for one in patterns)

    return matches(settings.allow_tools or ("*",)) and not matches(settings.deny_tools)


def refuse_paths(arguments: object, settings: Settings) -> None:
    """Raise PeakBenchError if the arguments name a path that is not allowed."""
    for path in _paths(arguments) if settings.allow_paths or settings.deny_paths else ():
        allowed = not settings.allow_paths or _is_under(path, settings.allow_paths)
        if not allowed or _is_under(path, settings.deny_paths):
            raise PeakBenchError(f"the path {path!r} is not allowed")


def _paths(value: object, argument: str = "") -> Iterator[str]:
    """Find the paths in arguments by their names and their form, since no schema marks them."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _paths(inner, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, argument)
    elif isinstance(value, str) and value and not re.search(r"[\0\n]", value):
        if value.startswith("file://"):
            yield unquote(value.removeprefix("file://").removeprefix("localhost"))
        elif _PATH_ARGUMENT.search(argument) or os.path.lexists(value) or re.match(r"(~|\.{0,2})/\w", value):
            yield value


def _is_under(path: str, patterns: Patterns) -> bool:
    """Say whether a pattern matches the place that the path leads to, or a folder above it."""
    # A server's home is never the workspace.
    place = Path(os.path.realpath(re.sub(r"^~(?=/|$)", "/~", path)))
    above = (place, *place.parents)
    inside = ["/".join(one.relative_to(Path.cwd()).parts) for one in above if one.is_relative_to(Path.cwd())]
    return any(
        fnmatchcase(str(one), str(pattern) if pattern.parts else "")
        for pattern in map(Path, patterns)
        for one in (above if pattern.is_absolute() else inside)
    )
