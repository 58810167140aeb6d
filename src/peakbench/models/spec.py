"""Which model is asked and how, and what comes back. Cheap to import."""

import math
import os
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import JsonValue

from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.secrets import public_url
from peakbench.models.options import check_options
from peakbench.models.options import parse_options as parse_options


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
    """

    input: float
    output: float
    cached_input: float | None = None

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
        names = ("input", "output", "cached_input")
        given = split_prices(text, names)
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


@dataclass(frozen=True)
class Completion:
    """A model's reply. `text` is as it came, think tags and all. `seconds` covers only the last attempt."""

    text: str
    reasoning: str | None
    cut_off: bool
    usage: Usage
    cost_usd: float | None = None
    seconds: float = 0


Messages = Sequence[Mapping[str, str]]
Ask = Callable[[Messages], Awaitable[Completion]]
"""Makes one attempt. It raises Failure, and gives a cost only where the provider says what it charged."""
