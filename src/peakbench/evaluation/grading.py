"""Scores one stored run."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product
from typing import Any

from peakbench.evaluation.baselines import RULES
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.optima import Optima
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.prompts import Messages
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.evaluation.store import RunStore
from peakbench.scheduling.problem import Times
from peakbench.scoring.attribution import ScheduleFault, invented_cost_s, plan_faults, schedule_fault
from peakbench.scoring.machines import Case
from peakbench.scoring.planning import read_plan, score_planning
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import ScheduleScore, read_delays, score_scheduling

AnyRow = PlanRow | ScheduleRow
UNANSWERED = object()
"""Stands for a missing answer. None would not do, since a reply may hold null."""


class GradedRun:
    """A stored run, whose replies are scored on request."""

    def __init__(self, store: RunStore, prompt_set: PromptSet | None = None) -> None:
        self.store = store
        self.manifest = store.manifest()
        self.prompt_set = prompt_set or store.prompt_set()
        self.optima = Optima(self.manifest.time_limit_s, store.journal("optima"))
        self.replies = store.replies()
        self._scores: dict[object, tuple[ScheduleScore, ScheduleFault | None]] = {}
        self._invented_costs: dict[object, float | None] = {}

    @cached_property
    def prompts(self) -> dict[str, Messages]:
        """The prompts as they were sent, by a reply's key."""
        return self.store.prompts()

    def rows(self, agent: AgentRecord) -> Iterator[AnyRow]:
        """Scores an agent on every case. Any baseline can be scored, whether or not the run names it."""
        name, prompts = agent.name, self.prompt_set.items
        if agent.kind != "baseline":
            for trial, prompt in product(range(1, self.manifest.trials + 1), prompts):
                if agent.answers(prompt.setting):
                    reply = self.replies.get((name, prompt.key, trial))
                    answer = UNANSWERED
                    if reply and reply.text is not None:
                        answer = prompt.answer_in(reply.text, reply.cut_off)
                    yield from self._prompt_rows(prompt, answer, agent=name, trial=trial, reply=reply)
        elif name in RULES:
            kind, rule = RULES[name]
            for prompt in prompts:
                if prompt.setting.kind == kind:
                    yield from self._prompt_rows(prompt, rule(self.prompt_set.question(prompt)), agent=name)
        else:
            for case in chain(*self.prompt_set.cases.values()):
                row = ScheduleRow(agent=name, setting=POLICY, workflow=case.workflow, case=case)
                delays = case.problem.delays(self.optima.starts(case.problem, name))
                yield self._with_delays(row, read_delays(case.workflow, delays))

    def _prompt_rows(self, prompt: Prompt, answer: object, **about: Any) -> Iterator[AnyRow]:
        """Makes the rows of one answer. They are unscored where it is UNANSWERED."""
        workflow = prompt.workflow
        about |= {"setting": prompt.setting.name, "workflow": workflow}
        if prompt.setting.kind == "plan":
            plan_row = PlanRow(**about)
            if answer is not UNANSWERED:
                plan_row.plan = plan = read_plan(workflow, answer)
                plan_row.score = score_planning(workflow, plan)
                plan_row.faults = plan_faults(workflow.needs, plan)
            yield plan_row
        for case in prompt.cases:
            row = ScheduleRow(case=case, **about)
            yield row if answer is UNANSWERED else self._with_delays(row, read_delays(workflow, answer))

    def _with_delays(self, row: ScheduleRow, delays: Times | Invalid) -> ScheduleRow:
        row.delays = delays
        # On a small workflow most policies and agents give the same schedule.
        answer = row.case, delays if isinstance(delays, Invalid) else tuple(delays.items())
        if answer not in self._scores:
            score = score_scheduling(row.case, delays, self.optima.of(row.case.problem))
            self._scores[answer] = score, schedule_fault(row.case, delays, score)
        row.score, row.fault = self._scores[answer]
        return row

    def attribute(self, row: ScheduleRow, plan_row: PlanRow) -> None:
        """Links a schedule to the same agent's plan, and works out what its invented edges cost."""
        row.plan_row = plan_row
        if plan_row.faults is not None and not plan_row.faults.invalid:
            row.invented_cost_s = self._invented_cost(row.case, plan_row.faults.invented)

    def _invented_cost(self, case: Case, invented: tuple[tuple[str, str], ...]) -> float | None:
        if not invented:
            return 0.0
        if (case, invented) not in self._invented_costs:
            self._invented_costs[case, invented] = invented_cost_s(case.problem, invented, self.optima.of)
        return self._invented_costs[case, invented]
