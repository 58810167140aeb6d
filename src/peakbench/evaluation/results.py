"""The scored rows of one or more runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from peakbench.core.storage import distinct
from peakbench.evaluation.baselines import baselines_for
from peakbench.evaluation.grading import AnyRow, GradedRun
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.prompts import Messages
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.evaluation.store import Reply, RunStore
from peakbench.scheduling.optimum import Optimum
from peakbench.statistics import Key

Row = TypeVar("Row")


@dataclass
class AgentResults(Generic[Row]):
    """One agent's rows and replies, from all the runs."""

    name: str
    """The agent's own, with its runs' folders added where two runs would otherwise be confused."""
    record: AgentRecord
    reference: bool = False
    """A baseline that no run named, scored for comparison."""
    rows: list[Row] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    """Each once, though a reply that is asked once gives a row for every machine."""
    folders: list[str] = field(default_factory=list)

    @property
    def names(self) -> tuple[str, str]:
        """What a user may call it: the name shown, or its own."""
        return self.name, self.record.name


class Results:
    """The scored rows of one or more runs, by agent."""

    def __init__(self, runs: Sequence[GradedRun]) -> None:
        self.runs = runs
        self._run_of = {id(workflow): run for run in runs for workflow in run.prompt_set.workflows}
        self._keys: dict[int, Key] = {}
        self.agents: list[AgentResults[AnyRow]] = []
        for run in runs:
            for record in run.manifest.agents:
                self._add(self.agents, run, record)
        for agent in self.agents:
            namesakes = sum(other.record.name == agent.record.name for other in self.agents)
            if namesakes > 1 and agent.record.kind != "baseline":  # A baseline is looked up by its name.
                agent.name = f"{agent.record.name} ({', '.join(agent.folders)})"
                for row in agent.rows:
                    row.agent = agent.name
            self._attribute(agent)

    @classmethod
    def load(cls, folders: Iterable[Path]) -> "Results":
        return cls([GradedRun(RunStore(folder)) for folder in distinct(folders)])

    @property
    def rows(self) -> list[AnyRow]:
        return [row for agent in self.agents for row in agent.rows]

    @property
    def unscored(self) -> list[AnyRow]:
        return [row for row in self.rows if row.score is None]

    @cached_property
    def with_references(self) -> list[AgentResults[AnyRow]]:
        """The agents, then the baselines that no run named. A run of baselines alone gets no more."""
        if all(agent.record.kind == "baseline" for agent in self.agents):
            return self.agents
        named = {agent.record.name for agent in self.agents}
        references: list[AgentResults[AnyRow]] = []
        for run in self.runs:
            for name in baselines_for(run.prompt_set.settings):
                if name not in named:
                    self._add(references, run, AgentRecord(name=name, kind="baseline"), reference=True)
        return [*self.agents, *references]

    def key(self, row: AnyRow) -> Key:
        """Identifies a row's case across runs. The key's stratum says whether the case is contested."""
        subject = row.case if isinstance(row, ScheduleRow) else row.workflow
        if id(subject) not in self._keys:
            content = self.run_of(row).manifest.fingerprints[row.workflow.id]
            key = Key(row.workflow.id, content)
            if isinstance(row, ScheduleRow):
                key = Key(
                    row.workflow.id, (content, row.case.machine, str(row.case.capacity)), row.case.contested
                )
            self._keys[id(subject)] = key
        return self._keys[id(subject)]

    def run_of(self, row: AnyRow) -> GradedRun:
        return self._run_of[id(row.workflow)]

    def optimum(self, row: ScheduleRow) -> Optimum:
        return self.run_of(row).optima.of(row.case.problem)

    def prompt(self, row: AnyRow) -> Messages | None:
        """Returns the prompt as it was sent. None for a baseline or a Python agent, which read none."""
        return self.run_of(row).prompts.get(row.reply.key) if row.reply else None

    def row_data(self) -> list[dict[str, Any]]:
        return [row.to_data() for row in self.rows]

    def _add(
        self, agents: list[AgentResults[AnyRow]], run: GradedRun, record: AgentRecord, reference: bool = False
    ) -> None:
        """Adds an agent's rows. The same agent in two runs is merged, unless a case would count twice."""
        rows = list(run.rows(record))
        agent = next((known for known in agents if known.name == record.name), None)
        name = record.name
        if agent is not None:
            have = {(row.setting, self.key(row)) for row in agent.rows}
            new = [row for row in rows if (row.setting, self.key(row)) not in have]
            rows = new if record.kind == "baseline" else rows
            if agent.record != record or len(new) < len(rows) or _slots(rows) & _slots(agent.rows):
                agent, name = None, f"{record.name} ({run.store.folder})"
        if agent is None:
            agents.append(agent := AgentResults(name, record, reference))
        for row in rows:
            row.agent = name
        agent.rows += rows
        agent.folders.append(str(run.store.folder))
        agent.replies += [reply for reply in run.replies.values() if reply.agent == record.name]

    def _attribute(self, agent: AgentResults[AnyRow]) -> None:
        plans = {(self.key(row).case, row.trial): row for row in agent.rows if isinstance(row, PlanRow)}
        for row in agent.rows:
            if isinstance(row, ScheduleRow):
                run = self.run_of(row)
                if plan := plans.get((run.manifest.fingerprints[row.workflow.id], row.trial)):
                    run.attribute(row, plan)


def _slots(rows: Iterable[AnyRow]) -> set[tuple[str, str, str | None]]:
    return {
        (row.setting, row.workflow.id, row.case.machine if isinstance(row, ScheduleRow) else None)
        for row in rows
    }
