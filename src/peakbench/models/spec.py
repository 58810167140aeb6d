"""Which model is asked, with which options and at what prices, and what comes back. Cheap to import."""

import json
import math
import os
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.secrets import is_secret, known_keys, public_url

Api = Literal["chat", "responses", "messages", "gemini"]
API_NAMES: dict[Api, str] = {
    "chat": "Chat Completions",
    "responses": "OpenAI's Responses",
    "messages": "Anthropic's Messages",
    "gemini": "the Gemini API",
}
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


class ModelRefusal(InputError):
    """Every request would fail in this way, so a run must stop."""


class ModelUnavailable(PeakBenchError):
    """This request got no answer, so its case is left unscored."""


@dataclass(frozen=True)
class Prices:
    """A model's prices, in US dollars for a million tokens.

    Args:
        input: The price of the prompt's tokens.
        output: The price of the reply's tokens, reasoning included.
        cached_input: The price of prompt tokens read from a cache. By default they cost as much as `input`.
        cache_write: The price of prompt tokens written to a cache. By default they cost as much as `input`.
        cache_write_1h: The price of those that are kept for an hour. By default, `cache_write` applies.
    """

    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None
    cache_write_1h: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read prices as `--price` takes them.

        Args:
            text: For example, `input=1,output=4,cached_input=0.1`.

        Returns:
            The prices.

        Raises:
            InputError: If a name is unknown or repeated, an amount is no price, or one is missing.
        """
        given = split_prices(text, list(cls.__dataclass_fields__))
        prices = {name: parse_price(name, amount, "a million tokens") for name, amount in given.items()}
        if not {"input", "output"} <= prices.keys():
            raise InputError("prices need both input and output, such as input=1,output=4")
        return cls(**prices)


def split_prices(text: str, names: Sequence[str]) -> dict[str, str]:
    """Split NAME=AMOUNT pairs into texts by name. Among `names`, tool.NAME allows any name after the dot."""
    given: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        name, _, amount = map(str.strip, pair.partition("="))
        if re.sub(r"\..+", ".NAME", name) not in names:
            raise InputError(f"unknown price {name!r}{suggestion(name, names)}")
        if name in given:
            raise InputError(f"the price {name!r} is given twice")
        given[name] = amount
    return given


def parse_price(name: str, text: str, unit: str) -> float:
    """Read an amount of dollars. `unit` says, in an error, what they pay for."""
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise InputError(f"the price {name!r} must be US dollars {unit}, such as 0.5, not {text!r}")
    return amount


@dataclass(frozen=True)
class ModelSpec:
    """A language model, and how to ask it.

    Args:
        name: `provider:model`, or with `base_url`, whatever that server calls the model.
        base_url: The address of a Chat Completions server, such as `http://localhost:11434/v1`.
        options: Sampling and reasoning options, such as `{"temperature": 0, "thinking": "high"}`.
        prices: What its tokens cost. By default, the provider's own bill or the public price list applies.

    Raises:
        InputError: If the name is empty, the URL is not HTTP, or an option is unknown, wrong or holds a key.
    """

    name: str
    base_url: str | None = field(default=None, repr=False)
    options: Mapping[str, JsonValue] = field(default_factory=dict)
    prices: Prices | None = None

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("a model's name cannot be empty")
        if self.base_url is not None and not _is_http_url(self.base_url):
            raise InputError("the base URL must look like http://localhost:11434/v1")
        check_options(self.options)

    def identity(self) -> dict[str, Any]:
        """Return all that decides the replies, in a fixed order. It holds no key, so it may be stored."""
        url = self.base_url or redirected_url(self.name)
        return {
            "name": self.name,
            "base_url": public_url(url) if url else None,
            "options": {name: self.options[name] for name in sorted(self.options)},
        }


def redirected_url(name: str) -> str | None:
    """Return the server that a variable such as OPENAI_BASE_URL puts in the provider's place."""
    provider = name.partition(":")[0].partition("-")[0]
    variables = {"azure": "AZURE_OPENAI_ENDPOINT", "google": "GOOGLE_GEMINI_BASE_URL"}
    url = os.getenv(variables.get(provider, f"{provider.upper()}_BASE_URL"), "")
    return url if _is_http_url(url) else None


def _is_http_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


@dataclass(frozen=True)
class Usage:
    """A request's tokens. None is unknown. Input includes cache reads and writes; output, reasoning."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cache_write_1h_tokens: int | None = None
    """The part of the cache writes that is kept for an hour, which costs more."""


@dataclass(frozen=True)
class Completion:
    """A model's reply. `text` is as it came, think tags and all. `seconds` covers only the last attempt."""

    text: str
    reasoning: str | None
    cut_off: bool
    usage: Usage
    cost_usd: float | None = None
    seconds: float = 0


class Tool(NamedTuple):
    """A tool that a model is offered. The arguments of its call are added to the reply's text, as JSON."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ModelLimits:
    """The bounds on a run's requests."""

    concurrency: int = 8
    retries: int = 5
    timeout_s: float = 600
    max_cost_usd: float | None = None


Messages = Sequence[Mapping[str, str]]
Ask = Callable[[Messages], Awaitable[Completion]]
"""Makes one attempt. It raises Failure, and gives a cost only where the provider says what it charged."""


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
