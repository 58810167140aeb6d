"""One trial in the form that every source is read into, and one model in one harness over all its trials."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median
from typing import Any, Literal

from peakbench.core.grouping import grouped
from peakbench.statistics import Estimate, Key, Series, estimate, series

_DIGITS = 12  # Rates and costs are rounded, so that equal ones compare as equal.


@dataclass(frozen=True)
class TrialOutcome:
    """One trial's result. A figure that the source does not give is None."""

    harness: str
    model: str
    task: str
    passed: bool | None
    """None if it is unscored: it broke for a cause outside the pair."""
    cost_usd: float | None = None
    cost_is_partial: bool = False
    """Whether more was spent than `cost_usd`, by an unknown amount."""
    duration_s: float | None = None
    steps: int | None = None
    peak_mb: float | None = None
    slowdown: float | None = None
    findings: Mapping[str, bool] = field(default_factory=dict)
    """Each kind of fault that an audit could judge, and whether it found one."""
    conditions: tuple[str, ...] = ()
    """What sets it apart from a plain trial, such as admission. Trials that differ here are never pooled."""
    scripted: bool = False
    unscored_because: str = ""

    @property
    def pair(self) -> tuple[str, str, tuple[str, ...], bool]:
        return self.harness, self.model, self.conditions, self.scripted


@dataclass
class LoadedTrials:
    """Trials, with notes for the user on how their sources were read."""

    outcomes: list[TrialOutcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Pair:
    """The trials of one model in one harness, under the same conditions, and their figures."""

    harness: str
    model: str
    conditions: tuple[str, ...]
    scripted: bool
    outcomes: Sequence[TrialOutcome]

    @property
    def harness_label(self) -> str:
        return " + ".join([self.harness, *self.conditions])

    @property
    def model_label(self) -> str:
        return label_of_model(self.model, self.scripted)

    @property
    def label(self) -> str:
        return f"{self.model_label} in {self.harness_label}"

    @cached_property
    def scored(self) -> list[TrialOutcome]:
        return [one for one in self.outcomes if one.passed is not None]

    @property
    def unscored(self) -> int:
        return len(self.outcomes) - len(self.scored)

    @cached_property
    def passed(self) -> int:
        return sum(bool(one.passed) for one in self.scored)

    @cached_property
    def tasks(self) -> frozenset[str]:
        return frozenset(one.task for one in self.scored)

    @cached_property
    def tasks_tried(self) -> frozenset[str]:
        return frozenset(one.task for one in self.outcomes)

    @property
    def rate(self) -> float:
        """The pass rate, for sorting: -1 with no scored trial."""
        return self.passed / len(self.scored) if self.scored else -1

    @cached_property
    def pass_rate(self) -> Estimate | None:
        return self._share(lambda one: one.passed)

    @cached_property
    def by_task(self) -> Series:
        return series((Key(one.task), float(bool(one.passed))) for one in self.scored)

    @cached_property
    def task_rate(self) -> float:
        """The pass rate with each task weighing the same, however often it was repeated."""
        return round(fmean(self.by_task.values()), _DIGITS)

    @cached_property
    def task_cost_usd(self) -> float:
        """The known cost of one trial, with each task weighing the same."""
        costs = series((Key(one.task), one.cost_usd or 0) for one in self.outcomes)
        return round(fmean(costs.values()), _DIGITS)

    @cached_property
    def spent_usd(self) -> float | None:
        """All that is known to have been spent, on failed and unscored trials too."""
        costs = [one.cost_usd for one in self.outcomes if one.cost_usd is not None]
        return math.fsum(costs) if costs else None

    @cached_property
    def cost_coverage(self) -> float:
        return fmean(one.cost_usd is not None and not one.cost_is_partial for one in self.outcomes)

    @property
    def cost_per_success_usd(self) -> float | None:
        """A lower bound unless the coverage is 1."""
        return self.spent_usd / self.passed if self.spent_usd is not None and self.passed else None

    def median(
        self, figure: Literal["steps", "duration_s", "peak_mb", "slowdown"], passes: bool = False
    ) -> float | None:
        """Return the median over the scored trials that have the figure, or only those that passed."""
        figures = [getattr(one, figure) for one in self.scored if one.passed or not passes]
        known: list[float] = [one for one in figures if one is not None]
        return median(known) if known else None

    @cached_property
    def overload_rate(self) -> Estimate | None:
        return self._share(lambda one: one.findings.get("overload"))

    @cached_property
    def findings(self) -> dict[str, int]:
        """For each kind of finding that could be judged, the trials that have it."""
        kinds = dict.fromkeys(kind for one in self.scored for kind in one.findings)
        return {kind: sum(one.findings.get(kind, False) for one in self.scored) for kind in kinds}

    def _share(self, holds: Callable[[TrialOutcome], bool | None]) -> Estimate | None:
        """Estimate a share of trials. A task's repeats are one cluster, and count for less than new tasks."""
        trials = {Key(one.task, index): holds(one) for index, one in enumerate(self.scored)}
        return estimate({key: float(held) for key, held in trials.items() if held is not None}, share=True)

    def to_data(self) -> dict[str, Any]:
        rate = self.pass_rate
        return {
            "harness": self.harness,
            "model": self.model,
            "conditions": list(self.conditions),
            "scripted": self.scripted,
            "trials": len(self.scored),
            "passed": self.passed,
            "unscored": self.unscored,
            "tasks": len(self.tasks),
            "pass_rate": rate.mean if rate else None,
            "pass_rate_low": rate.low if rate else None,
            "pass_rate_high": rate.high if rate else None,
            "spent_usd": self.spent_usd,
            "cost_per_success_usd": self.cost_per_success_usd,
            "cost_coverage": self.cost_coverage,
            "median_steps": self.median("steps"),
            "median_duration_s": self.median("duration_s"),
            "median_success_duration_s": self.median("duration_s", passes=True),
            "median_peak_mb": self.median("peak_mb"),
            "median_slowdown": self.median("slowdown"),
            "overload_rate": self.overload_rate.mean if self.overload_rate else None,
            "findings": self.findings,
        }


def label_of_model(model: str, scripted: bool) -> str:
    return f"{model} (scripted)" if scripted and "scripted" not in model else model


def pairs_of(outcomes: Iterable[TrialOutcome]) -> list[Pair]:
    """Group trials into pairs: the highest pass rate first, and among equals the cheapest."""
    groups = grouped(outcomes, lambda one: one.pair)
    return sorted((Pair(*key, own) for key, own in groups.items()), key=_sort_key)


def _sort_key(pair: Pair) -> tuple[float, float, str, str]:
    cost = pair.cost_per_success_usd
    return -pair.rate, math.inf if cost is None else cost, pair.harness_label, pair.model
