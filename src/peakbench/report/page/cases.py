"""The case browser's data. Whatever repeats is stored once, and referred to by its place in a list."""

import re
from collections.abc import Callable, Hashable
from typing import Any

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.report.explanation import VERDICTS, explain_invented_cost, explain_plan, explain_schedule
from peakbench.report.summary import Summary
from peakbench.scoring.replies import Invalid
from peakbench.workflow.graph import reduced_edges, topological_order
from peakbench.workflow.model import Workflow

_PROMPT_JOINTS = re.compile(r', (?=\{"|"(?:capacity|tools|steps|needs|share_of_capacity)": )')
"""A workflow's prompts share most of their text, in parts that begin at these places."""
_EXCHANGE = ("trial", "prompt", "reply", "hasReasoning")
FIELDS = {
    "plans": ("standing", "workflow", "outcome", "edgeF1", "missed", "invented", "sentences", *_EXCHANGE),
    "schedules": (
        *("standing", "case", "plan", "verdict", "outcome", "latency", "overload", "delays", "sentences"),
        *("inventedCost", *_EXCHANGE),
    ),
}


class _Pool:
    def __init__(self) -> None:
        self.items: list[Any] = []
        self.places: dict[Hashable, int] = {}

    def place(self, key: Hashable, make: Callable[[], object]) -> int:
        if key not in self.places:
            self.items.append(make())
            self.places[key] = len(self.items) - 1
        return self.places[key]


def case_data(summary: Summary) -> dict[str, object]:
    packer = _Packer(summary)
    standings = [*summary.planning, *summary.scheduling]
    for index, standing in enumerate(standings):
        for row in standing.rows:
            packer.add(index, row)
    return {
        "fields": FIELDS,
        "verdicts": VERDICTS,
        "standings": [
            {"agent": one.agent.name, "setting": one.setting, "reference": one.agent.reference}
            for one in standings
        ],
        "workflows": packer.workflows.items,
        "cases": packer.cases.items,
        "plans": packer.plans.items,
        "schedules": packer.schedules,
        "prompts": packer.prompts.items,
        "texts": list(packer.texts),
    }


class _Packer:
    def __init__(self, summary: Summary) -> None:
        self.results = summary.results
        self.workflows, self.cases, self.plans, self.prompts = _Pool(), _Pool(), _Pool(), _Pool()
        self.schedules: list[list[object]] = []
        self.texts: dict[str, int] = {}
        self._explained: dict[Hashable, list[int]] = {}

    def add(self, standing: int, row: AnyRow) -> None:
        if isinstance(row, PlanRow):
            self.plans.place(id(row), lambda: [standing, *self._plan(row), *self._exchange(row)])
        else:
            self.schedules.append([standing, *self._schedule(row), *self._exchange(row)])

    def _plan(self, row: PlanRow) -> list[object]:
        workflow = self._workflow(row.workflow)
        steps, faults = self.workflows.items[workflow]["steps"], row.faults
        missed, invented = (
            [[steps.index(before), steps.index(after)] for before, after in edges]
            for edges in ((faults.missed, faults.invented) if faults else ((), ()))
        )
        edge_f1 = row.score and round(row.score.edge_f1, 3)
        return [workflow, _plan_outcome(row), edge_f1, missed, invented, self._texts(explain_plan(row))]

    def _schedule(self, row: ScheduleRow) -> list[object]:
        case = self.cases.place(id(row.case), lambda: self._case(row))
        given = {} if row.delays is None or isinstance(row.delays, Invalid) else row.delays
        delays = [given.get(step, 0) for step in self.workflows.items[self._workflow(row.workflow)]["steps"]]
        while delays and not delays[-1]:
            delays.pop()
        answer = (case, *delays, row.score.reason if row.score else row.unscored_because, not row.score)
        if answer not in self._explained:
            self._explained[answer] = self._texts(explain_schedule(self.results, row))
        return [
            case,
            self.plans.places.get(id(row.plan_row)),
            row.verdict,
            "unscored" if row.score is None else row.fault.kind if row.fault else "solved",
            row.score and row.score.latency_s,
            row.score and round(row.score.avoidable_cva, 3),
            delays,
            self._explained[answer],
            self._texts(explain_invented_cost(row)),
        ]

    def _case(self, row: ScheduleRow) -> dict[str, object]:
        """Times are milliseconds and amounts thousandths, so that the page adds them exactly."""
        workflow, problem, optimum = self._workflow(row.workflow), row.case.problem, self.results.optimum(row)
        steps = self.workflows.items[workflow]["steps"]
        return {
            "workflow": workflow,
            "machine": row.case.machine,
            "contested": row.case.contested,
            "durations": [problem.durations[step] for step in steps],
            "resources": [
                {
                    "name": name,
                    "limit": limit,
                    "window": problem.windows.get(name),
                    "loads": [problem.loads[step].get(name, 0) for step in steps],
                }
                for name, limit in problem.limits.items()
            ],
            "optimum": [optimum.starts[step] for step in steps],
            "proven": optimum.proven,
        }

    def _workflow(self, workflow: Workflow) -> int:
        return self.workflows.place(id(workflow), lambda: _described(workflow))

    def _exchange(self, row: AnyRow) -> list[object]:
        reply = row.reply
        if reply is None:
            return [row.trial]
        prompt = self.prompts.place((id(row.workflow), reply.key), lambda: self._prompt(row))
        text = None if reply.text is None else self._texts([reply.text])[0]
        return [row.trial, prompt, text, int(bool(reply.reasoning))]

    def _prompt(self, row: AnyRow) -> list[tuple[str, list[int]]]:
        messages = self.results.prompt(row) or []
        return [(one["role"], self._texts(_PROMPT_JOINTS.split(one["content"]))) for one in messages]

    def _texts(self, texts: list[str]) -> list[int]:
        return [self.texts.setdefault(text, len(self.texts)) for text in texts]


def _described(workflow: Workflow) -> dict[str, object]:
    """Each step comes after all that it needs."""
    steps = topological_order(workflow.needs)
    place = {step: index for index, step in enumerate(steps)}
    needs: list[list[int]] = [[] for _ in steps]
    for before, after in sorted(reduced_edges(workflow.needs)):
        needs[place[after]].append(place[before])
    own = [workflow.steps[step] for step in steps]
    return {
        "id": workflow.id,
        "tier": workflow.tier,
        "task": workflow.task,
        "steps": steps,
        "needs": needs,
        "tools": [" / ".join(filter(None, [step.server, step.tool])) for step in own],
        "purposes": [step.purpose for step in own],
    }


def _plan_outcome(row: PlanRow) -> str:
    if row.faults is None:
        return "unscored"
    if row.faults.invalid:
        return "invalid"
    return "missed" if row.faults.missed else "invented" if row.faults.invented else "exact"
