"""Replies that were made elsewhere, to the prompts that `peakbench prompts` printed."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from peakbench.core.documents import read_json_lines, validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Record
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Usage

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
