"""The calls to profile: from the user's file, or written by a model that reads a tool's schema."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from peakbench.core.documents import read_document, read_json_lines, validate
from peakbench.core.errors import InputError
from peakbench.core.record import Record
from peakbench.core.storage import check_format
from peakbench.mcp.results import ToolInfo
from peakbench.models.spec import Ask
from peakbench.scoring.replies import find_answer, is_plain_json
from peakbench.workflow.profiles import FORMAT, InputProfile, SetupCall

INPUTS_PER_TOOL = 3
MAX_FILES_SHOWN = 40

_PROMPT = """\
We are measuring the time and memory that a tool needs. Write {count} different sets of arguments for it, \
from a small but realistic use to a large one. Each must obey the schema and succeed when it is called. \
Where the tool reads a file, use one that is listed.

{facts}

Answer with JSON only: {{"inputs": [ARGUMENTS, ...]}}"""


class ProfileCall(Record):
    server: str
    tool: str
    arguments: dict[str, JsonValue] = {}
    setup: tuple[SetupCall, ...] = ()
    """Calls that each fresh process gets first, untimed."""


def read_calls(path: Path) -> list[ProfileCall]:
    """Reads a list of calls, which stands by itself, under `calls`, or as JSON Lines."""
    if path.suffix.lower() == ".jsonl":
        data = [validate(ProfileCall, call, f"{path}:{number}") for number, call in read_json_lines(path)]
    else:
        data = read_document(path)
    if isinstance(data, dict) and "calls" in data and data.keys() <= {"calls", "format"}:
        check_format(data.get("format", FORMAT), FORMAT, path)
        data = data["calls"]
    if not isinstance(data, list) or not data:
        example = '[{"server": ..., "tool": ..., "arguments": ...}]'
        raise InputError(f"{path}: expected a list of calls: {example}")
    return validate(list[ProfileCall], data, path)


async def write_inputs(
    ask: Ask, tool: ToolInfo, folder: Path, count: int, tried: Mapping[str, str]
) -> list[InputProfile]:
    """Asks for up to `count` new inputs. `tried` gives each earlier one's outcome, by its JSON."""
    if tool.input_schema.get("properties") == {} and not tool.input_schema.get("additionalProperties"):
        written: list[dict[str, Any]] = [{}]  # It takes no arguments, so there is nothing to ask.
    else:
        facts = {
            "tool": tool.name,
            "description": tool.description,
            "schema": tool.input_schema,
            "files": sorted(p.name for p in folder.iterdir() if p.name[0] != ".")[:MAX_FILES_SHOWN],
            "already_tried": tried,
        }
        prompt = _PROMPT.format(count=count, facts=json.dumps(facts, indent=1, ensure_ascii=False))
        written = _inputs_in((await ask([{"role": "user", "content": prompt}])).text)
    new = {key: arguments for arguments in written if (key := arguments_key(arguments)) not in tried}
    return [InputProfile(arguments=arguments, source="model") for arguments in new.values()][:count]


def arguments_key(arguments: Mapping[str, JsonValue]) -> str:
    return json.dumps(arguments, sort_keys=True)


def _inputs_in(reply: str) -> list[dict[str, Any]]:
    inputs = find_answer(reply, ["inputs"], steps=())
    if isinstance(inputs, list) and is_plain_json(inputs) and all(isinstance(item, dict) for item in inputs):
        return inputs
    return []
