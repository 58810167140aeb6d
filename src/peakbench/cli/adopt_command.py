"""`peakbench adopt`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import output
from peakbench.core.errors import InputError, command_line


def command(
    client_file: Annotated[
        Path,
        typer.Argument(
            metavar="CLIENT_FILE", help="Your MCP client's file. Only --in-place and --undo change it."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The gate's file. Default: peakbench-gate.json, beside the client's."
        ),
    ] = None,
    in_place: Annotated[
        bool,
        typer.Option(
            "--in-place", help="Instead, put `wrap` before each local server's command in this file."
        ),
    ] = False,
    lazy: Annotated[
        bool, typer.Option("--lazy", help="With --in-place: start each server on first use.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take `wrap` out again, and keep your later edits.")
    ] = False,
) -> None:
    """Copy your servers to the gate's own file, and print the one entry that replaces them."""
    if out and (in_place or undo):
        raise InputError("--out names the gate's file, which --in-place and --undo do not write")
    if lazy and (undo or not in_place):
        raise InputError("--lazy needs --in-place, and cannot go with --undo")
    if in_place or undo:
        _rewrite(client_file, undo, lazy)
        return
    from peakbench.adoption.adopt import adopt

    done = adopt(client_file, out)
    notes = [f"Copied {', '.join(done.copied)} to {done.path}."]
    notes += [f"Keep {name} in your client: {reason}." for name, reason in done.left.items()]
    notes.append('Give "peakbench": {"stateful": false} to each server there that is safe to restart.')
    output.say("\n".join([*notes, f"In {client_file}, replace the copied servers with:\n"]))
    print(done.entry)


def _rewrite(path: Path, undo: bool, lazy: bool) -> None:
    from peakbench.adoption.in_place import is_tracked, rewrite

    done = rewrite(path, undo, lazy)
    for before, after in done.changes:
        output.say(f"{before.title}\n- {before.shown()}\n+ {after.shown()}", sys.stdout)
    for title, reason in () if undo else done.left.items():
        output.say(f"Left {title} alone: {reason}.")
    output.say(f"Changed {path}. Restart your client." if done.changes else f"Nothing to change in {path}.")
    if done.changes and not undo:
        output.say(f"The backup, {done.backup}, holds the same keys: do not commit it.")
        output.say(f"To go back, run: {command_line('adopt', path, '--undo')}")
        if is_tracked(path):
            output.say(
                f"Warning: git tracks {path}. Do not commit this change: teammates may lack PeakBench."
            )
