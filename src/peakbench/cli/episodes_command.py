"""`peakbench episodes`"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import consent, options, output
from peakbench.core.errors import InputError, command_line

if TYPE_CHECKING:
    from peakbench.episodes.episode import Episode
    from peakbench.episodes.results import EpisodeResults
    from peakbench.episodes.runner import EpisodeRunner
    from peakbench.system.server_spec import ServerSpec

Option = typer.Option


def command(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="SOURCE",
            help="An episode or a folder of them; or a suite, or profiles by size, to draw from. "
            "Default: the shipped episodes.",
        ),
    ] = None,
    agent: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="asap, serial, cap-N, gate, informed, or your own file.py; repeatable."),
    ] = None,
    model: options.Models = None,
    base_url: options.BaseUrl = None,
    option: options.ModelOptions = None,
    price: options.Price = None,
    player: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Someone who takes their turns with `peakbench play`; repeatable."),
    ] = None,
    count: Annotated[int | None, Option(min=1, metavar="N", help="Draw or sample N episodes.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Seeds the draw or the sample.")] = 0,
    failure_cost: Annotated[
        float | None,
        Option(
            min=0, max=1e9, metavar="SECONDS", callback=options.finite, help="Replaces each episode's own."
        ),
    ] = None,
    charge_thinking: Annotated[
        bool, Option("--charge-thinking", help="The episode goes on while a model thinks.")
    ] = False,
    real: Annotated[bool, Option("--real", help="Play on real servers, under a real memory limit.")] = False,
    servers: options.ServersFile = None,
    yes: consent.Yes = False,
    concurrency: options.Concurrency = 8,
    retries: options.Retries = 5,
    timeout: options.Timeout = 600,
    max_cost: options.MaxCost = None,
    export: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write the episodes as files. With no agent named, stop there."),
    ] = None,
    out: options.RunFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Rank schedulers that decide as things happen, with the costs hidden.

    With no agent, model or player named, it ranks the built-in policies. The same command resumes a run.
    """
    options.use_one_thread_for_matrices()
    options.collect_garbage_rarely()
    from peakbench.episodes.results import EpisodeResults
    from peakbench.episodes.runner import EpisodeRunner
    from peakbench.episodes.sources import export_episodes, find_episodes
    from peakbench.models.spec import ModelLimits
    from peakbench.workflow.wording import counted

    if (real and player) or (servers and not real) or (charge_thinking and (real or not model)):
        raise InputError(
            "--servers needs --real; --player and --charge-thinking, which needs a --model, cannot have it"
        )
    if real and sys.platform != "linux":
        raise InputError("--real needs Linux, for its memory limit")
    episodes = find_episodes(source, count, seed, min(len(os.sched_getaffinity(0)), 8) if real else None)
    if failure_cost is not None:
        episodes = [episode.model_copy(update={"failure_cost_s": failure_cost}) for episode in episodes]
    if export:
        export_episodes(episodes, export)
        origin = "" if source or real else " They are shipped ones. To draw new ones, name a suite."
        output.say(f"Wrote {counted(len(episodes), 'episode')} to {export}.{origin}")
        if not (agent or model or player or out):
            return
    runner = EpisodeRunner(
        str(source or "the shipped episodes"),
        episodes,
        agents=agent or (),
        models=options.read_models(model or [], base_url, option or [], price),
        players=player or (),
        specs=_real_servers(episodes, source, servers, yes) if real else None,
        charge_thinking=charge_thinking,
        limits=ModelLimits(concurrency, retries, timeout, max_cost),
        out=out,
    )
    try:
        with output.progress_bar("Playing") as progress:
            plays = runner.run(progress)
    except KeyboardInterrupt:
        print(
            "Interrupted. Every play and reply so far is stored; the same command resumes.", file=sys.stderr
        )
        raise
    results = EpisodeResults()
    results.add(runner.store, episodes, plays)
    _show_results(runner, results, as_json)


def _real_servers(
    episodes: "list[Episode]", source: Path | None, config: Path | None, yes: bool
) -> "dict[str, ServerSpec]":
    """Finds the servers, and asks for consent unless all comes from a shipped suite and is sandboxed."""
    from peakbench.catalogue.servers import ServerChoice, catalogue_specs
    from peakbench.episodes.real import check_can_run
    from peakbench.system.machine import describe_machine
    from peakbench.workflow.calls import check_calls
    from peakbench.workflow.profiles import shipped_curves
    from peakbench.workflow.suite import SHIPPED_SUITES, suite_named

    for episode in episodes:
        check_can_run(episode)
    if not config:  # One message then names all that is to be installed.
        catalogue_specs(
            sorted({call.cost.server or "" for one in episodes for call in one.calls.values()} - {""})
        )
    choice, work = ServerChoice(config), []
    for episode in episodes:
        for name, arrival in episode.named_arrivals.items():
            workflow = arrival.workflow.model_copy(update={"id": f"{episode.id}/{name}"})
            work.append((workflow, check_calls(workflow, choice.spec, workflow.id, in_file_order=False)[0]))
    specs = {name: spec for _, used in work for name, spec in used.items()}
    is_shipped = source is None or suite_named(source) in SHIPPED_SUITES.values()
    if config or not (is_shipped and all(spec.confined for spec in specs.values())):
        consent.ask_consent(work, yes)
    is_heavy = source is None or suite_named(source) == SHIPPED_SUITES["heavy"]
    if is_heavy and (machine := shipped_curves().machine) != describe_machine():
        output.say(
            f"note: the figures of heavy were measured on {machine}. If this machine is slower, real scores "
            "will be too low. To avoid that, draw from profiles that were measured here."
        )
    return specs


def _show_results(runner: "EpisodeRunner", results: "EpisodeResults", as_json: bool) -> None:
    from peakbench.report.episodes.summary import EpisodeSummary
    from peakbench.report.episodes.tables import show_episodes
    from peakbench.report.terminal import say_lines

    summary, folder = EpisodeSummary(results), runner.store.folder
    failed = [row for row in results.unscored if row.agent not in runner.players]
    if as_json:
        output.print_json(summary.to_data())
    else:
        show_episodes(summary, whole=False)
        steps = [command_line("play", folder)] if runner.players else []
        steps += [command_line("report", folder), command_line("explain", folder)]
        retry = " The same command retries what is unscored." if failed else ""
        say_lines([f"Stored in {folder}.{retry}", "Next:", *(f"  {step}" for step in steps)])
    if failed:
        raise typer.Exit(1)
