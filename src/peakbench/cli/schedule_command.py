"""`peakbench schedule`"""

from dataclasses import asdict
from typing import Annotated

import typer

from peakbench.cli import options, output


def command(
    workflow: options.WorkflowPath,
    policy: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="asap, serial, cap-N, longest, critical-path, pressure or optimal."
        ),
    ] = "optimal",
    capacity: options.CapacityText = None,
    time_limit: options.TimeLimit = None,
    as_json: options.AsJson = False,
) -> None:
    """Schedule one workflow by a policy, and draw its timeline."""
    from peakbench.evaluation.optima import Optima
    from peakbench.scheduling.policies import OPTIMAL
    from peakbench.scoring.scheduling import replay_answer, score_scheduling

    options.collect_garbage_rarely()
    case = options.read_case(options.read_workflow(workflow), capacity)
    problem, optima = case.problem, Optima(time_limit)
    starts = optima.starts(problem, policy)
    waits = problem.waits(starts)
    metrics = asdict(score_scheduling(case, waits, optima.of(problem) if policy == OPTIMAL else None))
    if as_json:
        named = {"workflow": case.workflow.id, "policy": policy, "capacity": dict(case.capacity.limits)}
        output.print_json({**named, "delays": problem.delays(starts), **metrics})
        return
    from peakbench.report.terminal import say, show_metrics
    from peakbench.report.timeline import show_timeline

    machine = f"at {case.capacity}" if case.capacity else "with no limits (--capacity sets some)"
    say(f"{case.workflow.id} under {policy}, {machine}\n", "bold")
    show_timeline(replay_answer(case, waits))
    show_metrics("\nSimulated", metrics)
