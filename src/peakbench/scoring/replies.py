"""Finding the answer within a reply."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import pyjson5

NEEDS_KEYS = ("needs",)
DELAYS_KEYS = ("delays", "requested_delay")

_TAG_OR_OBJECT = re.compile(r"""<(?P<closing>/?)think(?:ing)?>|\{(?=\s*["'\w/$])""", re.IGNORECASE)
_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
MAX_NESTING = 32


@dataclass(frozen=True)
class Invalid:
    """An answer that cannot be scored as it stands."""

    reason: str


CUT_OFF = Invalid("the reply was cut off")


def find_answer(reply: str, keys: Collection[str], steps: Collection[str]) -> object:
    """The value in the last object, outside think tags, that has one of `keys` or only step ids."""
    if not reply.strip():
        return Invalid("the reply is empty")
    found: object = None
    wrapped: object = None  # Steps under a key of the agent's own, which count only as a last resort.
    thinking = False
    for item in _scan(reply, keys):
        if item == "thought ended":
            found = wrapped = None
        elif item == "thought never ended":
            thinking = True
        elif item == "cut off":
            found = CUT_OFF
        else:
            for depth, candidate in _objects(item, keys, 0):
                key = next((key for key in keys if key in candidate), None)
                bare = bool(candidate) and all(name in steps for name in candidate)
                # A step may itself be called `needs` or `delays`.
                if key and (isinstance(candidate[key], dict) or not bare):
                    found = [candidate[key]]
                elif bare and depth == 0:
                    found = [candidate]
                elif bare:
                    wrapped = [candidate]
    answer = found or wrapped
    if answer is None:
        return CUT_OFF if thinking else Invalid(f"the reply has no JSON object with {next(iter(keys))!r}")
    return answer[0] if isinstance(answer, list) else answer


def last_object(reply: str, keys: Collection[str]) -> dict[str, Any] | Invalid:
    """The last outermost object outside think tags. One of `keys` shows that an unclosed one was cut off."""
    found: dict[str, Any] | Invalid = Invalid("the reply has no JSON object")
    for item in _scan(reply, keys):
        if item == "thought ended":
            found = Invalid("the reply has no JSON object after its thinking")
        elif item == "cut off":
            found = CUT_OFF
        elif isinstance(item, dict):
            found = item
    return found


def is_plain_json(value: object) -> bool:
    """Whether a tool can be sent the value. JSON5 also has NaN, endless numbers and half characters."""
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError):
        return False
    return True


def _scan(reply: str, keys: Collection[str]) -> Iterator[Any]:
    """The outermost objects, and a word for each event that bears on which of them count."""
    # Each failed start is read again from the next brace; the allowance keeps that linear.
    position, allowance = 0, 8 * len(reply) + 100_000
    while allowance > 0 and (mark := _TAG_OR_OBJECT.search(reply, position)):
        position = mark.end()
        if mark["closing"]:
            yield "thought ended"
        elif mark[0] != "{":
            end = _END_OF_THOUGHT.search(reply, position)
            if end is None:
                yield "thought never ended"
                return
            position = end.end()
        else:
            value, read_to = _read_object(reply, mark.start())
            allowance -= read_to - mark.start()
            if value is not None:
                position = read_to
                yield value
            elif read_to > len(reply) and any(key in reply[position:] for key in keys):
                yield "cut off"
                return
    if allowance <= 0:
        yield "cut off"


def _read_object(text: str, start: int) -> tuple[Any, int]:
    """The JSON5 object at `start` or None, and how far the reader got: past the end if it ran out."""
    position = start

    def next_character() -> str:
        nonlocal position
        position += 1
        return text[position - 1 : position]

    try:
        return pyjson5.decode_callback(next_character, maxdepth=MAX_NESTING, some=True), position
    except (pyjson5.Json5Exception, ValueError):
        return None, position


def _objects(value: Any, keys: Collection[str], depth: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its depth, inner ones first, so that the one which closes last comes last."""
    if isinstance(value, list) or (isinstance(value, dict) and not any(key in value for key in keys)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _objects(inner, keys, depth + 1)
    if isinstance(value, dict):
        yield depth, value
