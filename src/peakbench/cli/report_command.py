"""`peakbench report`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError

Option = typer.Option


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Folders that `run`, `episodes` or `live` made; traces, or folders of them.",
        ),
    ],
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the report as one offline page.")] = None,
    studies: Annotated[bool, Option("--studies", help="Print the studies too.")] = False,
    export: options.ExportFolder = None,
    require: Annotated[
        list[str] | None,
        Option(
            metavar="RULE", help="Exit 1 unless it holds, as in 'headline>=0.8 setting=rasc'; repeatable."
        ),
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="DIR", help="Exit 1 on a significant fall from this earlier run.")
    ] = None,
    rows: Annotated[
        bool, Option("--rows", help="Print a JSON line for each agent and case, or episode.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show, export or check stored runs and traces, with no model call."""
    options.use_one_thread_for_matrices()
    options.collect_garbage_rarely()
    from peakbench.compare.comparison import Comparison
    from peakbench.compare.sources import Sources
    from peakbench.episodes.results import EpisodeResults
    from peakbench.episodes.store import EpisodeRun
    from peakbench.evaluation.results import Results
    from peakbench.live.store import LiveRun
    from peakbench.report.checks import Requirement, check_falls
    from peakbench.report.episodes.summary import EpisodeSummary
    from peakbench.report.full_report import FullReport
    from peakbench.report.summary import Summary
    from peakbench.report.trace_summary import TraceSummary, split_paths

    if rows and (as_json or studies):
        raise InputError(f"choose one of --rows and {'--json' if as_json else '--studies'}")
    live = [path for path in paths if LiveRun(path).started]
    played = [path for path in paths if EpisodeRun(path).started]
    folders, files = split_paths(path for path in paths if path not in (*live, *played))
    output.check_targets(html, export, [*folders, *played, *live, *files, *filter(None, [baseline])])
    if not (folders or played) and (studies or export or require or baseline or rows):
        alone = "live runs" if live else "traces"
        raise InputError(f"{alone} alone take only --html and --json; the other options need a run")
    if played and (folders or studies):
        raise InputError("episodes have no --studies, and are reported apart from the folders of `run`")
    requirements = list(map(Requirement.parse, require or ()))
    traces = list(map(TraceSummary.read, files))
    pairs = Comparison.of(Sources.find(live)) if live else None
    results = EpisodeResults.load(played) if played else Results.load(folders)
    checks = [check for requirement in requirements for check in requirement.check(results)]
    checks += check_falls(results, type(results).load([baseline])) if baseline else []
    is_ranked = html or export or not rows
    report = FullReport(
        Summary(results) if isinstance(results, Results) and folders and is_ranked else None,
        pairs,
        traces,
        EpisodeSummary(results) if isinstance(results, EpisodeResults) and is_ranked else None,
    )
    if html:
        report.write_page(html)
    if export:
        report.export(export)
    if as_json:
        output.print_json(report.to_data(checks))
    elif rows:
        sys.stdout.writelines(json.dumps(row.to_data()) + "\n" for row in results.rows)
    else:
        report.show(brief=bool(html or export or checks) and not studies, studies=studies)
    written = [f"Wrote {path}" for path in (html, export) if path]
    for line in [*written, *(line for check in checks for line in check.lines())]:
        output.say(line, sys.stderr if rows or as_json else sys.stdout)
    if results.unscored or (pairs and pairs.unscored) or any(check.status == "failed" for check in checks):
        raise typer.Exit(1)
