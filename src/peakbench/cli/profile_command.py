"""`peakbench profile`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError, PeakBenchError


def command(
    config: Annotated[
        Path | None,
        typer.Argument(help="Your MCP client's file: Claude, Cursor, VS Code or Codex. Else the catalogue."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The profiles. The same command resumes them.")
    ] = None,
    calls: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A list of server, tool and arguments, or a folder of such lists."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model that writes inputs for read-only tools.")
    ] = None,
    base_url: options.BaseUrl = None,
    option: options.ModelOptions = None,
    tool: Annotated[
        list[str] | None,
        typer.Option(metavar="SERVER/TOOL", help="Let the model write inputs for this tool too; repeatable."),
    ] = None,
    server: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Profile only this server; repeatable.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.001, metavar="SECONDS", callback=options.finite, help="For one call.")
    ] = 300,
    fresh: Annotated[bool, typer.Option("--fresh", help="Measure these servers anew.")] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw cost against size in this SVG file.")
    ] = None,
    only_try: Annotated[
        bool, typer.Option("--try", help="Make each call once, at its smallest size, and store nothing.")
    ] = False,
    ray: options.RayAddress = None,
) -> None:
    """Measure what your MCP servers' tools cost.

    Each call is really made, six to nine times. Unless it has inputs, its workspace is the current folder.
    """
    if calls is None and model is None:
        raise InputError("give the calls to measure with --calls FILE, or let --model NAME write them")
    if model is None and (base_url or tool or option):
        raise InputError("--base-url, --option and --tool need --model")
    if only_try and (model or ray or chart):
        raise InputError("--try only makes the calls of --calls here; leave out --model, --ray and --chart")
    if out is None and not only_try:
        raise InputError("give --out FILE for the profiles, or only see whether the calls work with --try")
    if config is None and model and not server:
        raise InputError("give your client's file, or name servers of the catalogue with --server")
    allowed = [options.read_tool(text) for text in tool or []]

    import asyncio

    from peakbench.catalogue.servers import catalogue_specs
    from peakbench.cluster import open_cluster
    from peakbench.core.storage import sole_writer, write_atomically
    from peakbench.mcp.config import read_config
    from peakbench.models.spec import ModelSpec, parse_options
    from peakbench.profiling.calls import read_calls
    from peakbench.profiling.profiler import ProfilePlan, profile, profile_on, try_calls
    from peakbench.profiling.summary import summary
    from peakbench.report.cost_curves import curves_svg
    from peakbench.system.sandbox import sandbox_problem

    listed = [call for call in (read_calls(calls) if calls else []) if not server or call.server in server]
    named = [call.server for call in listed] + [name for name, _ in allowed]
    if config is None:
        specs = catalogue_specs(dict.fromkeys([*(server or ()), *named]))
    else:
        specs = read_config(config, server or named) if server or not model else read_config(config)
        read_config(config, named)  # Refuses a misspelt server.
    if any(spec.sandbox for spec in specs.values()) and (problem := sandbox_problem()):
        output.say(f"note: {problem}")
    if only_try or out is None:
        failures = asyncio.run(try_calls(specs, listed, timeout, lambda line: output.say(line, sys.stdout)))
        raise typer.Exit(1 if failures else 0)
    writer = None if model is None else ModelSpec(model, base_url, parse_options(option or []))
    plan = ProfilePlan(specs, listed, Path.cwd(), out, writer, allowed, fresh, timeout)
    with sole_writer(out.parent, out.name), open_cluster(ray) as cluster:
        work = profile(plan, output.say) if ray is None else profile_on(cluster, plan, output.say)
        profiles = asyncio.run(work)
    output.say("\n".join([*summary(profiles, specs), f"Profiles are in {out}"]), sys.stdout)
    if chart:
        write_atomically(chart, curves_svg(profiles))
    if profiles.failures:
        failed = dict.fromkeys("/".join(filter(None, [each.server, each.tool])) for each in profiles.failures)
        raise PeakBenchError(f"could not measure {', '.join(failed)}; the same command tries again")
