"""`peakbench score`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from peakbench.cli import options, output


def command(
    workflow: options.WorkflowPath,
    answer: Annotated[
        Path,
        typer.Argument(metavar="ANSWER", help="JSON or YAML with needs, delays or both; or a reply as text."),
    ],
    capacity: options.CapacityText = None,
    time_limit: options.TimeLimit = None,
    as_json: options.AsJson = False,
) -> None:
    """Score one answer on one workflow."""
    from peakbench.evaluation.answers import read_answer_file
    from peakbench.evaluation.optima import Optima
    from peakbench.report.terminal import show_metrics
    from peakbench.scoring.planning import read_plan, score_planning
    from peakbench.scoring.scheduling import read_delays, score_scheduling

    loaded = options.read_workflow(workflow)
    case = options.read_case(loaded, capacity)
    parts = read_answer_file(answer, loaded)
    scores: dict[str, dict[str, Any]] = {}
    if "needs" in parts:
        scores["planning"] = asdict(score_planning(loaded, read_plan(loaded, parts["needs"])))
    if "delays" in parts and (loaded.timed or not scores):
        optimum = Optima(time_limit).of(case.problem)
        scores["scheduling"] = asdict(score_scheduling(case, read_delays(loaded, parts["delays"]), optimum))
    if as_json:
        output.print_json(scores)
    else:
        for title, metrics in scores.items():
            show_metrics(title.capitalize(), metrics)
