"""The metrics that are averaged over rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from peakbench.statistics import Key, series


class Scored(Protocol):
    """A row: one agent in one case."""

    @property
    def score(self) -> Any: ...


class KeyedRows(Protocol):
    def key(self, row: Any) -> Key: ...


@dataclass(frozen=True)
class Metric:
    """How to read one field of the rows' scores, average it and write it."""

    field: str
    style: str = ".0%"
    share: bool = True
    """Whether it lies from 0 to 1."""
    balanced: bool = False
    """Whether the contested cases and the rest weigh half each."""
    contested: bool | None = None
    """If given, only the contested cases count, or only the rest."""

    def series(self, results: KeyedRows, rows: Iterable[Scored]) -> dict[Key, float]:
        """Return the value of each case to which the metric applies."""
        values = ((results.key(row), getattr(row.score, self.field)) for row in rows if row.score)
        return series(
            (key if self.balanced else Key(key.workflow, key.case), value)
            for key, value in values
            if value is not None and self.contested in (None, key.stratum)
        )


PLANNING = {
    "edge_f1": Metric("edge_f1", ".2f"),
    "ged": Metric("ged", ".2f", share=False),
    **{name: Metric(name) for name in ("exact", "concurrency_agreement", "valid")},
}
SCHEDULING = {
    # Shown as Solved: the mean of the shares solved among contested cases and among the rest.
    "headline": Metric("solved", balanced=True),
    "solved_contested": Metric("solved", contested=True),
    "solved_uncontested": Metric("solved", contested=False),
    **{name: Metric(name) for name in ("solved", "feasible", "valid")},
    "latency_s": Metric("latency_s", ".2f", share=False),
    **{name: Metric(name, ".3f", share=False) for name in ("cva", "avoidable_cva", "mru", "strict_mru")},
    "optimality_gap": Metric("optimality_gap", ".1%", share=False),
}
EPISODES = {
    "score": Metric("score", ".2f", share=False),
    "cost_s": Metric("cost_s", ".1f", share=False),
    "failures": Metric("failures", ".2f", share=False),
    **{name: Metric(name) for name in ("no_failure", "finished")},
    "turns": Metric("turns", ",.0f", share=False),
}
