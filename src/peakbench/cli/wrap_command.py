"""`peakbench wrap`. A well-formed command line is taken by `launch.py`, and never comes here."""

from typing import Annotated

import typer

from peakbench.cli.options import finite


def command(
    words: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="An MCP server on stdio.")],
    name: Annotated[
        str,
        typer.Option(
            "--name", metavar="NAME", help="Its name in `top` and in traces. Default: its program's."
        ),
    ] = "",
    lazy: Annotated[
        bool, typer.Option("--lazy", help="Answer lists from its last run, and start it on first use.")
    ] = False,
    stateless: Annotated[
        bool, typer.Option("--stateless", help="Let it be stopped when idle, and started again when needed.")
    ] = False,
    max_wait: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", callback=finite, help="The longest that a call may wait."),
    ] = 50,
) -> None:
    """Run an MCP server whose tool calls wait until they fit this machine's budget."""
    from peakbench.daemon.wrap import Wrapper

    Wrapper(words, name, lazy, stateless, max_wait).run()
