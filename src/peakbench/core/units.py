"""Figures are rounded once, to thousandths, so that all later arithmetic is on integers."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

MEASURED_RESOURCES = ("cpu", "memory_mb", "gpu_mb", "network_mb_s", "disk_mb_s")
COMMON_MISNOMERS = {"mem": "memory_mb", "ram": "memory_mb", "memory": "memory_mb", "cores": "cpu"}
LARGEST_FIGURE = 10**9


def tenths(figure: float) -> float:
    """Rounds to one place, several times as fast as `round(figure, 1)` does."""
    return round(figure * 10) / 10


def thousandths(figure: float) -> int:
    return round(figure * 1000)


def rounded(figure: float) -> float:
    return thousandths(figure) / 1000


def plain(figure: float) -> int | float:
    """A rounded figure as a person writes it: 4000, not 4000.0."""
    return int(figure) if figure == int(figure) else figure


def _refuse_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


Figure = Annotated[
    float,
    Field(ge=0, le=LARGEST_FIGURE, allow_inf_nan=False),
    BeforeValidator(_refuse_truth_value),
    AfterValidator(rounded),
]
"""Seconds, or an amount of a resource."""
