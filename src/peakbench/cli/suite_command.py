"""`peakbench suite`"""

from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output


def command(
    suite: options.SuitePath = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write its workflows to this folder, as JSON.")
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of a workflow file, for editors.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check a suite, and show what it holds."""
    from peakbench.report.suite_summary import describe_suite, machine_table, suite_lines
    from peakbench.report.terminal import say, show
    from peakbench.workflow.suite import export_suite, load_suite, workflow_schema

    if schema:
        output.print_json(workflow_schema())
        return
    loaded = load_suite(suite)
    if export:
        export_suite(loaded, export)
    about = describe_suite(loaded)
    if as_json:
        output.print_json(about)
        return
    say("\n".join(suite_lines(about)) + "\n")
    if about["cases"]:
        show(machine_table(about))
    if export:
        say(f"Exported to {export}.")
