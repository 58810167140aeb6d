"""Reading the spans of OTLP JSON: one document, or the JSON Lines of the collector's file exporter."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any

from peakbench.core.errors import InputError
from peakbench.importers.conversation import command_in
from peakbench.workflow.wording import counted

_START = re.compile(rb'\s*(\[\s*)?\{\s*"resource(Spans|Metrics|Logs)"')
_KEPT = re.compile(
    r"gen_ai\.(usage\..*|operation\.name|(tool|agent|provider)\.name|(request|response)\.model|system"
    r"|(conversation|response)\.id)|mcp\.method\.name|jsonrpc\.request\.id|server\.address|error\.type"
    r"|(mcp\.)?session\.id|service\.name"
)
ARGUMENTS, RESULT = "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"
PROMPT, REPLY = "gen_ai.input.messages", "gen_ai.output.messages"
_SHELL_TOOL = re.compile(r"bash|shell|terminal|(run|exec|execute)_command", re.IGNORECASE)
_LATEST_S = 2**34
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError)


@dataclass(slots=True, eq=False)
class Span:
    """A span, with only the attributes that matter here. Ids begin with their trace's."""

    trace: str
    id: str
    parent: str
    name: str
    is_server: bool
    start_s: float
    end_s: float
    failed: bool
    service: str
    attributes: dict[str, Any]
    command: str = ""

    def text(self, *names: str) -> str:
        """Return the first of these attributes that it has, or ""."""
        return next((str(self.attributes[name]) for name in names if name in self.attributes), "")

    def tokens(self, *names: str) -> int | None:
        """Return the first of these counts under `gen_ai.usage` that it has."""
        found = self.text(*(f"gen_ai.usage.{name}" for name in names)).removesuffix(".0")
        return int(found) if found.isdecimal() and len(found) < 16 else None


def is_otlp(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_START.match(file.read(1024).removeprefix(BOM_UTF8)))


def read_spans(path: Path, content: bool, notes: list[str]) -> list[Span]:
    """Read a file's spans, and add what was skipped to `notes`. Raises InputError if nothing can be read."""
    spans, damaged = [], 0
    for document in _documents(path, notes):
        try:
            for resource in document.get("resourceSpans") or ():
                service = str(_attributes(resource.get("resource") or {}, False).get("service.name", ""))
                for raw in (
                    raw for scope in resource.get("scopeSpans") or () for raw in scope.get("spans") or ()
                ):
                    try:
                        spans.append(_span(raw, service, content))
                    except _DAMAGE:
                        damaged += 1
        except _DAMAGE:
            damaged += 1
    if damaged:
        notes.append(f"Skipped {counted(damaged, 'damaged span')} of {path}.")
    return spans


def _documents(path: Path, notes: list[str]) -> Iterator[Any]:
    skipped, read = [], False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        is_lines = re.search(r"[}\]]\s*$", file.readline())
        file.seek(0)
        for number, text in enumerate(file if is_lines else [file.read()], start=1):
            try:
                document = json.loads(text) if text.strip() else []
            except (ValueError, RecursionError) as error:
                skipped.append((number, error))
            else:
                read = True
                yield from document if isinstance(document, list) else [document]
    if skipped and not read:
        raise InputError(f"{path}: not valid JSON ({skipped[0][1]})")
    if skipped:
        lines = counted(len(skipped), "cut-off or damaged line")
        notes.append(f"Skipped {lines} of {path}, from line {skipped[0][0]}.")


def _span(raw: Any, service: str, content: bool) -> Span:
    attributes, trace = _attributes(raw, content), intern(raw["traceId"].lower())
    start_s, end_s = int(raw["startTimeUnixNano"]) / 1e9, int(raw["endTimeUnixNano"]) / 1e9
    if not 0 < start_s < _LATEST_S > end_s:
        raise ValueError("no real time")
    span = Span(
        trace,
        f"{trace}-{raw['spanId'].lower()}",
        f"{trace}-{raw['parentSpanId'].lower()}" if raw.get("parentSpanId") else "",
        intern(raw.get("name", "")),
        raw.get("kind") in (2, "SPAN_KIND_SERVER"),
        start_s,
        max(start_s, end_s),
        (raw.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR") or "error.type" in attributes,
        intern(service),
        attributes,
    )
    arguments = attributes.get(ARGUMENTS) if content else attributes.pop(ARGUMENTS, None)
    if arguments and _SHELL_TOOL.search(span.text("gen_ai.tool.name") or span.name):
        with suppress(ValueError, RecursionError):
            span.command = command_in(json.loads(arguments) if isinstance(arguments, str) else arguments)
    return span


def _attributes(holder: Any, content: bool) -> dict[str, Any]:
    wanted = (ARGUMENTS, RESULT, PROMPT, REPLY) if content else (ARGUMENTS,)
    return {
        intern(one["key"]): value
        for one in holder.get("attributes") or ()
        if (one["key"] in wanted or _KEPT.fullmatch(one["key"]))
        and (value := _value(one.get("value"))) is not None
    }


def _value(typed: Any) -> Any:
    """Unwrap a value such as {"stringValue": "a"}."""
    if not typed:
        return None
    kind, value = next(iter(typed.items()))
    if kind == "arrayValue":
        return list(map(_value, value.get("values", ())))
    if kind == "kvlistValue":
        return {one["key"]: _value(one.get("value")) for one in value.get("values", ())}
    return int(value) if kind == "intValue" else value
