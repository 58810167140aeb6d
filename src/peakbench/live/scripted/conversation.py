"""What a request shows the scripted model: the results of its earlier calls, and the tools on offer.

A call's id says what it was for, so the model knows only what its harness has kept.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from peakbench.live.relay.parsing import Message, OfferedTool, text_of
from peakbench.mcp.results import CallResult
from peakbench.models.transport import Json, as_object, as_objects
from peakbench.workflow.references import as_json

_ID = r"call_\d+_([a-z]+\d+)"
_CODEX_HEADING = re.compile(r"\AWall time: [^\n]*\nOutput:\n?")
# What Gemini CLI and Claude Code put round a result, and after it.
_TAGS = re.compile(
    r"\A<untrusted_context>\n|\n</untrusted_context>\Z"
    r"|</?tool_use_error>|\s*<system-reminder>.*</system-reminder>\s*\Z",
    re.DOTALL,
)
_OBSERVATION = "Observation:\n"
_COST = re.compile(r"(?:: |, )([\d.e+]+) ([^,()]+) \(budget ([\d.e+]+)")
_COMPARED_LETTERS = 40


def call_id(serial: int, purpose: str) -> str:
    """Make an id. Ids sort in the order of their making, since smolagents sorts results by them."""
    return f"call_{serial:05}_{purpose}"


def results_by_purpose(history: Sequence[Message], in_json: Collection[str]) -> dict[str, list[str]]:
    """Collect the results that are shown, oldest first. `in_json` names the purposes that give JSON."""
    found: dict[str, list[str]] = {}
    for message in history:
        if named := re.search(_ID, message.call_id or ""):
            found.setdefault(named[1], []).append(_TAGS.sub("", message.text))
    for asked, answer in pairwise(history):
        if asked.role == "assistant" and answer.text.startswith(_OBSERVATION):
            purposes = re.findall(f"'id': '{_ID}'", asked.text)
            for purpose, text in _split(answer.text.removeprefix(_OBSERVATION), purposes, in_json):
                found.setdefault(purpose, []).append(text)
    return found


def was_contradicted(history: Sequence[Message]) -> bool:
    """Say whether the harness has objected to an answer of the model."""
    return any(
        (said.role, answer.role) == ("assistant", "user") and not answer.text.startswith(_OBSERVATION)
        for said, answer in pairwise(history)
    )


def as_result(shown: str, under_result: bool) -> CallResult:
    """Undo a harness's wrapping. `under_result` says that the data belongs under the key "result"."""
    text = _CODEX_HEADING.sub("", shown)
    data = as_json(text)
    blocks = as_objects(data if isinstance(data, list) else [data])
    if blocks and all(block.get("type") == "text" and "text" in block for block in blocks):
        data = as_json(text := text_of(blocks))
    elif list(as_object(data)) in (["result"], ["content"]):  # Structured content that only repeats the text.
        [inner] = data.values()
        text = inner if isinstance(inner, str) else json.dumps(inner, ensure_ascii=False)
    if under_result and "result" not in as_object(data):
        data = {"result": text if data is None else data}
    return CallResult([{"type": "text", "text": text}], data)


def _split(joined: str, purposes: list[str], in_json: Collection[str]) -> Iterator[tuple[str, str]]:
    """Split the results that smolagents joins with newlines. Only JSON shows where it ends."""
    rest, waiting = joined.strip(), list(purposes)
    while len(waiting) > 1 and waiting[0] in in_json:
        end = len(rest.partition("\n")[0])
        with suppress(ValueError):
            end = end if rest[:1] not in "[{" else json.JSONDecoder().raw_decode(rest)[1]
        yield waiting.pop(0), rest[:end]
        rest = rest[end:].lstrip()
    lines = [rest] if len(waiting) == 1 else rest.split("\n")
    yield from zip(waiting, lines if len(lines) == len(waiting) else [""] * len(waiting), strict=True)


def find_tool(
    offered: Sequence[OfferedTool], name: str, server: str = "", description: str = ""
) -> OfferedTool | None:
    """Find a tool under any prefix or namespace, even if the harness has one of the same name."""

    def likeness(tool: OfferedTool) -> tuple[bool, bool, bool, int]:
        qualified = f"_{_plain(tool.name)}".endswith(f"_{_plain(server)}__{_plain(name)}")
        from_the_gate = "gate" in _plain(f"{tool.namespace}_{tool.name}").split("_")
        return qualified, is_described(tool, description), from_the_gate, -len(tool.name)

    endings = [tool for tool in offered if f"_{_plain(tool.name)}".endswith(f"_{_plain(name)}")]
    return max(endings, key=likeness, default=None)


def is_described(tool: OfferedTool, description: str) -> bool:
    return _letters(description)[:_COMPARED_LETTERS] in _letters(tool.description)


def with_numbers(arguments: Json, tool: OfferedTool) -> Json:
    """Turn "12" into 12 where the schema wants a number, since a harness may be stricter than a server."""
    typed = dict(arguments)
    for name, value in arguments.items():
        kind = as_object(as_object(tool.schema.get("properties")).get(name)).get("type")
        if isinstance(value, str) and kind in ("number", "integer"):
            with suppress(ValueError):
                typed[name] = json.loads(value)
    return typed


def stated_costs(tool: OfferedTool) -> dict[str, tuple[float, float]]:
    """Read, by unit, the amount and the budget that the gate has added to a description."""
    _, marked, sentence = tool.description.rpartition("Cost:")
    found = _COST.findall(f":{sentence}") if marked else []
    return {unit: (float(amount), float(budget)) for amount, unit, budget in found}


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "_", name.lower())


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)
