"""The standings of runs of planning and scheduling."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.results import AgentResults, Results
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.report.metrics import PLANNING, SCHEDULING, Metric
from peakbench.report.standing import PAID_KINDS, BaseStanding, Spending, rank
from peakbench.report.table import Figure

_MAIN_SETTINGS = ("plan", POLICY, "blind", "rasc", "history")


class Standing(BaseStanding[Results, AnyRow]):
    """One agent of `run` in one setting."""

    @property
    def metrics(self) -> dict[str, Metric]:
        return PLANNING if self.setting == "plan" else SCHEDULING

    @property
    def main_metric(self) -> str:
        return "edge_f1" if self.setting == "plan" else "headline"

    def figure(self, metric: str) -> Figure:
        """Write its mean of a metric, with the interval."""
        figure = super().figure(metric)
        if metric == "edge_f1" and figure.value and 0.995 <= figure.value < 1:  # 1.00 would claim no error.
            return replace(figure, text=figure.text.replace("1.00", f"{min(figure.value, 0.999):.3f}", 1))
        return figure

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
        data = super().to_data()
        if self.setting == "plan":
            return data
        return data | {"cva_by_resource": self.cva_by_resource, "verdicts": dict(self.verdicts)}


class Summary:
    """The standings of one or more runs, in the leaderboards' order, and what their answers cost."""

    def __init__(self, results: Results) -> None:
        self.results = results
        standings = standings_of(results, results.with_references)
        self.planning = _rank([one for one in standings if one.setting == "plan"])
        self.scheduling = _rank([one for one in standings if one.setting != "plan"])
        self.own_agents = [agent.name for agent in results.agents if agent.record.kind != "baseline"]
        paid = [agent for agent in results.agents if agent.record.kind in PAID_KINDS]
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


def standings_of(results: Results, agents: Iterable[AgentResults[AnyRow]]) -> list[Standing]:
    """Split each agent's rows by setting. Nothing is ranked yet."""
    by_setting = ((agent, grouped(agent.rows, lambda row: row.setting)) for agent in agents)
    return [Standing(results, agent, *own) for agent, settings in by_setting for own in settings.items()]


def _rank(standings: Sequence[Standing]) -> list[Standing]:
    with_rasc = {one.agent.name for one in standings if one.setting == "rasc"}
    for one in standings:
        one.listed = one.setting in _MAIN_SETTINGS or one.agent.name not in with_rasc
    return rank(standings)
