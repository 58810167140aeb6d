"""Both dimensions as Inspect AI tasks: `inspect eval peakbench/planning` and `peakbench/scheduling`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from statistics import fmean
from typing import Any, cast

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, mean, metric, scorer, stderr
from inspect_ai.solver import TaskState, generate

from peakbench.core.errors import InputError
from peakbench.evaluation.optima import Optima
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.settings import Setting
from peakbench.scoring.planning import read_plan, score_planning
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import read_delays, score_scheduling
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.suite import load_suite

_PLANNING = ("edge_f1", "exact", "ged", "concurrency_agreement", "valid")
_SCHEDULING = ("solved", "latency_s", "cva", "avoidable_cva", "strict_mru", "feasible", "valid", "contested")
# Inspect reads `-T capacity=cpu=2,memory_mb=4000` as a list of its two parts.
CapacityArgument = str | list[str] | dict[str, Any] | None


@task
def planning(suite: str | None = None, seed: int = 0) -> Task:
    """Tests whether the model knows what depends on what."""
    return _task(_prompt_set(suite, "plan", None, seed), plan_scorer(suite))


@task
def scheduling(
    suite: str | None = None, setting: str = "rasc", capacity: CapacityArgument = None, seed: int = 0
) -> Task:
    """Tests whether the model stays within the capacity, and still finishes early."""
    if Setting.parse(setting).kind == "plan":
        raise InputError("the setting plan belongs to the task peakbench/planning")
    return _task(_prompt_set(suite, setting, capacity, seed), schedule_scorer(suite, setting, capacity))


@scorer(metrics={"*": [mean(), stderr()]})
def plan_scorer(suite: str | None = None) -> Scorer:
    items = _items(_prompt_set(suite, "plan", None))

    async def score(state: TaskState, target: Target) -> Score:
        item = items[str(state.sample_id)]
        found = score_planning(item.workflow, read_plan(item.workflow, _answer(item, state)))
        return Score(
            value={name: float(getattr(found, name)) for name in _PLANNING}, explanation=found.reason
        )

    return score


@metric
def over_cases() -> Metric:
    """Averages over cases, as `peakbench report` does. One sample may be replayed on several."""

    def compute(scores: list[SampleScore]) -> Mapping[str, float]:
        values = [cast(Mapping[str, float], one.score.value) for one in scores]
        means = {
            name: fmean([value[name] for value in values], [value["cases"] for value in values])
            for name in (*_SCHEDULING, "solved_and_contested")
        }
        hard, contested = means.pop("solved_and_contested"), means["contested"]
        parts = ((hard, contested), (means["solved"] - hard, 1 - contested))
        return {"headline": fmean(solved / share for solved, share in parts if share > 1e-12), **means}

    return compute


@scorer(metrics=[over_cases()])
def schedule_scorer(
    suite: str | None = None, setting: str = "rasc", capacity: CapacityArgument = None
) -> Scorer:
    items, optima = _items(_prompt_set(suite, setting, capacity)), Optima()

    async def score(state: TaskState, target: Target) -> Score:
        item = items[str(state.sample_id)]
        delays = read_delays(item.workflow, _answer(item, state))
        found = {case.machine: score_scheduling(case, delays, optima.of(case.problem)) for case in item.cases}
        value = {name: fmean(getattr(one, name) or 0 for one in found.values()) for name in _SCHEDULING}
        value["solved_and_contested"] = fmean(bool(one.solved and one.contested) for one in found.values())
        return Score(
            value={**value, "cases": len(found)},
            explanation=delays.reason if isinstance(delays, Invalid) else None,
            metadata={machine: asdict(one) for machine, one in found.items()},
        )

    return score


def _prompt_set(suite: str | None, setting: str, capacity: CapacityArgument, seed: int = 0) -> PromptSet:
    limits = ",".join(capacity) if isinstance(capacity, list) else capacity
    given = Capacity.parse(limits) if limits else None
    return PromptSet.set_for(load_suite(suite), [Setting.parse(setting)], given, seed=seed)


def _items(prompt_set: PromptSet) -> dict[str, Prompt]:
    return {item.key: item for item in prompt_set.items}


def _task(prompt_set: PromptSet, grader: Scorer) -> Task:
    roles: dict[str, Callable[..., Any]] = {"system": ChatMessageSystem, "user": ChatMessageUser}
    samples = [
        Sample(
            id=item.key,
            input=[
                roles[message["role"]](content=message["content"]) for message in prompt_set.messages(item)
            ],
            metadata={"workflow": item.workflow.id, "tier": item.workflow.tier, "machine": item.machine},
        )
        for item in prompt_set.items
    ]
    return Task(dataset=samples, solver=generate(), scorer=grader)


def _answer(item: Prompt, state: TaskState) -> object:
    cut_off = bool(state.output.choices) and state.output.stop_reason in ("max_tokens", "model_length")
    return item.answer_in(state.output.completion, cut_off)
