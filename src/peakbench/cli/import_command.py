"""`peakbench import`"""

from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import output
from peakbench.core.errors import command_line


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recognised by their content.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The suite to make or add to.")],
) -> None:
    """Make a suite from PSPLIB, WfFormat or NESTFUL files.

    What a source lacks stays absent, and no workflow already in DIR is replaced. Exits with 1 where
    some rows were refused; the others are written.
    """
    from peakbench.importers.files import add_to_suite, import_files

    imported = import_files(files)
    placed = add_to_suite(imported.workflows, out)
    for workflow, (final_id, _) in zip(imported.workflows, placed, strict=True):
        if final_id != workflow.id:
            imported.notes.append(f"another workflow has the id {workflow.id!r}, so this one is {final_id!r}")
    for kind, lines in (("note", imported.notes), ("refused", imported.refused)):
        for line in lines:
            output.say(f"{kind}: {line}")
    new = sum(is_new for _, is_new in placed)
    others = {"already there": len(placed) - new, "refused": len(imported.refused)}
    rest = "".join(f"; {number} {kind}" for kind, number in others.items() if number)
    print(f"Wrote {new} workflow{'s' * (new != 1)} to {out}{rest}.")
    print(f"Next: {command_line('run', out)}")
    if imported.refused:
        raise typer.Exit(1)
