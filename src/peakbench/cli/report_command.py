"""`peakbench report`"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError

if TYPE_CHECKING:
    from peakbench.compare.comparison import Comparison
    from peakbench.report.checks import CheckResult
    from peakbench.report.studies.study import Study
    from peakbench.report.summary import Summary
    from peakbench.report.trace_summary import TraceSummary

Option = typer.Option


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Folders that `run` or `live` made; traces, or folders of them."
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
        bool, Option("--rows", help="Print a JSON line for each agent, setting, workflow and machine.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show, export or check stored runs and traces, with no model call."""
    options.use_one_thread_for_matrices()
    options.collect_garbage_rarely()
    from peakbench.compare.comparison import Comparison
    from peakbench.compare.sources import Sources
    from peakbench.evaluation.results import Results
    from peakbench.live.store import LiveRun
    from peakbench.report.checks import Requirement, check_falls
    from peakbench.report.comparison_summary import show_comparison
    from peakbench.report.studies import all_studies
    from peakbench.report.summary import Summary
    from peakbench.report.trace_summary import TraceSummary, split_paths

    if rows and (as_json or studies):
        raise InputError(f"choose one of --rows and {'--json' if as_json else '--studies'}")
    live = [path for path in paths if LiveRun(path).started]
    folders, files = split_paths(path for path in paths if path not in live)
    if html and html.resolve() in map(Path.resolve, files):
        raise InputError(f"--html {html}: this would replace a trace; end the name in .html")
    output.check_targets(html, export, [*folders, *live, *([baseline] if baseline else [])])
    traces = list(map(TraceSummary.read, files))
    pairs = Comparison.of(Sources.find(live)) if live else None
    if not folders:
        if studies or export or require or baseline or rows:
            alone = "live runs" if live else "traces"
            raise InputError(f"{alone} alone take only --html and --json; the other options need a run")
        _report_measured(traces, pairs, html, as_json)
        raise typer.Exit(1 if pairs and pairs.unscored else 0)
    requirements = [Requirement.parse(rule) for rule in require or ()]
    results = Results.load(folders)
    checks = [check for requirement in requirements for check in requirement.check(results)]
    checks += check_falls(results, Results.load([baseline])) if baseline else []
    if html or export or not rows:
        summary = Summary(results)
        found = all_studies(summary) if html or export or studies or as_json else []
        _write(summary, found, traces, pairs, html, export)
        if as_json:
            _print_json(summary, found, checks, traces, pairs)
        elif not rows:
            brief = bool(html or export or checks) and not studies
            _print(summary, found if studies else [], traces, brief)
            if pairs:
                show_comparison(pairs, brief)
    for row in results.rows if rows else ():
        print(json.dumps(row.to_data()))
    written = [f"Wrote {path}" for path in (html, export) if path]
    _tell([*written, *(line for check in checks for line in check.lines())], aside=rows or as_json)
    if results.unscored or (pairs and pairs.unscored) or any(check.status == "failed" for check in checks):
        raise typer.Exit(1)


def _report_measured(
    traces: "Sequence[TraceSummary]", pairs: "Comparison | None", html: Path | None, as_json: bool
) -> None:
    from peakbench.report.comparison_summary import show_comparison
    from peakbench.report.trace_tables import show_traces

    if html:
        from peakbench.core.storage import write_atomically
        from peakbench.report.page import render

        write_atomically(html, render(None, [], traces, pairs))
    if as_json:
        output.print_json(_measured_data(traces, pairs))
    if pairs and not as_json:
        show_comparison(pairs, brief=bool(html))
    if traces and not as_json:
        show_traces(traces, brief=bool(html))
    _tell([f"Wrote {html}"] if html else [], aside=as_json)


def _measured_data(traces: "Sequence[TraceSummary]", pairs: "Comparison | None") -> dict[str, object]:
    return {"traces": [trace.to_data() for trace in traces], "pairs": pairs.to_data() if pairs else []}


def _write(
    summary: "Summary",
    studies: "Sequence[Study]",
    traces: "Sequence[TraceSummary]",
    pairs: "Comparison | None",
    html: Path | None,
    folder: Path | None,
) -> None:
    if html:
        from peakbench.core.storage import write_atomically
        from peakbench.report.page import render

        write_atomically(html, render(summary, studies, traces, pairs))
    if folder:
        from peakbench.report.export import export
        from peakbench.report.leaderboard import every_board
        from peakbench.report.overview import overview_charts

        tables = [*every_board(summary), *(table for study in studies for table in study.tables)]
        charts = [*overview_charts(summary), *(chart for study in studies for chart in study.charts)]
        export(folder, summary.results, tables, charts)


def _print_json(
    summary: "Summary",
    studies: "Sequence[Study]",
    checks: "Sequence[CheckResult]",
    traces: "Sequence[TraceSummary]",
    pairs: "Comparison | None",
) -> None:
    from peakbench.report.headline import answer

    more = {
        "answer": answer(summary),
        "studies": {study.name: study.to_data() for study in studies},
        "checks": [asdict(check) for check in checks],
    }
    output.print_json(summary.to_data() | more | _measured_data(traces, pairs))


def _print(
    summary: "Summary", studies: "Sequence[Study]", traces: "Sequence[TraceSummary]", brief: bool
) -> None:
    from peakbench.report.headline import answer
    from peakbench.report.leaderboard import leaderboards, overload_table, troubles, verdict_table
    from peakbench.report.terminal import console, say, show, show_study, text
    from peakbench.report.trace_tables import show_traces

    console().print(text("\n".join(answer(summary)) + "\n", "bold"), soft_wrap=True)
    for table in () if brief else [*leaderboards(summary), overload_table(summary), verdict_table(summary)]:
        if table.rows:
            show(table)
    for study in studies:
        show_study(study)
    for line in troubles(summary):
        say(line)
    if traces:
        show_traces(traces, brief)


def _tell(lines: Sequence[str], aside: bool) -> None:
    """Aside means on standard error, since standard output holds JSON."""
    from peakbench.report.terminal import text

    for line in lines:
        print(text(line).plain, file=sys.stderr if aside else sys.stdout)
