"""Checks that a workflow's steps are calls that can be made, before any server is started."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.workflow.graph import Edge, Precedence
from peakbench.workflow.model import Workflow
from peakbench.workflow.references import BadReference, referenced_steps

Spec = TypeVar("Spec")


def check_calls(
    workflow: Workflow, find_server: Callable[[str], Spec], source: Path | str, *, in_file_order: bool
) -> tuple[dict[str, Spec], dict[Edge, str]]:
    """Returns the servers that the steps use, by name, and each reference from one step to another.

    A step may refer only to a step that has finished. In a draft, which runs `in_file_order`, that is any
    step above it. Otherwise it is a step that it needs, directly or not.
    """
    servers: dict[str, Spec] = {}
    references: dict[Edge, str] = {}
    precedence, above = Precedence(workflow.needs), set[str]()
    for name, step in workflow.steps.items():
        place = f"{source}: steps.{name}"
        if step.server is None or step.tool is None:
            raise InputError(f"{place}: a step that is executed needs a server and a tool")
        try:
            for other, reference in referenced_steps(step.arguments).items():
                if other not in workflow.steps:
                    raise BadReference(f"unknown step {other!r}{suggestion(other, workflow.steps)}")
                if in_file_order and other not in above:
                    raise BadReference(f"{reference} refers to a step that has not yet run")
                if not in_file_order and not precedence.implies((other, name)):
                    raise BadReference(f"{reference} refers to a step that it does not need")
                references[other, name] = reference
            servers[step.server] = find_server(step.server)
        except PeakBenchError as error:
            field = "arguments" if isinstance(error, BadReference) else "server"
            raise InputError(f"{place}.{field}: {error}") from None
        above.add(name)
    return servers, references
