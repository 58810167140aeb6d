"""`peakbench admit`. A well-formed command line is taken by `launch.py`, and never comes here."""

from typing import Annotated

import typer


def command(
    words: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="Any command.")],
    demand: Annotated[
        str,
        typer.Option(
            metavar="AMOUNTS", help="What it takes, such as cpu=2,memory_mb=900. Default: learn it."
        ),
    ] = "",
) -> None:
    """Run a command when it fits this machine's budget."""
    from peakbench.daemon.admit import admit

    admit(words, demand)
