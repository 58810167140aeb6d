"""Agents that answer a question by a fixed rule."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median
from typing import TypeGuard

from peakbench.core.units import thousandths
from peakbench.evaluation.history import ToolHistory
from peakbench.evaluation.question import Question
from peakbench.evaluation.settings import Setting
from peakbench.scheduling.policies import POLICY_NAMES, is_policy, policy_named
from peakbench.scheduling.problem import Problem, in_thousandths

_COMMON_WORDS = frozenset(
    re.findall(r"\w+", "a an and as at by each for from in into is it its of on that the their then to with")
)


def independent(question: Question) -> dict[str, list[str]]:
    return {}


def chain(question: Question) -> dict[str, list[str]]:
    return {step: [before] for before, step in pairwise(question.workflow.steps)}


def word_overlap(question: Question) -> dict[str, list[str]]:
    """Joins each step to the one whose purpose is most alike, from the one that the task mentions first."""
    words = {name: set(_words(step.purpose)) for name, step in question.workflow.steps.items()}
    order = sorted(words, key=lambda name: _mention(question.workflow.task, words[name]))
    needs: dict[str, list[str]] = {}
    for name, own in words.items():
        shared = {other: len(own & words[other]) for other in words if other != name}
        if any(shared.values()):
            before, after = sorted([name, max(shared, key=shared.__getitem__)], key=order.index)
            needs.setdefault(after, []).append(before)
    return needs


def critical_path_median(question: Question) -> dict[str, float]:
    return _critical_path_on_history(question, "median", median)


def critical_path_greatest(question: Question) -> dict[str, float]:
    return _critical_path_on_history(question, "greatest", max)


Rule = Callable[[Question], Mapping[str, object]]
RULES: dict[str, tuple[str, Rule]] = {
    "independent": ("plan", independent),
    "chain": ("plan", chain),
    "word-overlap": ("plan", word_overlap),
    "critical-path-median": ("history", critical_path_median),
    "critical-path-greatest": ("history", critical_path_greatest),
}
"""Each rule, with the kind of setting that it answers."""
BASELINE_NAMES = (*RULES, *POLICY_NAMES)


def is_baseline(agent: object) -> TypeGuard[str]:
    return isinstance(agent, str) and (agent in RULES or is_policy(agent))


def baselines_for(settings: Sequence[Setting]) -> list[str]:
    kinds = {setting.kind for setting in settings}
    rules = [name for name, (kind, _) in RULES.items() if kind in kinds]
    return [*rules, *(POLICY_NAMES if kinds - {"plan"} else ())]


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _COMMON_WORDS]


def _mention(task: str, words: set[str]) -> tuple[int, float]:
    """Finds the clause of the task that has most of these words, and their mean place in it."""
    clauses = [_words(clause) for clause in re.split(r"[.,;:!?]\s|\n", task)]
    index = max(range(len(clauses)), key=lambda index: len(words.intersection(clauses[index])))
    return index, fmean([place for place, word in enumerate(clauses[index]) if word in words] or [0])


def _critical_path_on_history(
    question: Question, figure: str, typical: Callable[[list[float]], float]
) -> dict[str, float]:
    """Schedules on each tool's past costs. A tool with no history gets `typical` of the others' costs."""

    def figures(known: ToolHistory) -> dict[str, float]:
        spreads = {"duration_s": known.duration_s, **known.load}
        return {name: getattr(spread, figure) for name, spread in spreads.items()}

    estimates = {step: figures(known) for step, known in question.history.items() if known}
    names = ["duration_s", *question.capacity.limits] if estimates else []
    guess = {name: typical([own.get(name, 0) for own in estimates.values()]) for name in names}
    workflow = question.workflow
    instant = {name: step.model_copy(update={"duration_s": 0}) for name, step in workflow.steps.items()}
    problem = replace(
        Problem.of(workflow.model_copy(update={"steps": instant}), question.capacity),
        durations={step: thousandths(estimates.get(step, guess).get("duration_s", 0)) for step in instant},
        loads={step: in_thousandths(estimates.get(step, guess), question.capacity) for step in instant},
    )
    return problem.delays(policy_named("critical-path")(problem))
