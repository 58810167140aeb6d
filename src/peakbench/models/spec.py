"""Which model is asked and how, and what comes back. Cheap to import."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import JsonValue

from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.secrets import public_url
from peakbench.models.options import check_options, parse_options

__all__ = ["Completion", "ModelRefusal", "ModelSpec", "ModelUnavailable", "Prices", "Usage", "parse_options"]


class ModelRefusal(InputError):
    """Every request would fail in this way, so a run must stop."""


class ModelUnavailable(PeakBenchError):
    """This request got no answer, so its case is left unscored."""


@dataclass(frozen=True)
class Prices:
    """US dollars for a million tokens. With no price of their own, cached tokens cost as much as input."""

    input: float
    output: float
    cached_input: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        names = ("input", "output", "cached_input")
        given = written_prices(text, names)
        prices = {name: dollars(name, amount, "a million tokens") for name, amount in given.items()}
        if not {"input", "output"} <= prices.keys():
            raise InputError("prices need both input and output, such as input=1,output=4")
        return cls(**prices)


def written_prices(text: str, names: Sequence[str]) -> dict[str, str]:
    """Each amount as it is written, by its name. Among `names`, tool.NAME stands for any such."""
    given: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        name, _, amount = map(str.strip, pair.partition("="))
        if re.sub(r"\..+", ".NAME", name) not in names:
            raise InputError(f"unknown price {name!r}{suggestion(name, names)}")
        if name in given:
            raise InputError(f"the price {name!r} is given twice")
        given[name] = amount
    return given


def dollars(name: str, text: str, unit: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise InputError(f"the price {name!r} must be US dollars {unit}, such as 0.5, not {text!r}")
    return amount


@dataclass(frozen=True)
class ModelSpec:
    """`name` is `provider:model`; with `base_url` it is whatever that Chat Completions server calls it."""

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
        """Everything that changes the replies, in a fixed order. It holds no key, so it may be stored."""
        url = self.base_url or _redirection(self.name)
        return {
            "name": self.name,
            "base_url": public_url(url) if url else None,
            "options": {name: self.options[name] for name in sorted(self.options)},
        }


def _redirection(name: str) -> str | None:
    """The server that a variable such as OPENAI_BASE_URL puts in the provider's place."""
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
    """None is unknown. Input includes cache reads and writes; output includes reasoning."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None


@dataclass(frozen=True)
class Completion:
    """`text` is as it came, think tags and all. `seconds` is the time of the attempt that succeeded."""

    text: str
    reasoning: str | None
    cut_off: bool
    usage: Usage
    cost_usd: float | None = None
    seconds: float = 0
