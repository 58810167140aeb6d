"""The metrics that are averaged over rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.results import Results
from peakbench.statistics import Key, series


@dataclass(frozen=True)
class Metric:
    """How to read one figure from a row, average it and write it."""

    name: str
    read: Callable[[AnyRow], float | None]
    """None where the metric does not apply to a scored row."""
    style: str = ".0%"
    share: bool = False
    """Whether it lies from 0 to 1."""
    balanced: bool = False
    """Whether the contested cases and the rest weigh half each."""

    def series(self, results: Results, rows: Iterable[AnyRow]) -> dict[Key, float]:
        values = ((row, self.read(row)) for row in rows if row.score is not None)
        keyed = ((results.key(row), value) for row, value in values if value is not None)
        return series(keyed if self.balanced else ((Key(key[0], key[1]), value) for key, value in keyed))


def _field(name: str) -> Callable[[AnyRow], float | None]:
    return lambda row: getattr(row.score, name)


def _solved_where(contested: bool) -> Callable[[AnyRow], float | None]:
    is_contested, solved = _field("contested"), _field("solved")
    return lambda row: solved(row) if is_contested(row) == contested else None


def _by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}


PLANNING = _by_name(
    Metric("edge_f1", _field("edge_f1"), style=".2f", share=True),
    Metric("exact", _field("exact"), share=True),
    Metric("ged", _field("ged"), style=".2f"),
    Metric("concurrency_agreement", _field("concurrency_agreement"), share=True),
    Metric("valid", _field("valid"), share=True),
)
SCHEDULING = _by_name(
    Metric("headline", _field("solved"), share=True, balanced=True),
    Metric("solved_contested", _solved_where(True), share=True),
    Metric("solved_uncontested", _solved_where(False), share=True),
    Metric("solved", _field("solved"), share=True),
    Metric("latency_s", _field("latency_s"), style=".2f"),
    Metric("cva", _field("cva"), style=".3f"),
    Metric("avoidable_cva", _field("avoidable_cva"), style=".3f"),
    Metric("feasible", _field("feasible"), share=True),
    Metric("mru", _field("mru"), style=".3f"),
    Metric("strict_mru", _field("strict_mru"), style=".3f"),
    Metric("optimality_gap", _field("optimality_gap"), style=".1%"),
    Metric("valid", _field("valid"), share=True),
)
