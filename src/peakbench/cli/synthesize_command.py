"""`peakbench synthesize`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from peakbench.cli import options, output
from peakbench.core.errors import InputError, PeakBenchError, command_line


class TierName(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


def command(
    model: Annotated[str, Option(metavar="NAME", help="provider:model, or a model's name at --base-url.")],
    out: Annotated[Path, Option(metavar="DIR", help="The drafts' folder. The same command resumes.")],
    servers: options.ServersFile = None,
    server: Annotated[
        list[str] | None, Option(metavar="NAME", help="Draw only on this server; repeatable.")
    ] = None,
    tool: Annotated[
        list[str] | None,
        Option(metavar="SERVER/TOOL", help="Allow this tool although it is not read-only; repeatable."),
    ] = None,
    tier: Annotated[TierName, Option(help="easy: 2-4 steps; medium: 5-8; hard: 10-15.")] = TierName.EASY,
    count: Annotated[int, Option(min=1, metavar="N", help="The drafts to keep.")] = 10,
    repairs: Annotated[int, Option(min=0, metavar="N", help="Times that a draft may be corrected.")] = 3,
    examples: Annotated[
        Path | None, Option(metavar="PATH", help="Drafts that show the style. Default: the shipped suite.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="Seeds the choice of servers and tools.")] = 0,
    base_url: options.BaseUrl = None,
    option: options.ModelOptions = None,
) -> None:
    """Have a model write drafts, and keep those that work.

    Its calls really run: in a sandbox, or else only on tools that are read-only or that you name.
    """
    import asyncio

    from peakbench.catalogue.servers import ServerChoice
    from peakbench.core.storage import sole_writer
    from peakbench.models.spec import ModelSpec, parse_options
    from peakbench.synthesis.synthesizer import SynthesisPlan, synthesize
    from peakbench.workflow.suite import load_suite

    spec = ModelSpec(model, base_url, parse_options(option or []))
    choice = ServerChoice(servers)
    specs = {name: choice.spec(name) for name in server} if server else choice.every_spec()
    allowed = [options.read_tool(text) for text in tool or []]
    for text, (name, _) in zip(tool or [], allowed, strict=True):
        if name not in specs:
            raise InputError(f"--tool {text}: write SERVER/TOOL, where SERVER is one of {', '.join(specs)}")
    plan = SynthesisPlan(specs, allowed, load_suite(examples).workflows, tier, count, repairs, seed, out)
    for warning in choice.warnings():
        output.say(warning)
    with sole_writer(out):
        kept = asyncio.run(synthesize(plan, spec, output.say))
    if kept < count:
        raise PeakBenchError(f"only {kept} of {count} drafts worked; try more --repairs, or another --seed")
    config = ["--servers", servers] if servers else []
    print(f"{kept} drafts are in {out}. Next: {command_line('build', out, *config, '--out', 'suite')}")
