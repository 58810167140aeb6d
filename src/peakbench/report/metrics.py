"""The metrics that are averaged over rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.results import Results
from peakbench.statistics import Key, series


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    read: Callable[[AnyRow], float | None]
    """None where the metric does not apply to a scored row."""
    style: str = ".0%"
    share: bool = False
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
    Metric("edge_f1", "Edge F1", _field("edge_f1"), style=".2f", share=True),
    Metric("exact", "Exact", _field("exact"), share=True),
    Metric("ged", "Wrong edges", _field("ged"), style=".2f"),
    Metric("concurrency_agreement", "Overlap agreement", _field("concurrency_agreement"), share=True),
    Metric("valid", "Valid", _field("valid"), share=True),
)
SCHEDULING = _by_name(
    Metric("headline", "Solved", _field("solved"), share=True, balanced=True),
    Metric("solved_contested", "Contested", _solved_where(True), share=True),
    Metric("solved_uncontested", "The rest", _solved_where(False), share=True),
    Metric("solved", "Solved, of all", _field("solved"), share=True),
    Metric("latency_s", "Latency s", _field("latency_s"), style=".2f"),
    Metric("cva", "CVA", _field("cva"), style=".3f"),
    Metric("avoidable_cva", "Avoidable CVA", _field("avoidable_cva"), style=".3f"),
    Metric("feasible", "Feasible", _field("feasible"), share=True),
    Metric("mru", "MRU", _field("mru"), style=".3f"),
    Metric("strict_mru", "Strict MRU", _field("strict_mru"), style=".3f"),
    Metric("optimality_gap", "Gap", _field("optimality_gap"), style=".1%"),
    Metric("valid", "Valid", _field("valid"), share=True),
)
