"""Resources, amounts and times in the plain words that every sentence for a reader uses."""

from collections.abc import Mapping, Sequence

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
    """The unit of a resource, for an axis or a heading: "MB", "cores", "calls in 10 s", or nothing."""
    return f"calls in {seconds(window_s)}" if window_s else _NAMES_AND_UNITS.get(resource, ("", ""))[1]


def amount(resource: str, value: float, window_s: float | None = None) -> str:
    """Write an amount: "400 MB", "2 cores", "3 of licences", or "5 calls of search_api in 10 s".

    `window_s` is given for a quota, as in `Capacity.windows_s`.
    """
    figure, unit = decimal(value, 1 if resource.endswith("_mb") else 2), resource_unit(resource)
    if window_s:
        return f"{figure} call{'' if figure == '1' else 's'} of {resource} in {seconds(window_s)}"
    if not unit:
        return f"{figure} of {resource}"
    return "1 core" if (figure, unit) == ("1", "cores") else f"{figure} {unit}"


def limits(amounts: Mapping[str, float], windows_s: Mapping[str, float]) -> str:
    """Write a capacity's limits: "2 cores, 400 MB of memory and 5 calls of search_api in 10 s"."""
    return listed(
        [
            amount(name, value, windows_s.get(name))
            + (f" of {resource_name(name)}" if resource_unit(name).startswith("MB") else "")
            for name, value in amounts.items()
        ]
    )


def percent_over(value: float, limit: float) -> str:
    """How far a value is over a limit: "42%", "3.5%" or "less than 0.1%", and never "0.0%"."""
    percent = 100 * (value / limit - 1)
    return "less than 0.1%" if percent < 0.1 else f"{decimal(percent, 1 if percent < 10 else 0)}%"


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


def capitalized(text: str) -> str:
    """Raise the first letter and, unlike `str.capitalize`, leave the others alone."""
    return text[:1].upper() + text[1:]
