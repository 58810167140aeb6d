"""Reads answers that were made elsewhere: lines of replies for a run, or one answer to one workflow."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from peakbench.core.documents import read_document, read_json_lines, read_text, validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Record
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Usage
from peakbench.scoring.replies import DELAYS_KEYS, NEEDS_KEYS, Invalid, find_answer
from peakbench.workflow.model import Workflow

_Counts = dict[str, Annotated[int, Field(ge=0, lt=2**53)] | None]


def _known_counts(usage: object) -> object:
    """Keeps the token counts whose names we know, so that a provider's own record may be passed."""
    given = usage if isinstance(usage, dict) else {}
    counts = {name: given[name] for name in Usage.__dataclass_fields__ if name in given}
    return validate(_Counts, counts, "")


class _AnswerLine(Record):
    """A line of answers. Other fields are allowed, so that a reply can be added to its prompt's line."""

    model_config = ConfigDict(extra="ignore")

    id: str
    reply: str | dict[str, JsonValue] | None = None
    trial: int = Field(default=1, ge=1)
    cut_off: bool = False
    usage: Annotated[Usage | None, BeforeValidator(_known_counts)] = None
    cost_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    seconds: float | None = Field(default=None, ge=0, allow_inf_nan=False)


def read_answers(path: Path, agent: str, prompt_set: PromptSet, trials: int) -> list[Reply]:
    """Reads a file of answers. Lines for the suite's other workflows, settings or machines are skipped."""
    items = {item.key: item for item in prompt_set.items}
    workflows = {workflow.id for workflow in prompt_set.suite.workflows}
    seen: dict[tuple[str, int], int] = {}
    replies = []
    for number, data in read_json_lines(path):
        place = f"{path}:{number}"
        if not isinstance(data, dict) or "reply" not in data:
            raise InputError(f'{place}: expected one object a line, such as {{"id": "...", "reply": "..."}}')
        line = validate(_AnswerLine, data, place)
        key = line.id if line.id in items else line.id.rpartition("@")[0] or line.id
        if (first := seen.setdefault((key, line.trial), number)) != number:
            raise InputError(f'{place}: {line.id!r} is repeated from line {first}; give each a "trial"')
        if key not in items:
            if not workflows.intersection(key.rsplit("/", parts)[0] for parts in (1, 2)):
                raise InputError(
                    f"{place}: no prompt of this suite has the id {line.id!r}{suggestion(key, items, 0)}"
                )
        elif line.id not in (key, prompt_set.prompt(items[key])["id"]):
            raise InputError(
                f"{place}: {line.id!r} answers another prompt than this run's; give `run` the same "
                "suite, --capacity and --seed as `prompts`"
            )
        elif line.trial > trials:
            raise InputError(f"{place}: this is trial {line.trial}; add --trials {line.trial}")
        elif line.reply is not None:
            text = line.reply if isinstance(line.reply, str) else json.dumps(line.reply)
            usage = line.usage if line.usage != Usage() else None
            figures = line.model_dump(include={"trial", "cut_off", "cost_usd", "seconds"})
            replies.append(Reply(agent=agent, key=key, text=text, usage=usage, **figures))
    return replies


def read_answer_file(path: Path, workflow: Workflow) -> dict[str, object]:
    """Reads an answer's `needs`, `delays` or both, from JSON or YAML, or else from a raw reply."""
    wanted = {"needs": NEEDS_KEYS, "delays": DELAYS_KEYS}
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        data = read_document(path)
        if not isinstance(data, dict):
            raise InputError(f"{path}: expected a mapping with needs, delays or both")
        parts = {part: data[key] for part, keys in wanted.items() for key in reversed(keys) if key in data}
        if all(key in data for key in DELAYS_KEYS):
            raise InputError(
                f"{path}: it has both {' and '.join(DELAYS_KEYS)}, which mean the same; keep one"
            )
        for key in data.keys() - {*NEEDS_KEYS, *DELAYS_KEYS} if parts else ():
            if get_close_matches(key.lower(), wanted.keys() - parts.keys(), cutoff=0.8):
                raise InputError(f"{path}: unknown key {key!r}{suggestion(key, wanted)}")
        if not parts and not (data and data.keys() <= workflow.steps.keys()):
            hint = next(filter(None, (suggestion(key, wanted, 0) for key in data)), "")
            raise InputError(f"{path}: it has neither needs nor delays{hint}")
        return parts or {_part_for(data): data}
    reply = read_text(path)
    found = {part: find_answer(reply, keys, steps=()) for part, keys in wanted.items()}
    if parts := {part: value for part, value in found.items() if not isinstance(value, Invalid)}:
        return parts
    bare = find_answer(reply, (*NEEDS_KEYS, *DELAYS_KEYS), workflow.steps)
    if isinstance(bare, Invalid):
        raise InputError(f"{path}: neither needs nor delays can be read: {bare.reason}")
    return {_part_for(bare): bare}


def _part_for(by_step: object) -> str:
    """Guesses what a bare mapping of steps is: delays if they map to numbers, and else needs."""
    values = list(by_step.values()) if isinstance(by_step, dict) else []
    numbers = [value for value in values if isinstance(value, int | float)]
    return "delays" if numbers and not any(isinstance(value, list) for value in values) else "needs"
