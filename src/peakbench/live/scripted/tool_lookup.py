"""Finding a step's tool among those that a harness offers, and reading its schema and its cost."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from peakbench.live.relay.request_parsing import Body, OfferedTool, record

_COST = re.compile(r"(?:: |, )([\d.e+]+) ([^,()]+) \(budget ([\d.e+]+)")
_COMPARED_LETTERS = 40


def find_tool(
    offered: Sequence[OfferedTool], name: str, server: str = "", description: str = ""
) -> OfferedTool | None:
    """Whatever prefix or namespace it has been given, and even if the harness has a tool of that name."""

    def likeness(tool: OfferedTool) -> tuple[bool, bool, int]:
        qualified = f"_{_plain(tool.name)}".endswith(f"_{_plain(server)}__{_plain(name)}")
        return qualified, is_described(tool, description), -len(tool.name)

    endings = [tool for tool in offered if f"_{_plain(tool.name)}".endswith(f"_{_plain(name)}")]
    return max(endings, key=likeness, default=None)


def is_described(tool: OfferedTool, description: str) -> bool:
    return _letters(description)[:_COMPARED_LETTERS] in _letters(tool.description)


def with_numbers(arguments: Body, tool: OfferedTool) -> Body:
    """A server may take "12" for a number where a harness, checking the schema itself, does not."""
    typed = dict(arguments)
    for name, value in arguments.items():
        kind = record(record(tool.schema.get("properties")).get(name)).get("type")
        if isinstance(value, str) and kind in ("number", "integer"):
            with suppress(ValueError):
                typed[name] = json.loads(value)
    return typed


def stated_costs(tool: OfferedTool) -> dict[str, tuple[float, float]]:
    """By unit, the amount and the budget, where the gate has added them."""
    _, marked, sentence = tool.description.rpartition("Cost:")
    found = _COST.findall(f":{sentence}") if marked else []
    return {unit: (float(amount), float(budget)) for amount, unit, budget in found}


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "_", name.lower())


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)
