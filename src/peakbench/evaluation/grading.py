"""Scoring one stored run."""

from collections.abc import Iterator
from functools import cached_property

from peakbench.evaluation.baselines import RULES
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.optima import Optima
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.prompts import Messages
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.evaluation.settings import POLICY
from peakbench.evaluation.store import Reply, RunStore
from peakbench.scheduling.policies import OPTIMAL, policy_named
from peakbench.scheduling.problem import Times
from peakbench.scoring.attribution import ScheduleFault, invented_cost_s, plan_faults, schedule_fault
from peakbench.scoring.machines import Case
from peakbench.scoring.planning import Plan, plan_in_reply, read_plan, score_planning
from peakbench.scoring.replies import CUT_OFF, Invalid
from peakbench.scoring.scheduling import ScheduleScore, delays_in_reply, read_delays, score_scheduling

AnyRow = PlanRow | ScheduleRow


class GradedRun:
    def __init__(self, store: RunStore, prompt_set: PromptSet | None = None) -> None:
        self.store = store
        self.manifest = store.manifest()
        self.prompt_set = prompt_set or store.prompt_set()
        self.exam = self.prompt_set
        self.optima = Optima(self.manifest.time_limit_s, store.journal("optima"))
        self.replies = store.replies()
        self._marks: dict[object, tuple[ScheduleScore, ScheduleFault | None]] = {}
        self._invented_costs: dict[object, float | None] = {}

    @cached_property
    def prompts(self) -> dict[str, Messages]:
        """As they were sent, by a reply's key."""
        return self.store.prompts()

    def rows(self, agent: AgentRecord) -> list[AnyRow]:
        """Any baseline can be marked on a run's cases, whether or not the run names it."""
        if agent.kind != "baseline":
            return list(self._replied_rows(agent))
        return list(self._rule_rows(agent.name) if agent.name in RULES else self._policy_rows(agent.name))

    def _policy_rows(self, name: str) -> Iterator[AnyRow]:
        policy = None if name == OPTIMAL else policy_named(name)
        for cases in self.prompt_set.cases.values():
            for case in cases:
                problem = case.problem
                starts = policy(problem) if policy else self.optima.of(problem).starts
                row = ScheduleRow(agent=name, setting=POLICY, workflow=case.workflow, case=case)
                yield self._with_delays(row, read_delays(case.workflow, problem.delays(starts)))

    def _rule_rows(self, name: str) -> Iterator[AnyRow]:
        kind, rule = RULES[name]
        for item in self.prompt_set.items:
            if item.setting.kind == kind:
                answer, workflow = rule(self.prompt_set.question(item)), item.workflow
                if kind == "plan":
                    yield _with_plan(
                        PlanRow(agent=name, setting=kind, workflow=workflow), read_plan(workflow, answer)
                    )
                for case in item.cases:
                    row = ScheduleRow(agent=name, setting=item.setting.name, workflow=workflow, case=case)
                    yield self._with_delays(row, read_delays(workflow, answer))

    def _replied_rows(self, agent: AgentRecord) -> Iterator[AnyRow]:
        for trial in range(1, self.manifest.trials + 1):
            for item in self.prompt_set.items:
                if agent.answers(item.setting):
                    reply = self.replies.get((agent.name, item.key, trial))
                    yield from self._item_rows(agent.name, item, trial, reply)

    def _item_rows(self, agent: str, item: Prompt, trial: int, reply: Reply | None) -> Iterator[AnyRow]:
        workflow, setting = item.workflow, item.setting.name
        text = reply.text if reply else None
        cut_off = CUT_OFF if reply and reply.cut_off else None
        if item.setting.kind == "plan":
            row = PlanRow(agent=agent, setting=setting, workflow=workflow, trial=trial, reply=reply)
            yield row if text is None else _with_plan(row, cut_off or plan_in_reply(workflow, text))
            return
        delays = None if text is None else cut_off or delays_in_reply(workflow, text)
        for case in item.cases:
            blank = ScheduleRow(
                agent=agent, setting=setting, workflow=workflow, trial=trial, reply=reply, case=case
            )
            yield blank if delays is None else self._with_delays(blank, delays)

    def _with_delays(self, row: ScheduleRow, delays: Times | Invalid) -> ScheduleRow:
        row.delays = delays
        # On a small workflow most policies and agents give the same schedule.
        answer = row.case, delays if isinstance(delays, Invalid) else tuple(delays.items())
        if answer not in self._marks:
            score = score_scheduling(row.case, delays, self.optima.of(row.case.problem))
            self._marks[answer] = score, schedule_fault(row.case, delays, score)
        row.score, row.fault = self._marks[answer]
        return row

    def attribute(self, row: ScheduleRow, plan_row: PlanRow) -> None:
        """Sets a schedule beside the same agent's plan."""
        row.plan_row = plan_row
        if plan_row.faults is not None and not plan_row.faults.invalid:
            row.invented_cost_s = self._invented_cost(row.case, plan_row.faults.invented)

    def _invented_cost(self, case: Case, invented: tuple[tuple[str, str], ...]) -> float | None:
        if not invented:
            return 0.0
        if (case, invented) not in self._invented_costs:
            self._invented_costs[case, invented] = invented_cost_s(case.problem, invented, self.optima.of)
        return self._invented_costs[case, invented]


def _with_plan(row: PlanRow, plan: Plan | Invalid) -> PlanRow:
    row.plan = plan
    row.score = score_planning(row.workflow, plan)
    row.faults = plan_faults(row.workflow.needs, plan)
    return row
