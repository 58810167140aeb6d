"""Resources, amounts and times in the plain words that every sentence for a reader uses."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from peakbench.core.errors import first_few

MAX_LISTED_NAMES = 8
_NAMES_AND_UNITS = {
    "cpu": ("CPU", "cores"),
    "memory_mb": ("memory", "MB"),
    "gpu_mb": ("GPU memory", "MB"),
    "network_mb_s": ("network traffic", "MB/s"),
    "disk_mb_s": ("disk traffic", "MB/s"),
}


def resource_name(resource: str) -> str:
    """Name a resource: "memory" for `memory_mb`. A user's own resource keeps the name they gave it."""
    return _NAMES_AND_UNITS.get(resource, (resource, ""))[0]


def resource_unit(resource: str, window_s: float | None = None) -> str:
    """The unit of a resource, for an axis or a heading: "MB", "cores", "units" or "units in 10 s"."""
    unit = _NAMES_AND_UNITS.get(resource, ("", "units"))[1]
    return f"{unit} in {seconds(window_s)}" if window_s else unit


def quantity(resource: str, value: float) -> str:
    """Write a figure with its unit, where the resource is named already: "400 MB", "1 core", "3 units"."""
    figure, unit = decimal(value, 1 if resource.endswith("_mb") else 2), resource_unit(resource)
    return f"{figure} {unit[:-1] if figure == '1' and unit in ('cores', 'units') else unit}"


def amount(resource: str, value: float, window_s: float | None = None) -> str:
    """Write an amount: "400 MB", "2 cores", "3 units of licences", or "5 units of search_api in 10 s".

    `window_s` is given for a quota, as in `Capacity.windows_s`.
    """
    of = "" if resource in _NAMES_AND_UNITS else f" of {resource}"
    return quantity(resource, value) + of + (f" in {seconds(window_s)}" if window_s else "")


def limits(amounts: Mapping[str, float], windows_s: Mapping[str, float]) -> str:
    """Write a capacity's limits: "2 cores, 400 MB of memory and 5 units of search_api in 10 s"."""
    return listed(
        [
            amount(name, value, windows_s.get(name))
            + (f" of {resource_name(name)}" if resource_unit(name).startswith("MB") else "")
            for name, value in amounts.items()
        ]
    )


def seconds(time_s: float) -> str:
    """Write a time to the millisecond: "2.7 s"."""
    return f"{decimal(time_s, 3)} s"


def decimal(value: float, places: int) -> str:
    """Write a number with at most `places` decimals, or with three where it would otherwise read as 0."""
    rounded = round(value, places) or round(value, 3)
    return f"{rounded:,.3f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str, plural: str = "s") -> str:
    """Write a count with its noun: "1 call", "1,200 calls"."""
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def listed(names: Sequence[str], most: int = MAX_LISTED_NAMES) -> str:
    """Join names as "a, b and c", or as "a, b and 7 more" where there are more than `most`."""
    if len(names) > most:
        return first_few(names, most)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def with_repeats(names: Iterable[str]) -> list[str]:
    """Each name once, with its count where it is repeated: "read (3 times)"."""
    return [name if n == 1 else f"{name} ({n:,} times)" for name, n in Counter(names).most_common()]


def capitalized(text: str) -> str:
    """Raise the first letter and, unlike `str.capitalize`, leave the others alone."""
    return text[:1].upper() + text[1:]
