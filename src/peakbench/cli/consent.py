"""Showing what a workflow would run, and asking first."""

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.core.errors import InputError

if TYPE_CHECKING:
    from peakbench.system.server_spec import ServerSpec
    from peakbench.workflow.model import Workflow

Yes = Annotated[bool, typer.Option("--yes", help="Agree to start the servers and make the calls.")]


def is_shipped_and_confined(workflow: "Workflow", specs: Mapping[str, "ServerSpec"]) -> bool:
    from peakbench.workflow.suite import is_shipped

    return is_shipped(workflow) and all(spec.confined for spec in specs.values())


def at_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask_consent(work: Iterable[tuple["Workflow", Mapping[str, "ServerSpec"]]], given: bool) -> None:
    """Shows each workflow's servers, inputs and calls. Returns only if there are none, or the user agrees."""
    from peakbench.workspace.disclosure import disclosure

    agree_to([disclosure(workflow, specs) for workflow, specs in work], given)


def agree_to(shown: list[str], given: bool) -> None:
    """Shows the texts. Returns only if there are none, or the user agrees."""
    if not shown:
        return
    print(*shown, sep="\n\n", end="\n\n", file=sys.stderr, flush=True)
    if not (given or at_a_terminal()):
        raise InputError("nothing was run; if you agree to the above, add --yes")
    if not (given or typer.confirm("Run it?", err=True)):
        raise InputError("nothing was run")
