"""Each agent's means, intervals and rank, and who is clearly ahead of whom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.results import AgentResults, Results
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Usage
from peakbench.report.metrics import PLANNING, SCHEDULING, Metric
from peakbench.report.table import Figure, dollars, mean, number, out_of
from peakbench.statistics import Estimate, Series, clear_leads, difference, estimate, ranks

_MAIN_SETTINGS = ("plan", POLICY, "blind", "rasc", "history")
_PAID_KINDS = ("model", "answers")


@dataclass(eq=False)
class Standing:
    """One agent in one setting."""

    results: Results
    agent: AgentResults
    setting: str
    rows: list[AnyRow]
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
    def metrics(self) -> dict[str, Metric]:
        return PLANNING if self.setting == "plan" else SCHEDULING

    @property
    def main_metric(self) -> str:
        return "edge_f1" if self.setting == "plan" else "headline"

    @property
    def score(self) -> Estimate | None:
        """The mean that it is ranked by."""
        return self.mean(self.main_metric)

    @property
    def scores(self) -> Series:
        return self.series(self.main_metric)

    @property
    def is_paid(self) -> bool:
        return self.agent.record.kind in _PAID_KINDS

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

    def figure(self, metric: str) -> Figure:
        """Write its mean of a metric, with the interval."""
        figure = mean(self.mean(metric), self.metrics[metric].style)
        if metric == "edge_f1" and figure.value and 0.995 <= figure.value < 1:  # 1.00 would claim no error.
            return replace(figure, text=figure.text.replace("1.00", f"{min(figure.value, 0.999):.3f}", 1))
        return figure

    def change(self, other: "Standing | None", metric: str) -> Figure:
        """Write how much higher its metric is than the other's, on the cases that both have."""
        theirs = other.series(metric) if other and other is not self else {}
        found = difference(self.series(metric), theirs, self.metrics[metric].share)
        return mean(found, f"+{self.metrics[metric].style}")

    def shared_cases(self, other: "Standing") -> int:
        return len(self.scores.keys() & other.scores.keys())

    def with_rows(self, rows: Iterable[AnyRow]) -> "Standing":
        return Standing(self.results, self.agent, self.setting, list(rows))

    @cached_property
    def spending(self) -> "Spending":
        replies = {id(row.reply): row.reply for row in self.rows if row.reply}
        return Spending.of(self.label, replies.values())

    @property
    def label(self) -> str:
        plain = self.setting in ("plan", POLICY)
        return self.agent.name if plain else f"{self.agent.name} ({self.setting})"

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

    @property
    def cva_by_resource(self) -> dict[str, float]:
        """Means over all scored cases, so that they add up to the mean CVA."""
        totals: defaultdict[str, float] = defaultdict(float)
        for row in self.rows:
            if isinstance(row, ScheduleRow) and row.score:
                for resource, area in row.score.cva_by_resource.items():
                    totals[resource] += area
        return {resource: total / self.scored for resource, total in totals.items()}

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(row.verdict for row in self.rows if isinstance(row, ScheduleRow) and row.verdict)

    def to_data(self) -> dict[str, Any]:
        data = {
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
        if self.setting == "plan":
            return data
        return data | {"cva_by_resource": self.cva_by_resource, "verdicts": dict(self.verdicts)}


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


class Summary:
    """The standings of one or more runs, in the leaderboards' order, and what their answers cost."""

    def __init__(self, results: Results) -> None:
        self.results = results
        standings = standings_of(results, results.with_references)
        self.planning = _rank([one for one in standings if one.setting == "plan"])
        self.scheduling = _rank([one for one in standings if one.setting != "plan"])
        self.own_agents = [agent.name for agent in results.agents if agent.record.kind != "baseline"]
        paid = [agent for agent in results.agents if agent.record.kind in _PAID_KINDS]
        self.spending = [Spending.of(agent.name, agent.replies) for agent in paid]

    def find(self, agent: str, setting: str) -> Standing | None:
        """Return the agent's standing in this setting, if it has a scored case."""
        among = self.planning if setting == "plan" else self.scheduling
        found = (one for one in among if (one.agent.name, one.setting) == (agent, setting) and one.scored)
        return next(found, None)

    @cached_property
    def cases(self) -> list[ScheduleRow]:
        """One row for each distinct case, scored where any is."""
        rows = [row for standing in self.scheduling for row in standing.rows if isinstance(row, ScheduleRow)]
        rows.sort(key=lambda row: row.score is not None)
        return list({self.results.key(row): row for row in rows}.values())

    def to_data(self) -> dict[str, Any]:
        runs = [
            {
                "folder": str(run.store.folder),
                "suite": run.manifest.suite,
                "workflows": len(run.manifest.workflows),
                "machines": {name: dict(capacity.limits) for name, capacity in run.manifest.machines.items()},
            }
            for run in self.results.runs
        ]
        return {
            "format": 1,
            "runs": runs,
            "unscored": len(self.results.unscored),
            "planning": [standing.to_data() for standing in self.planning],
            "scheduling": [standing.to_data() for standing in self.scheduling],
            "spending": [asdict(spending) for spending in self.spending],
        }


def standings_of(results: Results, agents: Iterable[AgentResults]) -> list[Standing]:
    """Split each agent's rows by setting. Nothing is ranked yet."""
    by_setting = ((agent, grouped(agent.rows, lambda row: row.setting)) for agent in agents)
    return [Standing(results, agent, *own) for agent, settings in by_setting for own in settings.items()]


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    return [one for one in standings if one.rank]


def _rank(standings: Sequence[Standing]) -> list[Standing]:
    """Rank those with a score on every case, and return all: the complete ones first, then by score.

    Where joined runs asked different cases, the leaderboard's are the largest set that one agent was asked.
    """
    with_rasc = {one.agent.name for one in standings if one.setting == "rasc"}
    for one in standings:
        one.listed = one.setting in _MAIN_SETTINGS or one.agent.name not in with_rasc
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
