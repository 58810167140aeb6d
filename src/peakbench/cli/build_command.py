"""`peakbench build`."""

import math
import sys
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import consent, options, output
from peakbench.core.errors import InputError, command_line

if TYPE_CHECKING:
    from peakbench.building.batch import DraftProgress
    from peakbench.building.drafts import BuildCache, Draft


class Stage(StrEnum):
    TRY = "try"
    RECOVER = "recover"
    MEASURE = "measure"


def command(
    drafts: Annotated[list[Path], typer.Argument(metavar="DRAFT...", help="Drafts, or folders of them.")],
    servers: options.ServersFile = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The suite's folder.")] = None,
    until: Annotated[
        Stage, typer.Option(help="try: run once and show the results. recover: also find the graph.")
    ] = Stage.MEASURE,
    jobs: Annotated[
        int, typer.Option(min=1, metavar="N", help="Drafts to recover at once. Timing runs alone.")
    ] = 1,
    stop_after: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="SECONDS", callback=options.finite, help="Start no draft after this time."
        ),
    ] = None,
    series: Annotated[
        str, typer.Option(metavar="NAME", help="Measure anew under this name, keeping earlier timings.")
    ] = "",
    fresh: Annotated[bool, typer.Option("--fresh", help="Run everything anew, replacing the cache.")] = False,
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose",
            callback=output.show_log,
            help="Log each step; with try, also show more of each result.",
        ),
    ] = False,
    ray: options.RayAddress = None,
    yes: consent.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Turn drafts into a suite: run them, recover their graphs and measure their steps.

    The steps really run, many times. The same command resumes, and rewording a draft runs nothing.
    """
    import asyncio

    from peakbench.building.batch import Batch, ClusterBatch
    from peakbench.building.builder import Builder
    from peakbench.building.summary import as_data, describe, summary
    from peakbench.cluster import open_cluster
    from peakbench.core.storage import sole_writer
    from peakbench.system.process_tree import MEMORY_METHOD

    if until is not Stage.MEASURE:
        out = None
    elif out is None:
        raise InputError("give --out DIR for the suite, or stop earlier with --until try or --until recover")
    builder = Builder(fresh, series)
    work, unreadable = _read_drafts(drafts, servers, out, builder.cache)
    _ask_consent([progress.draft for progress in work], yes)
    screen = sys.stderr if as_json else sys.stdout

    def report(progress: "DraftProgress") -> None:
        output.say(describe(progress, verbose), screen)

    with open_cluster(ray) as cluster, sole_writer(out) if out else nullcontext():
        kind = Batch if ray is None else partial(ClusterBatch, cluster=cluster, from_catalogue=not servers)
        batch = kind(builder, report, jobs, math.inf if stop_after is None else monotonic() + stop_after, out)
        asyncio.run(batch.run(until.value, work))
    if batch.memory_method != MEMORY_METHOD:
        output.say("note: this build began with resident sizes, and keeps to them; --fresh measures all anew")
    verb = {Stage.TRY: "worked", Stage.RECOVER: "recovered", Stage.MEASURE: "built"}[until]
    output.say(summary(work, verb, unreadable), screen)
    if as_json:
        output.print_json([as_data(progress) for progress in work])
    if unreadable or any(progress.error or progress.left for progress in work):
        raise typer.Exit(2 if unreadable else 1)
    if out:
        print(f"Next: {command_line('run', out)}", file=screen)


def _ask_consent(drafts: list["Draft"], yes: bool) -> None:
    """Asks before running. In a script only a built workflow, which may be a stranger's, needs --yes."""

    shown = [one for one in drafts if one.is_built or not all(spec.confined for spec in one.specs.values())]
    given = yes or not (consent.at_a_terminal() or any(draft.is_built for draft in shown))
    consent.ask_consent(((draft.workflow, draft.specs) for draft in shown), given)


def _read_drafts(
    paths: list[Path], config: Path | None, out: Path | None, cache: "BuildCache"
) -> tuple[list["DraftProgress"], int]:
    """Returns the drafts that can be run, and the number of the others, whose faults it prints."""
    from peakbench.building.batch import DraftProgress
    from peakbench.building.drafts import make_draft
    from peakbench.catalogue.servers import ServerChoice
    from peakbench.workflow.suite import claim_id, files_in, suite_named

    files = files_in(map(suite_named, paths), "draft")
    if out and any(file.resolve().parent == out.resolve() for file in files):
        raise InputError(f"{out}: it holds the drafts, which a build would replace; choose another folder")
    choice, work, faults = ServerChoice(config), [], []
    origins: dict[str, Path] = {}
    for file in files:
        try:
            workflow = cache.load_draft(file)
            claim_id(origins, workflow.id, file)
            work.append(DraftProgress(make_draft(workflow, choice.spec, file)))
        except InputError as error:
            faults.append(str(error))
    if not work:
        raise InputError("\nerror: ".join(faults))
    for line in [*(f"error: {fault}" for fault in faults), *choice.warnings()]:
        output.say(line)
    return work, len(faults)
