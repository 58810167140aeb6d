"""`peakbench run`"""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import command_line

if TYPE_CHECKING:
    from peakbench.evaluation.runner import Runner

Option = typer.Option


def command(
    suite: options.SuitePath = None,
    agent: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A baseline, or your own module, file.py or module:name; repeatable."),
    ] = None,
    model: options.Models = None,
    base_url: options.BaseUrl = None,
    option: options.ModelOptions = None,
    price: options.Price = None,
    answers: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Lines of id and reply, made elsewhere from `prompts`; repeatable."),
    ] = None,
    setting: options.Settings = None,
    noise: options.Noise = None,
    studies: options.Studies = False,
    capacity: options.CapacityText = None,
    limit: options.Limit = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    trials: Annotated[int, Option(min=1, metavar="N", help="Ask each prompt N times.")] = 1,
    concurrency: options.Concurrency = 8,
    retries: options.Retries = 5,
    timeout: options.Timeout = 600,
    max_cost: options.MaxCost = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count the requests and estimate their cost.")] = False,
    time_limit: options.TimeLimit = None,
    out: options.RunFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Rank agents on planning and on scheduling.

    With no agent, model or answers named, it ranks the baselines. The same command resumes a run.
    """
    options.use_one_thread_for_matrices()
    options.collect_garbage_rarely()
    from peakbench.evaluation.runner import Runner

    runner = Runner(
        options.read_prompt_set(suite, setting, noise, studies, capacity, limit, sample, seed),
        agents=agent or (),
        models=options.read_models(model or [], base_url, option or [], price),
        answers=answers or (),
        trials=trials,
        time_limit_s=time_limit,
        out=out,
        concurrency=concurrency,
        retries=retries,
        timeout_s=timeout,
        max_cost_usd=max_cost,
    )
    if dry_run:
        _show_estimates(runner, as_json)
        return
    try:
        with output.progress_bar("Asking", bool(runner.models or runner.agents)) as progress:
            runner.run(progress)
    except KeyboardInterrupt:
        print("Interrupted. Every reply so far is stored; the same command resumes.", file=sys.stderr)
        raise
    _show_results(runner, suite, as_json)


def _show_estimates(runner: "Runner", as_json: bool) -> None:
    from peakbench.report.table import Cell, Figure, Table, number
    from peakbench.report.terminal import say, show

    estimates = runner.estimate_costs()
    if as_json:
        output.print_json([asdict(one) for one in estimates])
        return
    rows: list[list[Cell]] = [
        [
            one.model,
            *map(number, (one.requests, one.input_tokens, one.output_tokens)),
            Figure("unknown" if one.cost_usd is None else f"${one.cost_usd:,.2f}", one.cost_usd),
        ]
        for one in estimates
    ]
    notes = [
        "Estimated at 3 characters a token, and at max_tokens or else 1,000 tokens a reply. A reasoning "
        "model may use many times more: bound the run with --max-cost, and give a missing price with --price."
    ]
    columns = ["Model", "Requests", "Tokens in", "Tokens out", "Cost"]
    if rows:
        show(Table("forecast", "Dry run: nothing was sent", columns, rows, notes))
    else:
        say("Dry run: no model is named, so there are 0 requests and no cost.")


def _show_results(runner: "Runner", suite: Path | None, as_json: bool) -> None:
    from peakbench.evaluation.grading import GradedRun
    from peakbench.evaluation.results import Results
    from peakbench.report.headline import answer
    from peakbench.report.leaderboard import failure_reasons, leaderboards
    from peakbench.report.summary import Summary
    from peakbench.report.terminal import console, say, show, text

    results = Results([GradedRun(runner.store, runner.prompt_set)])
    summary = Summary(results)
    if as_json:
        output.print_json(summary.to_data())
    else:
        console().print(text("\n".join(answer(summary)) + "\n", "bold"), soft_wrap=True)
        machines = ", ".join(dict.fromkeys(row.case.machine for row in summary.cases))
        name, count = runner.prompt_set.suite.name, len(runner.prompt_set.workflows)
        say(f"Suite: {name}. Workflows: {count:,}. Machines: {machines or 'none'}.\n")
        for table in leaderboards(summary):
            show(table)
        for line in [*failure_reasons(summary), *_next_steps(runner, suite, bool(results.unscored))]:
            console().print(text(line), soft_wrap=True)
    if results.unscored:
        raise typer.Exit(1)


def _next_steps(runner: "Runner", suite: Path | None, unscored: bool) -> list[str]:
    folder = shlex.quote(str(runner.store.folder))
    lines = [
        f"Stored in {folder}." + (" The same command retries what is unscored." if unscored else ""),
        "Next:",
    ]
    if not (runner.models or runner.answers):
        again = command_line("run", suite) if suite else command_line("run")
        lines.append(f"  {again} --model openai:gpt-6.1-terra --sample 20 --dry-run")
    return [*lines, f"  {command_line('report', runner.store.folder)} --html report.html"]
