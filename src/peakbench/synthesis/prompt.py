"""What a model is told when it is asked for a draft."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from peakbench.core.record import Record
from peakbench.mcp.results import ToolInfo
from peakbench.workflow.checks import Check
from peakbench.workflow.inputs import KINDS, Recipe
from peakbench.workflow.model import Workflow

_PROMPT = """\
Write one workflow for a benchmark of tool-using agents: a task that a person would really ask for, and the \
tool calls that do it.

- Write {fewest} to {most} steps, in an order that works. Use every server below, and no other tool.
- The task states every input, value and output file needed to do it unaided. Which step needs which must \
follow from the task, but neither ids nor wording may spell out an order. Let some steps be independent.
- Each step has a `server`, a `tool`, a `purpose` (one plain sentence), `arguments`, and `intended_needs`: \
the steps that must finish first.
- Servers start in a fresh workspace, their working folder. Any argument may hold ${{workspace}}, \
${{steps.ID.text}} or ${{steps.ID.data.KEY.0.KEY}}; the last two stand for an earlier step's result.
- `inputs` maps each starting file's path to its literal text, or to a recipe with these fields: {recipe}
  The kinds, with the endings that they write: {kinds}
- `checks` lists what the workspace must hold at the end. They accept any correct route, and fail when a \
step is left out. A check's fields: {check}

The servers and their tools:
{tools}

Workflows in the style wanted, perhaps on other servers:
{examples}

Answer with one JSON object: {{"draft": {{"task": ..., "inputs": ..., "steps": ..., "checks": ...}}}}
"""
REPAIR_PROMPT = "That draft was refused:\n{fault}\n\nAnswer with the whole corrected draft, in the same form."
_MAX_DESCRIPTION = 1200


@dataclass(frozen=True)
class Tier:
    servers: range
    steps: range


TIERS = {
    "easy": Tier(range(1, 3), range(2, 5)),
    "medium": Tier(range(3, 6), range(5, 9)),
    "hard": Tier(range(6, 11), range(10, 16)),
}
Offer = Mapping[str, Sequence[ToolInfo]]
"""The tools that one draft may use, by server."""


def request(tier: Tier, offer: Offer, examples: Sequence[Workflow]) -> str:
    tools = {
        server: {
            tool.name: {"description": tool.description[:_MAX_DESCRIPTION], "input": tool.input_schema}
            for tool in offered
        }
        for server, offered in offer.items()
    }
    return _PROMPT.format(
        fewest=tier.steps[0],
        most=tier.steps[-1],
        recipe=_fields(Recipe),
        kinds=json.dumps({name: kind.endings for name, kind in KINDS.items()}),
        check=_fields(Check),
        tools=json.dumps(tools, ensure_ascii=False),
        examples="\n".join(json.dumps({"draft": _as_draft(each)}, ensure_ascii=False) for each in examples),
    )


def _fields(kind: type[Record]) -> str:
    fields = kind.__pydantic_fields__.items()
    return json.dumps({field.alias or name: field.description or "" for name, field in fields})


def _as_draft(workflow: Workflow) -> dict[str, Any]:
    steps = {
        name: {field: getattr(step, field) for field in ("server", "tool", "purpose", "arguments")}
        | {"intended_needs": step.needs or step.intended_needs or ()}
        for name, step in workflow.steps.items()
    }
    inputs, checks = workflow.to_data().get("inputs", {}), workflow.to_data().get("checks", [])
    return {"task": workflow.task, "inputs": inputs, "steps": steps, "checks": checks}
