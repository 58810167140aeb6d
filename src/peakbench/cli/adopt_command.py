"""`peakbench adopt`."""

from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import output


def command(
    client_file: Annotated[
        Path, typer.Argument(metavar="CLIENT_FILE", help="Your MCP client's file. It is not changed.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The gate's file. Default: peakbench-gate.json, beside the client's."
        ),
    ] = None,
) -> None:
    """Copy your servers to the gate's own file, and print the one entry that replaces them."""
    from peakbench.adoption.adopt import adopt

    done = adopt(client_file, out)
    notes = [f"Copied {', '.join(done.copied)} to {done.path}."]
    notes += [f"Keep {name} in your client: {reason}." for name, reason in done.left.items()]
    notes.append('Give "peakbench": {"stateful": false} to each server there that is safe to restart.')
    output.say("\n".join([*notes, f"In {client_file}, replace the copied servers with:\n"]))
    print(done.entry)
