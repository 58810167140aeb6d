"""The data from which scripts/8-cases.js lists and shows cases.

To keep the page small, an answer is a list of the values in `FIELDS`, and whatever repeats is stored once
and referred to by its position.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from peakbench.evaluation.grading import AnyRow
from peakbench.evaluation.prompt_set import Prompt
from peakbench.evaluation.rows import PlanRow, ScheduleRow
from peakbench.evaluation.settings import POLICY, Setting
from peakbench.report.explanation import VERDICTS, explain_invented_cost, explain_plan, explain_schedule
from peakbench.report.page.timelines import resource_heading
from peakbench.report.summary import Summary
from peakbench.scoring.replies import Invalid
from peakbench.workflow.graph import reduced_edges, topological_order
from peakbench.workflow.model import Workflow

_PROMPT_JOINTS = re.compile(r', (?=\{"|"(?:capacity|tools|steps|needs|share_of_capacity)": )')
"""A workflow's prompts share most of their text, in parts that begin at these places."""
_SENTENCE_JOINTS = re.compile(r", (?=by up to |against |with an |with no |\w+ was over |so the run )")
"""Likewise, explanations share the clauses that begin at these places."""
_EXCHANGE = ("trial", "prompt", "reply", "hasReasoning")
FIELDS = {
    "plans": ("standing", "workflow", "outcome", "missed", "invented", "sentences", "needs", *_EXCHANGE),
    "schedules": ("standing", "replay", "plan", "verdict", "inventedCost", *_EXCHANGE),
    "replays": ("case", "outcome", "latency", "overload", "delays", "sentences"),
}


class _Pool:
    """A list that holds one item for each key."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.positions: dict[Hashable, int] = {}

    def add(self, key: Hashable, make: Callable[[], object]) -> int:
        """Return the position of the key's item, which is made only if the key is new."""
        if key not in self.positions:
            self.items.append(make())
            self.positions[key] = len(self.items) - 1
        return self.positions[key]


def case_data(summary: Summary) -> dict[str, object]:
    packer = _Packer(summary)
    for index, standing in enumerate([*summary.planning, *summary.scheduling]):
        agent = standing.agent
        about = {"agent": agent.name, "kind": agent.record.kind, "reference": agent.reference}
        packer.pools["standings"].items.append(about | {"setting": standing.setting})
        for row in standing.rows:
            packer.add_row(index, row)
    lists = {name: pool.items for name, pool in packer.pools.items()}
    return {"fields": FIELDS, "verdicts": VERDICTS, "texts": list(packer.texts), **lists}


class _Packer:
    def __init__(self, summary: Summary) -> None:
        self.results = summary.results
        self.pools = {name: _Pool() for name in (*FIELDS, "standings", "workflows", "cases", "prompts")}
        self.texts: dict[str, int] = {}

    def add_row(self, standing: int, row: AnyRow) -> None:
        if isinstance(row, PlanRow):
            self.pools["plans"].add(id(row), lambda: [standing, *self._plan(row), *self._exchange(row)])
        else:
            self.pools["schedules"].items.append([standing, *self._schedule(row), *self._exchange(row)])

    def _plan(self, row: PlanRow) -> list[object]:
        workflow, steps = self._workflow(row.workflow)
        missed, invented = (
            [[steps.index(before), steps.index(after)] for before, after in edges]
            for edges in ((row.faults.missed, row.faults.invented) if row.faults else ((), ()))
        )
        needs = None  # A rule has no reply in which its plan could be read.
        if row.reply is None and isinstance(row.plan, dict):
            needs = [[steps.index(before) for before in row.plan.get(step, ())] for step in steps]
        return [workflow, _plan_outcome(row), missed, invented, self._sentences(explain_plan(row)), needs]

    def _schedule(self, row: ScheduleRow) -> list[object]:
        given = {} if row.delays is None or isinstance(row.delays, Invalid) else row.delays
        delays = [given.get(step, 0) for step in self._workflow(row.workflow)[1]]
        while delays and not delays[-1]:
            delays.pop()
        answer = (
            id(row.case),
            *delays,
            row.score.reason if row.score else row.unscored_because,
            not row.score,
        )
        return [
            self.pools["replays"].add(answer, lambda: self._replay(row, delays)),
            self.pools["plans"].positions.get(id(row.plan_row)),
            row.verdict and self._texts([row.verdict])[0],
            self._sentences(explain_invented_cost(row)),
        ]

    def _replay(self, row: ScheduleRow, delays: list[int]) -> list[object]:
        return [
            self.pools["cases"].add(id(row.case), lambda: self._case(row)),
            "unscored" if row.score is None else row.fault.kind if row.fault else "solved",
            row.score and row.score.latency_s,
            row.score and round(row.score.avoidable_cva, 3),
            delays,
            self._sentences(explain_schedule(self.results, row)),
        ]

    def _case(self, row: ScheduleRow) -> dict[str, object]:
        """Describe a case, in milliseconds and thousandths so that the page adds them exactly."""
        workflow, steps = self._workflow(row.workflow)
        problem, optimum = row.case.problem, self.results.optimum(row)
        return {
            "workflow": workflow,
            "machine": row.case.machine,
            "contested": row.case.contested,
            "durations": [problem.durations[step] for step in steps],
            "resources": [
                {"name": resource_heading(name, row.case.capacity.windows_s.get(name))}
                | {"limit": limit, "window": problem.windows.get(name), "loads": loads}
                for name, limit in problem.limits.items()
                if any(loads := [problem.loads[step].get(name, 0) for step in steps])
            ],
            "optimum": [optimum.starts[step] for step in steps],
            "proven": optimum.proven,
        }

    def _workflow(self, workflow: Workflow) -> tuple[int, list[str]]:
        """Return the workflow's position, and its steps in the order that all lists here use."""
        position = self.pools["workflows"].add(id(workflow), lambda: _described(workflow))
        return position, self.pools["workflows"].items[position]["steps"]

    def _exchange(self, row: AnyRow) -> list[object]:
        if row.setting == POLICY:
            return [row.trial]
        cases = [row.case] if isinstance(row, ScheduleRow) else []
        prompt = Prompt(row.workflow, Setting.parse(row.setting), cases)
        asked = self.pools["prompts"].add((id(row.workflow), prompt.key), lambda: self._messages(row, prompt))
        if row.reply is None or row.reply.text is None:
            return [row.trial, asked]
        return [row.trial, asked, *self._texts([row.reply.text]), *([1] if row.reply.reasoning else [])]

    def _messages(self, row: AnyRow, prompt: Prompt) -> list[tuple[str, list[int]]]:
        """The prompt as it was sent. Where only code was asked, none was stored, and it is worded here."""
        run = self.results.run_of(row)
        messages = run.prompts.get(prompt.key) or run.prompt_set.messages(prompt)
        return [(one["role"], self._texts(_PROMPT_JOINTS.split(one["content"]))) for one in messages]

    def _sentences(self, sentences: Iterable[str]) -> list[list[int]]:
        return [self._texts(_SENTENCE_JOINTS.split(sentence)) for sentence in sentences]

    def _texts(self, texts: Iterable[str]) -> list[int]:
        return [self.texts.setdefault(text, len(self.texts)) for text in texts]


def _described(workflow: Workflow) -> dict[str, object]:
    """Describe a workflow, with each step after all that it needs."""
    steps = topological_order(workflow.needs)
    position = {step: index for index, step in enumerate(steps)}
    needs: list[list[int]] = [[] for _ in steps]
    for before, after in sorted(reduced_edges(workflow.needs)):
        needs[position[after]].append(position[before])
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
