"""NESTFUL's sequences of tool calls, as workflows that are scored on planning alone."""

import json
import re
from collections import ChainMap, Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.importers.result import ForeignRecord, Imported, orderless_ids
from peakbench.workflow.model import Workflow

_SUMMARY = "var_result"  # Gathers the results at the end of a row; it calls nothing.
# Such as $var1.geoId$ or, in the second group, the same without its first dollar sign.
_REFERENCE = re.compile(r'\$(\w+)|(?<![\w.$])(\w+)\.[^\s$"]*\$')


class NestfulTool(ForeignRecord):
    name: str
    description: str = ""
    host: str = "tools"


class _Call(ForeignRecord):
    name: str = Field(min_length=1)
    arguments: dict[str, JsonValue] = {}
    label: str = ""


class _Row(ForeignRecord):
    input: str
    output: list[_Call]
    tools: list[NestfulTool] = []
    """NESTFUL's second version describes them in each row, and its first in a spec file."""


def is_rows(data: object) -> bool:
    return _some_item_has(data, {"input", "output"})


def is_tool_list(data: object) -> bool:
    return _some_item_has(data, {"name", "description", "output_parameters"})


def _some_item_has(data: object, keys: set[str]) -> bool:
    return isinstance(data, list) and any(isinstance(item, dict) and keys <= item.keys() for item in data)


def read_tools(path: Path, data: object) -> dict[str, NestfulTool]:
    """Read a spec file. Where a name is listed twice, as in the published list, the first stands."""
    return {tool.name: tool for tool in reversed(validate(list[NestfulTool], data, path))}


def import_rows(path: Path, rows: list[Any], tools: dict[str, NestfulTool]) -> Imported:
    """Make a workflow of each row. A row that cannot be read is refused, with the reason."""
    imported, described = Imported(), set(tools)
    for number, data in enumerate(rows, start=1):
        place = f"{path}: row {number}"
        try:
            row = validate(_Row, data, place)
            row_tools = {tool.name: tool for tool in row.tools}
            described |= row_tools.keys()
            converted, notes = _convert(row, ChainMap(row_tools, tools), place)
            converted["id"] = f"{path.stem}-{number:03}"
            converted["provenance"] = {
                "method": f"Imported from row {number} of {path.name}. The edges are the references between "
                "its calls, as NESTFUL's authors wrote them; nothing was executed."
            }
            imported.add(Imported([validate(Workflow, converted, place)], notes=notes))
        except InputError as error:
            imported.refused.append(str(error))
    called = {step.tool or "" for workflow in imported.workflows for step in workflow.steps.values()}
    if undescribed := called - described:
        imported.notes.append(f"{path}: no spec file describes {len(undescribed)} of its {len(called)} tools")
    return imported


def _convert(row: _Row, tools: Mapping[str, NestfulTool], place: str) -> tuple[dict[str, Any], list[str]]:
    calls = [call for call in row.output if call.name != _SUMMARY]
    if not calls:
        raise InputError(f"{place}: it calls no tool")
    ids = orderless_ids([call.name for call in calls], row.input)
    labels = {call.label.strip("$") for call in calls}
    latest: dict[str, str] = {}  # A label that is reused means its latest call, as a variable would.
    steps: dict[str, dict[str, Any]] = {}
    servers: dict[str, dict[str, dict[str, str]]] = {}
    notes = []
    for step_id, call in zip(ids, calls, strict=True):
        references = _references(call.arguments, labels)
        for label, is_whole in references:
            if label not in latest:
                raise InputError(f"{place}: {call.name} refers to {label}, which no earlier call gives")
            if not is_whole:
                notes.append(f"{place}: {call.name} names {label} without its first $; read as a reference")
        tool = tools.get(call.name) or NestfulTool(name=call.name)
        if tool.description:
            servers.setdefault(tool.host, {"tools": {}})["tools"][tool.name] = tool.description
        steps[step_id] = {
            "server": tool.host,
            "tool": call.name,
            "purpose": _purpose(call, calls, labels),
            "arguments": call.arguments,
            "needs": [latest[label] for label, _ in references],
        }
        latest[call.label.strip("$")] = step_id
    looks = Counter((step["tool"], step["purpose"]) for step in steps.values())
    notes += [
        f"{place}: a planner cannot tell its calls of {t} apart" for (t, _), n in looks.items() if n > 1
    ]
    return {"task": row.input, "servers": servers, "steps": steps}, notes


def _references(value: JsonValue, labels: set[str]) -> list[tuple[str, bool]]:
    """Each label referred to, and whether it was written in full. A price such as $5 is none."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [reference for item in items for reference in _references(item, labels)]
    found = ((whole or broken, bool(whole)) for whole, broken in _REFERENCE.findall(str(value)))
    return [(name, is_whole) for name, is_whole in found if name in labels or re.fullmatch(r"var_?\d+", name)]


def _purpose(call: _Call, calls: list[_Call], labels: set[str]) -> str:
    """Tell calls of one tool apart by the fixed values that differ, since the source has no purposes."""
    twins = [other for other in calls if other.name == call.name]
    telling = [
        f"{name} {json.dumps(value, ensure_ascii=False)}"
        for name, value in call.arguments.items()
        if not _references(value, labels) and any(twin.arguments.get(name) != value for twin in twins)
    ]
    return f"The call with {', '.join(telling)}." if telling else ""
