"""Finding a step's tool among those that a harness offers, and reading its schema and its cost."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from peakbench.live.relay.request_parsing import OfferedTool
from peakbench.models.transport import Json, as_object

_COST = re.compile(r"(?:: |, )([\d.e+]+) ([^,()]+) \(budget ([\d.e+]+)")
_COMPARED_LETTERS = 40


def find_tool(
    offered: Sequence[OfferedTool], name: str, server: str = "", description: str = ""
) -> OfferedTool | None:
    """Find a tool under any prefix or namespace, even if the harness has one of the same name."""

    def likeness(tool: OfferedTool) -> tuple[bool, bool, int]:
        qualified = f"_{_plain(tool.name)}".endswith(f"_{_plain(server)}__{_plain(name)}")
        return qualified, is_described(tool, description), -len(tool.name)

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
