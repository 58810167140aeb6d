"""The functions behind `peakbench.__all__`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from peakbench.evaluation.optima import Optima
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.results import Results
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import choose_settings
from peakbench.models.spec import ModelSpec
from peakbench.report.summary import Summary
from peakbench.scheduling.policies import OPTIMAL, policy_named
from peakbench.scoring.machines import Case, given_case
from peakbench.scoring.planning import PlanScore, plan_in_reply, read_plan, score_planning
from peakbench.scoring.scheduling import ScheduleScore, delays_in_reply, read_delays, score_scheduling
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import Suite, load_suite

CapacityLike = Capacity | str | Mapping[str, float | str] | None


class Report:
    """The scores of one or more stored runs, as `peakbench report` gives them."""

    def __init__(self, *folders: str | PathLike[str]) -> None:
        self.folders = tuple(map(Path, folders))
        self._results = Results.load(self.folders)

    def rows(self) -> list[dict[str, Any]]:
        """One for each agent, setting, workflow, machine and trial; ready for a data frame."""
        return self._results.row_data()

    def summary(self) -> dict[str, Any]:
        """Each agent's means and intervals, best first, under `planning` and `scheduling`."""
        return Summary(self._results).to_data()


def run(
    suite: Suite | str | PathLike[str] | None = None,
    *,
    agents: Sequence[object] = (),
    models: Sequence[ModelSpec | str] = (),
    settings: Sequence[str] = (),
    capacity: CapacityLike = None,
    limit: int | None = None,
    trials: int = 1,
    seed: int = 0,
    time_limit_s: float | None = None,
    concurrency: int = 8,
    max_cost_usd: float | None = None,
    out: str | PathLike[str] | None = None,
) -> Report:
    """Runs or resumes the benchmark. An agent is a baseline's name, an import path or a Python object."""
    loaded = suite if isinstance(suite, Suite) else load_suite(suite)
    given = Capacity.parse(capacity) if capacity else None
    runner = Runner(
        PromptSet.set_for(loaded, choose_settings(settings), given, limit, seed=seed),
        agents=agents,
        models=[ModelSpec(model) if isinstance(model, str) else model for model in models],
        trials=trials,
        time_limit_s=time_limit_s,
        out=None if out is None else Path(out),
        concurrency=concurrency,
        max_cost_usd=max_cost_usd,
    )
    return Report(runner.run().folder)


def schedule(
    workflow: Workflow, policy: str, capacity: CapacityLike = None, *, time_limit_s: float | None = None
) -> dict[str, float]:
    """A policy's delays: for each step, the seconds to wait after its last prerequisite."""
    problem = _case(workflow, capacity).problem
    starts = Optima(time_limit_s).of(problem).starts if policy == OPTIMAL else policy_named(policy)(problem)
    return problem.delays(starts)


def score_plan(workflow: Workflow, needs: Mapping[str, Sequence[str]] | str) -> PlanScore:
    """Scores each step's prerequisites, or a model's raw reply."""
    plan = plan_in_reply(workflow, needs) if isinstance(needs, str) else read_plan(workflow, needs)
    return score_planning(workflow, plan)


def score_schedule(
    workflow: Workflow,
    delays: Mapping[str, float] | str,
    capacity: CapacityLike = None,
    *,
    time_limit_s: float | None = None,
) -> ScheduleScore:
    """Replays each step's delay in seconds, or a model's raw reply, and sets it beside the optimum."""
    case = _case(workflow, capacity)
    times = delays_in_reply(workflow, delays) if isinstance(delays, str) else read_delays(workflow, delays)
    return score_scheduling(case, times, Optima(time_limit_s).of(case.problem))


def _case(workflow: Workflow, capacity: CapacityLike) -> Case:
    given = Capacity.parse(capacity) if capacity else None
    # A Capacity is taken as it is: a question's may name a resource whose loads its setting hides.
    if given and not isinstance(capacity, Capacity):
        given.check_resources(workflow.resources)
    return given_case(workflow, given)
