"""An agent's means, intervals and rank, and who is clearly ahead of whom, in any kind of run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from peakbench.evaluation.results import AgentResults
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Usage
from peakbench.report.metrics import KeyedRows, Metric, Scored
from peakbench.report.table import Figure, dollars, mean, number, out_of
from peakbench.statistics import Estimate, Series, clear_leads, difference, estimate, ranks

PAID_KINDS = ("model", "answers")
Runs = TypeVar("Runs", bound=KeyedRows)
Row = TypeVar("Row", bound=Scored)


@dataclass(eq=False)
class BaseStanding(Generic[Runs, Row]):
    """One agent in one setting. A subclass says which metrics it has."""

    results: Runs
    agent: AgentResults[Row]
    setting: str
    rows: list[Row]
    listed: bool = False
    """Whether the leaderboard shows it. An agent's ablations would crowd the board and blunt its tests."""
    missing_cases: int = 0
    """Cases of the leaderboard that it was never asked."""
    rank: int | None = None
    """One more than the number with a higher score. None unless it is listed and complete."""
    tied_with: list[str] = field(default_factory=list)
    ahead_of: list[str] = field(default_factory=list)
    _series: dict[str, Series] = field(default_factory=dict, init=False)
    _means: dict[str, Estimate | None] = field(default_factory=dict, init=False)

    @property
    def metrics(self) -> Mapping[str, Metric]:
        raise NotImplementedError

    @property
    def main_metric(self) -> str:
        raise NotImplementedError

    @property
    def label(self) -> str:
        return self.agent.name

    @property
    def score(self) -> Estimate | None:
        """The mean that it is ranked by."""
        return self.mean(self.main_metric)

    @property
    def scores(self) -> Series:
        return self.series(self.main_metric)

    @property
    def is_paid(self) -> bool:
        return self.agent.record.kind in PAID_KINDS

    @property
    def is_baseline(self) -> bool:
        return self.agent.record.kind == "baseline"

    def series(self, metric: str) -> Series:
        if metric not in self._series:
            self._series[metric] = self.metrics[metric].series(self.results, self.rows)
        return self._series[metric]

    def mean(self, metric: str) -> Estimate | None:
        if metric not in self._means:
            self._means[metric] = estimate(self.series(metric), self.metrics[metric].share)
        return self._means[metric]

    def change(self, other: Self | None, metric: str) -> Figure:
        """Write how much higher its metric is than the other's, on the cases that both have."""
        theirs = other.series(metric) if other and other is not self else {}
        found = difference(self.series(metric), theirs, self.metrics[metric].share)
        return mean(found, f"+{self.metrics[metric].style}")

    def shared_cases(self, other: Self) -> int:
        return len(self.scores.keys() & other.scores.keys())

    @cached_property
    def scored(self) -> int:
        return sum(row.score is not None for row in self.rows)

    @property
    def unscored(self) -> int:
        return len(self.rows) - self.scored

    @property
    def complete(self) -> bool:
        return not self.unscored and not self.missing_cases

    @property
    def coverage(self) -> Figure:
        """Its count of scored cases, written as "6 of 60" if it is incomplete."""
        return out_of(self.scored, len(self.rows) + self.missing_cases)

    @cached_property
    def invalid(self) -> int:
        return sum(row.score is not None and not row.score.valid for row in self.rows)

    def figure(self, metric: str) -> Figure:
        """Write its mean of a metric, with the interval."""
        return mean(self.mean(metric), self.metrics[metric].style)

    def to_data(self) -> dict[str, Any]:
        return {
            "agent": self.agent.name,
            "setting": self.setting,
            "kind": self.agent.record.kind,
            "reference": self.agent.reference,
            "rank": self.rank,
            "complete": self.complete,
            "tied_with": self.tied_with,
            "ahead_of": self.ahead_of,
            "scored": self.scored,
            "invalid": self.invalid,
            "unscored": self.unscored,
            "missing_cases": self.missing_cases,
            "metrics": {name: (found := self.mean(name)) and asdict(found) for name in self.metrics},
        }


AnyStanding = BaseStanding[Any, Any]
Ranked = TypeVar("Ranked", bound=AnyStanding)


@dataclass(frozen=True)
class Spending:
    """Totals over the replies for which each is known, and None where it is known for none."""

    agent: str
    replies: int
    usage: Usage
    cost_usd: float | None
    priced_replies: int
    seconds: float | None

    @classmethod
    def of(cls, agent: str, replies: Iterable[Reply]) -> "Spending":
        given = [reply for reply in replies if reply.text is not None]
        tokens = {
            kind.name: _total(getattr(reply.usage, kind.name, None) for reply in given)
            for kind in fields(Usage)
        }
        costs = [reply.cost_usd for reply in given if reply.cost_usd is not None]
        seconds = _total(reply.seconds for reply in given)
        return cls(agent, len(given), Usage(**tokens), _total(costs), len(costs), seconds)

    @property
    def tokens(self) -> Figure:
        return number(_total([self.usage.input_tokens, self.usage.output_tokens]))

    @property
    def cost(self) -> Figure:
        partial = self.priced_replies < self.replies
        return Figure("unknown", None) if self.cost_usd is None else dollars(self.cost_usd, partial)


def ranked(standings: Iterable[Ranked]) -> list[Ranked]:
    return [one for one in standings if one.rank]


def rank(standings: Sequence[Ranked]) -> list[Ranked]:
    """Rank the listed ones with a score on every case, and return all: the complete first, then by score.

    Where joined runs asked different cases, the leaderboard's are the largest set that one agent was asked.
    """
    asked = {one: set(map(one.results.key, one.rows)) for one in standings}
    cases = max((asked[one] for one in standings if one.listed), key=len, default=set())
    for one in standings:
        one.missing_cases = len(cases - asked[one])
    ordered = sorted(standings, key=lambda one: (not one.complete, -one.score.mean if one.score else 1))
    board = [one for one in ordered if one.listed and one.complete]
    leads = {(board[high], board[low]) for high, low in clear_leads([one.scores for one in board])}
    for one, rank in zip(board, ranks([one.score.mean for one in board if one.score]), strict=True):
        one.rank = rank
        one.ahead_of = [other.label for other in board if (one, other) in leads]
        close = (other for other in board if not {(one, other), (other, one)} & leads)
        one.tied_with = [other.label for other in close if other is not one]
    return ordered


def _total(figures: Iterable[Any]) -> Any:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None
