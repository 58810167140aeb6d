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
from peakbench.scoring.machines import Case, given_case
from peakbench.scoring.planning import PlanScore, plan_in_reply, read_plan, score_planning
from peakbench.scoring.scheduling import ScheduleScore, delays_in_reply, read_delays, score_scheduling
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import Suite, load_suite

CapacityLike = Capacity | str | Mapping[str, float | str] | None


class Report:
    """The scores of one or more stored runs, as `peakbench report` gives them.

    Args:
        *folders: Folders that `run` made.

    Raises:
        InputError: A folder holds no run, or a damaged one.
    """

    def __init__(self, *folders: str | PathLike[str]) -> None:
        self.folders = tuple(map(Path, folders))
        self._results = Results.load(self.folders)

    def rows(self) -> list[dict[str, Any]]:
        """Returns a row for each agent, setting, workflow, machine and trial, ready for a data frame."""
        return self._results.row_data()

    def summary(self) -> dict[str, Any]:
        """Returns each agent's means and intervals, best first, under `planning` and `scheduling`."""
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
    """Runs or resumes the benchmark. With no agents or models, it ranks the baselines.

    It starts an event loop for models and async agents. Where one is running, call it from another thread.

    Args:
        suite: A suite, the path of a folder or one workflow, or `"heavy"`. By default, the first suite.
        agents: Names of baselines, import paths, or Python planners and schedulers.
        models: Models to ask, each a `ModelSpec` or a name such as `provider:model`.
        settings: What is asked. By default, `plan`, `blind` and `rasc`.
        capacity: One machine, such as `cpu=2,memory_mb=4000`, in place of the suite's three.
        limit: Use only this many workflows, from the first.
        trials: How often each prompt is asked.
        seed: Seeds the order of steps and the noise.
        time_limit_s: Bounds each search for an optimum; 0 means none. By default, a fixed amount of work.
        concurrency: The most requests to models at once.
        max_cost_usd: Stop before the run costs more. It needs each model's price.
        out: The run's folder. By default, one under `runs/` that is named after the inputs.

    Returns:
        The scores. Where a provider failed or an agent raised an exception, the row is unscored.

    Raises:
        InputError: An argument or file is wrong, or `out` holds a run with other inputs.
        PeakBenchError: A provider refused in a way that no retry can mend.
    """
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
    """Schedules a workflow by a policy.

    Args:
        workflow: A workflow with durations.
        policy: `asap`, `serial`, `cap-N`, `longest`, `critical-path`, `pressure` or `optimal`.
        capacity: The limits. By default, the workflow's own.
        time_limit_s: Bounds the search of `optimal`, as in `run`.

    Returns:
        For each step, the seconds that it waits after its last prerequisite has ended.

    Raises:
        InputError: The policy is unknown, the capacity is wrong, or the workflow has no durations.
    """
    problem = _case(workflow, capacity).problem
    return problem.delays(Optima(time_limit_s).starts(problem, policy))


def score_plan(workflow: Workflow, needs: Mapping[str, Sequence[str]] | str) -> PlanScore:
    """Scores a plan against the workflow's true graph.

    Args:
        workflow: The workflow that was planned.
        needs: Each step's prerequisites, or a model's raw reply.

    Returns:
        The score. An answer that cannot be read raises no error: its score is not `valid`.
    """
    plan = plan_in_reply(workflow, needs) if isinstance(needs, str) else read_plan(workflow, needs)
    return score_planning(workflow, plan)


def score_schedule(
    workflow: Workflow,
    delays: Mapping[str, float] | str,
    capacity: CapacityLike = None,
    *,
    time_limit_s: float | None = None,
) -> ScheduleScore:
    """Replays a schedule, and compares it with the optimum.

    Args:
        workflow: A workflow with durations.
        delays: The seconds that each step waits after its last prerequisite, or a model's raw reply.
        capacity: The limits. By default, the workflow's own.
        time_limit_s: Bounds the search for the optimum, as in `run`.

    Returns:
        The score. An answer that cannot be read is not `valid`, and is replayed with no delays.

    Raises:
        InputError: The capacity is wrong, or the workflow has no durations.
    """
    case = _case(workflow, capacity)
    times = delays_in_reply(workflow, delays) if isinstance(delays, str) else read_delays(workflow, delays)
    return score_scheduling(case, times, Optima(time_limit_s).of(case.problem))


def _case(workflow: Workflow, capacity: CapacityLike) -> Case:
    given = Capacity.parse(capacity) if capacity else None
    # A Capacity is taken as it is: a question's may name a resource whose loads its setting hides.
    if given and not isinstance(capacity, Capacity):
        given.check_resources(workflow.resources)
    return given_case(workflow, given)
