"""`peakbench compare`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError, printable


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE_OR_DIR...", help="Live runs, Harbor job folders and CSV files."),
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write one offline page, with each trial's timeline.")
    ] = None,
    export: options.ExportFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare a model across harnesses, and a harness across models: passes, cost, time and overload.

    A CSV file has the columns harness, model, task, passed, cost_usd, duration_s and steps.
    """
    options.use_one_thread_for_matrices()
    from peakbench.compare.comparison import Comparison
    from peakbench.compare.sources import Sources
    from peakbench.report.comparison_summary import caveats, show_comparison
    from peakbench.report.comparison_tables import comparison_charts, comparison_tables

    sources = Sources.find(paths)
    output.check_targets(html, export, paths)
    comparison = Comparison.of(sources)
    if html:
        from peakbench.report.full_report import FullReport

        FullReport(comparison=comparison).write_page(html)
    if export:
        from peakbench.report.export import export_figures

        tables = comparison_tables(comparison)
        inputs = {sheet.resolve() for sheet in sources.sheets}
        if clash := inputs & {(export / f"{table.name}.csv").resolve() for table in tables}:
            raise InputError(f"--export {export} would replace {clash.pop().name}; choose another folder")
        export_figures(export, tables, comparison_charts(comparison))
    if as_json:
        output.print_json(comparison.to_data())
    else:
        show_comparison(comparison)
    for line in [*(caveats(comparison) if as_json else ()), *(f"Wrote {to}" for to in (html, export) if to)]:
        print(printable(line), file=sys.stderr if as_json else sys.stdout)
    if comparison.unscored:
        raise typer.Exit(1)
