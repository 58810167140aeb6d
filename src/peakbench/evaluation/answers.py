"""Replies that were made elsewhere, to the prompts that `peakbench prompts` printed."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from peakbench.core.documents import read_json_lines, validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Record
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Usage

_Counts = dict[str, Annotated[int, Field(ge=0, lt=2**53)] | None]


def _known_counts(usage: object) -> object:
    """A provider's own record may be passed as it is. What it calls otherwise stays unknown."""
    given = usage if isinstance(usage, dict) else {}
    counts = {name: given[name] for name in Usage.__dataclass_fields__ if name in given}
    return validate(_Counts, counts, "")


class _Line(Record):
    """Other fields are allowed, so that a reply can be added to the prompt's own line."""

    model_config = ConfigDict(extra="ignore")

    id: str
    reply: str | dict[str, JsonValue] | None = None
    trial: int = Field(default=1, ge=1)
    cut_off: bool = False
    usage: Annotated[Usage | None, BeforeValidator(_known_counts)] = None
    cost_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    seconds: float | None = Field(default=None, ge=0, allow_inf_nan=False)


def read_answers(path: Path, agent: str, prompt_set: PromptSet, trials: int) -> list[Reply]:
    """Lines for the suite's other workflows, settings or machines are passed over."""
    items = {item.key: item for item in prompt_set.items}
    workflows = {workflow.id for workflow in prompt_set.suite.workflows}
    seen: dict[tuple[str, int], int] = {}
    replies = []
    for number, data in read_json_lines(path):
        place = f"{path}:{number}"
        line = _read_line(data, place)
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
            replies.append(_as_reply(line, agent, key))
    return replies


def _read_line(data: Any, place: str) -> _Line:
    if not isinstance(data, dict) or "reply" not in data:
        raise InputError(f'{place}: expected one object a line, such as {{"id": "...", "reply": "..."}}')
    return validate(_Line, data, place)


def _as_reply(line: _Line, agent: str, key: str) -> Reply:
    return Reply(
        agent=agent,
        key=key,
        trial=line.trial,
        text=line.reply if isinstance(line.reply, str) else json.dumps(line.reply),
        cut_off=line.cut_off,
        usage=line.usage if line.usage != Usage() else None,
        cost_usd=line.cost_usd,
        seconds=line.seconds,
    )
