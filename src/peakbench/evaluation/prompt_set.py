"""Which questions a run asks: the chosen workflows, on their machines, in the chosen settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint
from peakbench.evaluation.history import SuiteHistory
from peakbench.evaluation.prompts import Messages, messages_for
from peakbench.evaluation.question import Question, planning_question, scheduling_question
from peakbench.evaluation.settings import Setting
from peakbench.scoring.machines import GIVEN, Case, cases_of, derive_machines
from peakbench.scoring.replies import CUT_OFF, DELAYS_KEYS, NEEDS_KEYS, find_answer
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import Suite, choose


@dataclass(frozen=True, eq=False)
class Prompt:
    """One prompt, with the cases on which its answer is replayed."""

    workflow: Workflow
    setting: Setting
    cases: Sequence[Case]

    @property
    def machine(self) -> str | None:
        return None if self.setting.asked_once else self.cases[0].machine

    @cached_property
    def key(self) -> str:
        return "/".join(filter(None, [self.workflow.id, self.setting.name, self.machine]))

    def answer_in(self, reply: str, cut_off: bool) -> object:
        """Finds the needs or delays that this prompt asks for in a reply. Returns Invalid if it has none."""
        keys = NEEDS_KEYS if self.setting.kind == "plan" else DELAYS_KEYS
        return CUT_OFF if cut_off else find_answer(reply, keys, self.workflow.steps)


@dataclass(frozen=True)
class PromptSet:
    """Every prompt of a run."""

    suite: Suite
    workflows: Sequence[Workflow]
    machines: Mapping[str, Capacity]
    settings: Sequence[Setting]
    seed: int = 0
    _worded: dict[str, Messages] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def set_for(
        cls,
        suite: Suite,
        settings: Sequence[Setting],
        capacity: Capacity | None = None,
        limit: int | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> "PromptSet":
        """Chooses the workflows. The machines come from the whole suite, so a part is scored as it is."""
        workflows = suite.workflows
        if capacity:
            capacity.check_resources({resource for workflow in workflows for resource in workflow.resources})
        machines = {GIVEN: capacity} if capacity else derive_machines(workflows)
        prompt_set = cls(suite, choose(workflows, limit, sample, seed), machines, settings, seed)
        if not prompt_set.items:
            raise InputError(f"{suite.name}: no workflow has durations, so only --setting plan can be asked")
        return prompt_set

    @cached_property
    def cases(self) -> dict[str, list[Case]]:
        return {workflow.id: cases_of(workflow, self.machines) for workflow in self.workflows}

    @cached_property
    def items(self) -> list[Prompt]:
        return [item for workflow in self.workflows for item in self.items_of(workflow, self.settings)]

    def items_of(self, workflow: Workflow, settings: Sequence[Setting]) -> list[Prompt]:
        cases = self.cases[workflow.id]
        items = []
        for setting in settings:
            if setting.kind == "plan":
                items.append(Prompt(workflow, setting, ()))
            elif setting.asked_once and cases:
                items.append(Prompt(workflow, setting, cases))
            else:
                items += [Prompt(workflow, setting, (case,)) for case in cases]
        return items

    def question(self, item: Prompt) -> Question:
        if item.setting.kind == "plan":
            return planning_question(item.workflow, self.seed)
        capacity = item.cases[0].capacity
        return scheduling_question(item.workflow, item.setting, capacity, self._history, self.seed)

    def messages(self, item: Prompt) -> Messages:
        """Words a prompt. The result is kept, since a run fingerprints, stores and sends it."""
        if item.key not in self._worded:
            self._worded[item.key] = messages_for(self.question(item))
        return self._worded[item.key]

    def prompt(self, item: Prompt) -> dict[str, Any]:
        """Makes a prompt's stored line. Its id ends in a digest, which exposes an answer to another one."""
        messages = self.messages(item)
        return {
            "format": 1,
            "id": f"{item.key}@{fingerprint(messages)[:6]}",
            "workflow": item.workflow.id,
            "setting": item.setting.name,
            "machine": item.machine,
            "messages": messages,
        }

    @cached_property
    def _history(self) -> SuiteHistory:
        return SuiteHistory(self.suite.workflows)
