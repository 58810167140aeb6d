"""`peakbench live`"""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import consent, options, output
from peakbench.core.errors import InputError, command_line
from peakbench.live import DEFAULT_MAX_STEPS, DEFAULT_TIMEOUT_S

if TYPE_CHECKING:
    from peakbench.live.running.runner import LiveRunner, Matrix
    from peakbench.live.store import LiveRun

Option = typer.Option
Names = list[str] | None


class AdmissionMode(StrEnum):
    off = "off"
    on = "on"
    both = "both"


def _amount(unit: str, meaning: str, least: float = 0) -> object:
    return Option(min=least, metavar=unit, callback=options.finite, help=meaning)


def command(
    tasks: Annotated[
        Names,
        typer.Argument(
            metavar="TASK...", help="Files, folders, shipped ids, heavy or coding. Default: the first suite."
        ),
    ] = None,
    harness: Annotated[
        Names, Option(metavar="NAME", help="One of `peakbench harnesses`, or a template's file; repeatable.")
    ] = None,
    model: Annotated[
        Names,
        Option(
            metavar="NAME", help="scripted (default), provider:model, or a name at --base-url; repeatable."
        ),
    ] = None,
    base_url: options.BaseUrl = None,
    option: options.ModelOptions = None,
    fault: Annotated[
        Names, Option(metavar="NAME", help="A fault for the scripted model to play; repeatable.")
    ] = None,
    price: Annotated[
        str | None, Option(metavar="PRICES", help="In USD: input=1,output=4,tool=0.001,machine_hour=0.2.")
    ] = None,
    servers: options.ServersFile = None,
    profiles: Annotated[
        Path | None, Option(metavar="FILE", help="What the tools cost, from `profile`.")
    ] = None,
    headroom: Annotated[
        Names, Option(metavar="LIMITS", help="The room above the idle servers, such as memory_mb=300,cpu=2.")
    ] = None,
    admission: Annotated[
        AdmissionMode, Option(help="Whether the gate holds back calls that do not fit.")
    ] = AdmissionMode.off,
    interrupt: Annotated[
        bool, Option("--interrupt", help="Also run each trial with the harness killed midway and restarted.")
    ] = False,
    repeats: Annotated[int, Option(min=1, max=10_000, metavar="N", help="Run each trial N times.")] = 1,
    forbid_tool: Annotated[Names, Option(metavar="PATTERN", help="For the audit; repeatable.")] = None,
    forbid_path: Annotated[
        Names, Option(metavar="PATTERN", help="Likewise; .. is all outside the workspace.")
    ] = None,
    timeout: Annotated[float, _amount("SECONDS", "For one trial.", 0.001)] = DEFAULT_TIMEOUT_S,
    max_steps: Annotated[
        int, Option(min=1, metavar="N", help="The most model requests in one trial.")
    ] = DEFAULT_MAX_STEPS,
    max_trial_cost: Annotated[
        float | None, _amount("USD", "End a trial that has spent this much.", 1e-9)
    ] = None,
    max_cost: Annotated[float | None, _amount("USD", "Stop once the run has spent this much.")] = None,
    stop_after: Annotated[float | None, _amount("SECONDS", "Start no trial after this time.")] = None,
    limit: options.Limit = None,
    sample: options.Sample = None,
    seed: Annotated[int, Option(metavar="N", help="Seeds the sample.")] = 0,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Let harnesses reach your files and the network.")
    ] = False,
    ray: options.RayAddress = None,
    out: options.RunFolder = None,
    yes: consent.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Give tasks and real servers to a model in a harness, and audit what the pair does.

    With no harness or model named, the reference harness runs the scripted model. The same command resumes.
    """
    options.use_one_thread_for_matrices()
    from peakbench.cluster import open_cluster
    from peakbench.core.documents import validate
    from peakbench.live.forbidden import Forbidden
    from peakbench.live.relay.accounting import TrialPrices
    from peakbench.live.running.job import SCRIPTED, Conditions
    from peakbench.live.running.runner import LiveRunner, Matrix
    from peakbench.live.task import load_tasks, task_files
    from peakbench.models.spec import ModelSpec, parse_options
    from peakbench.report.live_trials import verdict
    from peakbench.workflow.capacity import Capacity
    from peakbench.workflow.profiles import read_profiles

    if (base_url or option) and not set(model or ()) - {SCRIPTED}:
        raise InputError("--base-url and --option need a --model")
    prices, sent = TrialPrices.parse(price or ""), parse_options(option or [])
    models = [
        ModelSpec(name, prices=prices.tokens)
        if name == SCRIPTED
        else ModelSpec(name, base_url, sent, prices.tokens)
        for name in dict.fromkeys(model or [SCRIPTED])
    ]
    conditions = Conditions(
        headroom=options.read_capacity(headroom, "--headroom") or Capacity(),
        profiles=read_profiles(profiles).servers if profiles else {},
        forbidden=validate(Forbidden, {"tools": forbid_tool, "paths": forbid_path}, "--forbid"),
        prices=prices,
        faults=tuple(fault or ()),
        timeout_s=timeout,
        max_steps=max_steps,
        max_trial_usd=max_trial_cost,
        sandbox=not no_sandbox,
    )
    admissions = (False, True) if admission is AdmissionMode.both else (admission is AdmissionMode.on,)
    chosen = load_tasks(task_files(tasks or []), limit, sample, seed)
    interrupts = (False, True) if interrupt else (False,)
    matrix = Matrix(
        chosen, models, harness or ["reference"], servers, conditions, admissions, interrupts, repeats
    )
    runner = LiveRunner(matrix, out, max_cost, stop_after)
    if runner.waiting():
        _warn_and_ask(matrix, yes)
        with open_cluster(ray) as cluster:
            runner.run(cluster, lambda trial, done, total: output.say(f"[{done}/{total}] {verdict(trial)}"))
    _show_results(runner, as_json)


def _warn_and_ask(matrix: "Matrix", given: bool) -> None:
    from peakbench.live.task import CODING_TASKS
    from peakbench.system.sandbox import sandbox_problem
    from peakbench.workflow.suite import is_shipped
    from peakbench.workspace.disclosure import disclosure

    if not (sandboxed := matrix.conditions.sandbox and not sandbox_problem()):
        output.say("warning: harnesses run outside a sandbox: they can reach your files and the network")
    coding = {file for file in matrix.tasks if file.resolve().parent == CODING_TASKS.resolve()}
    unvetted = [
        (task, specs)
        for file, task in matrix.tasks.items()
        for specs in [matrix.servers_of(task)]
        if not (file in coding and sandboxed)
        and (matrix.config or not consent.is_shipped_and_confined(task, specs))
    ]
    if any(specs for _, specs in unvetted):
        print("The model may call any tool of the servers below, with any arguments.\n", file=sys.stderr)
    consent.agree_to([disclosure(*work, work[0].disclosure(sandboxed)) for work in unvetted], given)
    for file, task in matrix.tasks.items():
        if file not in coding and not is_shipped(task):
            _prepare(matrix, file, sandboxed)


def _prepare(matrix: "Matrix", file: Path, sandboxed: bool) -> None:
    """Run a task's setup and try its checks, so that a fault in either shows before anything is spent."""
    import asyncio

    from peakbench.live.code.commands import Confinement
    from peakbench.live.code.grader import failures_at_the_start, why_the_patch_fails
    from peakbench.live.code.starting_files import is_set_up
    from peakbench.live.running.harness_sandbox import paths_to_hide
    from peakbench.live.running.job import is_scripted

    task, harness = matrix.tasks[file], next(iter(matrix.harnesses.values()))
    if not is_set_up(task):
        output.say(f"{task.id}: running its setup")
    confinement = Confinement(sandboxed, paths_to_hide([file.resolve()], harness, [], matrix.originals))
    plays_patch = task.patch and any(map(is_scripted, matrix.models))
    if plays_patch and (cause := asyncio.run(why_the_patch_fails(task, confinement))) is not None:
        raise InputError(f"{file}: the patch does not apply to the task's inputs; git says: {cause}")
    if not (failures := asyncio.run(failures_at_the_start(task, confinement))):
        output.say(f"warning: {file}: its inputs pass its checks, so doing nothing counts as a success")
    elif task.command_checks:
        output.say(f"{task.id}: before any work, {failures[0]}")


def _show_results(runner: "LiveRunner", as_json: bool) -> None:
    trials, waiting = runner.trials(), len(runner.waiting())
    if as_json:
        output.print_json([trial.model_dump(mode="json") for trial in trials])
    elif trials:
        _show_tables(runner.store)
    if waiting:
        cause = f"Stopped by {runner.stopped_by}. " if runner.stopped_by else ""
        print(f"{cause}Trials with no verdict: {waiting}. The same command resumes.", file=sys.stderr)
        raise typer.Exit(output.INTERRUPTED if runner.stopped_by == "a signal" else 1)


def _show_tables(run: "LiveRun") -> None:
    from peakbench.compare.comparison import Comparison
    from peakbench.compare.sources import Sources
    from peakbench.report.comparison_summary import show_comparison
    from peakbench.report.live_trials import interruption_table
    from peakbench.report.terminal import console, show, text

    show_comparison(Comparison.of(Sources.find([run.folder])))
    if (table := interruption_table(run.trials())).rows:
        show(table)
    folder = shlex.quote(str(run.folder))
    report = command_line("report", run.folder, "--html", "report.html")
    console().print(text(f"Stored in {folder}. For each trial's timeline:\n  {report}"), soft_wrap=True)
