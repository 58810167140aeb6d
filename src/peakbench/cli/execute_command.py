"""`peakbench execute`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import consent, options, output
from peakbench.core.errors import InputError, command_line, suggestion

if TYPE_CHECKING:
    from peakbench.scheduling.problem import Times
    from peakbench.scoring.machines import Case
    from peakbench.workflow.model import Workflow

Option = typer.Option


def command(
    workflow: options.WorkflowPath,
    servers: options.ServersFile = None,
    policy: Annotated[
        str | None,
        Option(metavar="NAME", help="asap, serial, cap-N, longest, critical-path, pressure or optimal."),
    ] = None,
    delays: Annotated[
        Path | None, Option(metavar="ANSWER", help="An agent's delays, in any form that `score` reads.")
    ] = None,
    capacity: options.CapacityText = None,
    machine: Annotated[
        str | None,
        Option(
            metavar="NAME", help="small, medium or large, of the workflow's shipped suite; or heavy:small."
        ),
    ] = None,
    enforce: Annotated[
        bool, Option("--enforce", help="Hold the servers to the memory capacity, in a cgroup.")
    ] = False,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the trace.")] = Path("runs/traces"),
    workspace: Annotated[
        Path | None, Option(metavar="DIR", help="Work in this new folder, and keep it.")
    ] = None,
    yes: consent.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a workflow on its real servers, and trace the load."""
    from peakbench.catalogue.servers import ServerChoice
    from peakbench.execution.job import ExecutionJob

    if (policy is None) == (delays is None):
        raise InputError("give one of --policy and --delays, as in --policy critical-path")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {out}: this is a file; name the folder for the trace")
    case = _case(options.read_workflow(workflow), capacity, machine)
    job = ExecutionJob.of(case, ServerChoice(servers).spec, policy or "delays", _delays(case, policy, delays))
    if servers or not consent.is_shipped_and_confined(job.workflow, job.specs):
        consent.ask_consent([(job.workflow, job.specs)], yes)

    from peakbench.execution.executor import execute, trace_path
    from peakbench.report.trace_summary import TraceSummary
    from peakbench.report.trace_tables import show_trace

    path = trace_path(job, out)
    execute(job, path, enforce, workspace)
    summary = TraceSummary.read(path)
    if as_json:
        output.print_json(summary.to_data())
    else:
        show_trace(summary)
        print(f"To draw it: {command_line('report', path, '--html', 'trace.html')}")
    if not summary.passed:
        raise typer.Exit(output.INTERRUPTED if summary.outcomes["cancelled"] else 1)


def _case(workflow: "Workflow", capacity: list[str] | None, machine: str | None) -> "Case":
    from peakbench.scoring.machines import PERCENTILES, derive_machines, given_case
    from peakbench.workflow.suite import load_suite, suite_shipping

    if machine is None:
        return options.read_case(workflow, capacity)
    if capacity:
        raise InputError("give one of --capacity and --machine")
    suite, _, machine = machine.rpartition(":")
    if machine not in PERCENTILES:
        raise InputError(f"unknown machine {machine!r}{suggestion(machine, PERCENTILES)}")
    workflows = load_suite(suite or suite_shipping(workflow.id)).workflows
    return given_case(workflow, derive_machines(workflows)[machine])


def _delays(case: "Case", policy: str | None, answer: Path | None) -> "Times | None":
    from peakbench.evaluation.answers import read_answer_file
    from peakbench.evaluation.optima import Optima
    from peakbench.scheduling.policies import OPTIMAL
    from peakbench.scoring.replies import Invalid
    from peakbench.scoring.scheduling import read_delays

    if policy == OPTIMAL:
        return case.problem.waits(Optima().starts(case.problem, policy))
    if answer is None:
        return None
    parts = read_answer_file(answer, case.workflow)
    delays = read_delays(case.workflow, parts.get("delays", Invalid("it has no delays")))
    if isinstance(delays, Invalid):
        raise InputError(f"{answer}: {delays.reason}")
    return delays
