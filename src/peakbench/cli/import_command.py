"""`peakbench import`"""

from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError, command_line


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Recognised by their content. Records may be given as folders."
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The suite, or folder of traces, to make or add to.")
    ],
    content: Annotated[
        bool, typer.Option("--content", help="Keep records' prompts, replies, arguments and results too.")
    ] = False,
) -> None:
    """Make traces from Claude Code's transcripts or OTLP JSON, or a suite from PSPLIB, WfFormat or NESTFUL.

    What a source lacks stays absent, and no workflow already in DIR is replaced. Exits with 1 where
    some rows or files were refused; the others are written.
    """
    options.collect_garbage_rarely()
    from peakbench.importers.records import RecordFiles, import_records
    from peakbench.workflow.wording import counted

    if not (found := RecordFiles.find(files)):
        _import_workflows(files, out, content)
        return
    done = import_records(found, out, content)
    _say_remarks(done.notes, done.refused)
    held = f"{counted(done.requests, 'request')} and {counted(done.calls, 'tool call')}"
    print(f"Wrote {counted(done.traces, 'trace')} to {out}, with {held}.")
    if done.traces:
        print(f"Next: {command_line('report', out)}")
    if done.refused:
        raise typer.Exit(1)


def _say_remarks(notes: list[str], refused: list[str]) -> None:
    for kind, lines in (("note", notes), ("refused", refused)):
        for line in lines:
            output.say(f"{kind}: {line}")


def _import_workflows(files: list[Path], out: Path, content: bool) -> None:
    from peakbench.importers.files import add_to_suite, import_files

    imported = import_files(files)
    if content:
        raise InputError("--content is for transcripts and OTLP JSON, and these files are workflows")
    placed = add_to_suite(imported.workflows, out)
    for workflow, (final_id, _) in zip(imported.workflows, placed, strict=True):
        if final_id != workflow.id:
            imported.notes.append(f"another workflow has the id {workflow.id!r}, so this one is {final_id!r}")
    _say_remarks(imported.notes, imported.refused)
    new = sum(is_new for _, is_new in placed)
    others = {"already there": len(placed) - new, "refused": len(imported.refused)}
    rest = "".join(f"; {number} {kind}" for kind, number in others.items() if number)
    print(f"Wrote {new} workflow{'s' * (new != 1)} to {out}{rest}.")
    print(f"Next: {command_line('run', out)}")
    if imported.refused:
        raise typer.Exit(1)
