"""A model's sampling and reasoning options, as typed on a command line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from peakbench.core.errors import InputError, suggestion
from peakbench.core.secrets import is_secret, known_keys

_EFFORTS = Literal["minimal", "low", "medium", "high", "xhigh", "max"]
_TYPES: dict[str, tuple[Any, str]] = {
    "temperature": (Annotated[float, Field(ge=0)], "a number, 0 or more"),
    "top_p": (Annotated[float, Field(ge=0, le=1)], "a number from 0 to 1"),
    "top_k": (int, "a whole number"),
    "max_tokens": (Annotated[int, Field(gt=0)], "a whole number, 1 or more"),
    "seed": (int, "a whole number"),
    "presence_penalty": (float, "a number"),
    "frequency_penalty": (float, "a number"),
    "stop_sequences": (list[str], 'a JSON list of texts, such as ["END"]'),
    "thinking": (bool | _EFFORTS, "true, false, minimal, low, medium, high, xhigh or max"),
    "service_tier": (Literal["auto", "default", "flex", "priority"], "auto, default, flex or priority"),
    "extra_body": (dict[str, JsonValue], 'a JSON object, such as {"min_p": 0.1}'),
}
_SYNONYMS = {
    "reasoning": "thinking",
    "reasoning_effort": "thinking",
    "effort": "thinking",
    "max_completion_tokens": "max_tokens",
    "max_output_tokens": "max_tokens",
    "stop": "stop_sequences",
}
_NO_KEYS = "options are stored, so they cannot hold a key; set PEAKBENCH_API_KEY or the provider's variable"


def parse_options(pairs: Iterable[str]) -> dict[str, JsonValue]:
    """Read NAME=VALUE pairs, in which a value is JSON or a bare word."""
    options: dict[str, JsonValue] = {}
    for pair in pairs:
        name, equals, text = map(str.strip, pair.partition("="))
        if not equals:
            raise InputError("a model option is written NAME=VALUE, such as temperature=0.2")
        if name in options:
            raise InputError(f"the model option {name!r} is given twice")
        options[name] = _parse_value(text)
    check_options(options)
    return options


def check_options(options: Mapping[str, JsonValue]) -> None:
    """Raise InputError for an option that is unknown, has a wrong value or holds a key."""
    for name, value in options.items():
        written = json.dumps(value)
        if any(map(is_secret, _field_names({name: value}))) or any(key in written for key in known_keys()):
            raise InputError(f"the model option {name!r}: {_NO_KEYS}")
        if name not in _TYPES:
            hint = suggestion(_SYNONYMS.get(name, name), _TYPES)
            raise InputError(f"unknown model option {name!r}{hint} (extra_body passes any other field)")
        kind, wanted = _TYPES[name]
        try:
            TypeAdapter(kind).validate_json(json.dumps(value, allow_nan=False), strict=True)
        except (ValidationError, ValueError):
            raise InputError(f"the model option {name!r} must be {wanted}") from None


def _parse_value(text: str) -> JsonValue:
    try:
        value: JsonValue = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError:
        try:
            return float(text)  # Such as .5, which JSON lacks.
        except ValueError:
            return {"true": True, "false": False}.get(text.lower(), text)
    return value


def _without_repeats(pairs: list[tuple[str, JsonValue]]) -> dict[str, JsonValue]:
    names = [name for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"a model option holds {repeated[0]!r} twice")
    return dict(pairs)


def _field_names(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _field_names(inner)
