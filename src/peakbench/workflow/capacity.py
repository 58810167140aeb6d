"""A machine's limits, written `cpu=2,memory_mb=4000,search_api=5/10s`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, Self

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

from peakbench.core.errors import InputError, suggestion
from peakbench.core.units import COMMON_MISNOMERS, LARGEST_FIGURE, MEASURED_RESOURCES, plain, rounded

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_LIMIT = re.compile(
    rf"(?P<amount>{_NUMBER})\s*(?P<unit>[a-z]*)(?:\s*/\s*(?P<window>{_NUMBER})?\s*(?P<period>[a-z]+))?",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_LIMIT = 100
_MEGABYTES = {
    prefix + ending: size
    for prefix, size in (("m", 1), ("g", 2**10), ("t", 2**20))
    for ending in ("", "b", "i", "ib")
}
_SECONDS = {
    "ms": 0.001,
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}


@dataclass(frozen=True)
class Capacity:
    """A machine's limits. Only the resources that it names are constrained.

    Args:
        limits: The most of each resource that may be in use at once, such as `{"cpu": 2}`.
        windows_s: For each limit that is a quota, the seconds for which a step holds its share.

    Raises:
        InputError: A limit or window is not a number from 0.001 to 10^9, or a window has no limit.
    """

    limits: Mapping[str, float] = field(default_factory=dict)
    windows_s: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.limits, Mapping) or not isinstance(self.windows_s, Mapping):
            raise InputError('expected a mapping such as {"cpu": 2}; Capacity.parse reads the text form')
        for name, figure in (*self.limits.items(), *self.windows_s.items()):
            if name not in self.limits:
                raise InputError(f"{name} has a window, but no limit")
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"{name!r} is not the name of a resource")
            _check_range(f"{name}={figure!r}", figure)

    @classmethod
    def parse(cls, written: "str | Mapping[str, object] | Capacity") -> "Capacity":
        """Reads limits as a person writes them.

        Args:
            written: Text such as `cpu=2,memory_mb=4GB`, or a mapping such as `{"search_api": "5/10s"}`.

        Returns:
            The limits, rounded to three decimals.

        Raises:
            InputError: A limit is repeated, out of range, or has an unknown unit.
        """
        if isinstance(written, Capacity):
            return written
        if not isinstance(written, str | Mapping):
            raise InputError("expected limits such as cpu=2,memory_mb=4000")
        limits: dict[str, float] = {}
        windows: dict[str, float] = {}
        for name, value in _split(written) if isinstance(written, str) else written.items():
            if name in limits:
                raise InputError(f"{name} is limited twice")
            limits[name], window = _parse_limit(name, str(value).strip())
            if window is not None:
                windows[name] = window
        return cls(limits, windows)

    def over(self, base: "Capacity") -> Self:
        """Returns these limits, with those of `base` for the resources not named here."""
        rest = {name: limit for name, limit in base.limits.items() if name not in self.limits}
        windows = {name: window for name, window in base.windows_s.items() if name in rest}
        return type(self)({**self.limits, **rest}, {**self.windows_s, **windows})

    def check_resources(self, used: Collection[str]) -> None:
        """Raises InputError for a limit on a resource that is neither measured nor in `used`."""
        known = list(dict.fromkeys([*MEASURED_RESOURCES, *used]))
        for name in self.limits:
            if name not in known:
                hint = suggestion(COMMON_MISNOMERS.get(name.lower(), name), known)
                raise InputError(f"no step uses the resource {name!r}{hint}")

    def to_data(self) -> dict[str, float | str]:
        """The mapping form, which `parse` reads back."""
        return {
            name: f"{plain(limit)}/{plain(self.windows_s[name])}s" if name in self.windows_s else plain(limit)
            for name, limit in self.limits.items()
        }

    def __str__(self) -> str:
        return ",".join(f"{name}={limit}" for name, limit in self.to_data().items())

    def __bool__(self) -> bool:
        return bool(self.limits)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: GetCoreSchemaHandler) -> Any:
        as_data = core_schema.plain_serializer_function_ser_schema(cls.to_data)
        return core_schema.no_info_plain_validator_function(cls.parse, serialization=as_data)

    @classmethod
    def __get_pydantic_json_schema__(cls, _schema: Any, _handler: GetJsonSchemaHandler) -> Any:
        return {"type": ["string", "object"], "additionalProperties": {"type": ["number", "string"]}}


def _split(text: str) -> list[tuple[str, str]]:
    pairs = []
    for part in filter(str.strip, text.split(",")):
        name, equals, value = part.partition("=")
        if not equals or not name.strip() or "=" in value:
            raise InputError(
                f"{part.strip()!r} in {text!r} is not NAME=AMOUNT; write limits as "
                "cpu=1.5,memory_mb=4000, with no comma inside a number"
            )
        pairs.append((name.strip(), value))
    if not pairs:
        raise InputError("no limit is given; write limits as cpu=2,memory_mb=4000")
    return pairs


def _parse_limit(name: str, value: str) -> tuple[float, float | None]:
    match = len(value) <= _LONGEST_LIMIT and _LIMIT.fullmatch(" ".join(value.split()))
    if not match:
        raise InputError(f"{name}={value}: expected a positive amount such as 4000, or a quota such as 5/10s")
    amount, unit, period = float(match["amount"]), match["unit"].lower(), (match["period"] or "").lower()
    if unit:
        if unit not in _MEGABYTES or not name.endswith(("_mb", "_mb_s")):
            raise InputError(f"{name}={value}: {name} does not take the unit {match['unit']!r}")
        if name.endswith("_mb_s") and match["unit"] in ("Mb", "Gb"):
            raise InputError(
                f"{name}={value}: {match['unit']} reads as bits, but the rate is in bytes (MB/s)"
            )
        amount *= _MEGABYTES[unit]
    # In `disk_mb_s=100MB/s` the "/s" belongs to the unit and opens no window.
    if not period or (name.endswith("_mb_s") and _SECONDS.get(period) == 1 and not match["window"]):
        return _check_range(f"{name}={value}", amount), None
    if period not in _SECONDS:
        raise InputError(f"{name}={value}: unknown period {period!r}{suggestion(period, _SECONDS)}")
    window = float(match["window"] or 1) * _SECONDS[period]
    return _check_range(f"{name}={value}", amount), _check_range(f"{name}={value}", window)


def _check_range(written: str, figure: Any) -> float:
    """Returns a limit or window rounded to three decimals, or refuses it."""
    is_number = isinstance(figure, Number) and not isinstance(figure, bool)
    if not (is_number and 0.001 <= figure <= LARGEST_FIGURE):
        raise InputError(f"{written}: a limit and its window must be from 0.001 to {LARGEST_FIGURE:,}")
    return rounded(figure)
