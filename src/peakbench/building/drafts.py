"""Reading drafts, and naming what they execute."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.storage import fingerprint
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.graph import Edge
from peakbench.workflow.model import Workflow
from peakbench.workflow.references import BadReference, referenced_steps
from peakbench.workspace import inputs


class DraftFailed(PeakBenchError):
    """A draft did not work when it was run."""


@dataclass(frozen=True)
class Draft:
    """A workflow whose steps are in an order that works, with the servers that it uses."""

    workflow: Workflow
    specs: Mapping[str, ServerSpec]
    references: Mapping[Edge, str]

    @cached_property
    def order(self) -> tuple[str, ...]:
        return tuple(self.workflow.steps)

    def spec_of(self, step_id: str) -> ServerSpec:
        return self.specs[self.workflow.steps[step_id].server or ""]

    @cached_property
    def key(self) -> str:
        """Stands for all that is executed, and for no wording."""
        files = {path: made.to_data() for path, made in self.workflow.inputs.items()}
        calls = [(name, step.server, step.tool, step.arguments) for name, step in self.workflow.steps.items()]
        return fingerprint([inputs.VERSION, files, calls, [server_key(spec) for spec in self.specs.values()]])


def make_draft(workflow: Workflow, find_server: Callable[[str], ServerSpec], source: Path | str) -> Draft:
    specs: dict[str, ServerSpec] = {}
    references: dict[Edge, str] = {}
    order = list(workflow.steps)
    for name, step in workflow.steps.items():
        place = f"{source}: steps.{name}"
        if step.server is None or step.tool is None:
            raise InputError(f"{place}: a draft's step needs a server and a tool")
        try:
            specs[step.server] = find_server(step.server)
        except PeakBenchError as error:
            raise InputError(f"{place}.server: {error}") from None
        try:
            referred = referenced_steps(step.arguments)
        except BadReference as error:
            raise InputError(f"{place}.arguments: {error}") from None
        for other, reference in referred.items():
            if other not in order:
                raise InputError(f"{place}.arguments: unknown step {other!r}{suggestion(other, order)}")
            if order.index(other) >= order.index(name):
                raise InputError(f"{place}.arguments: {reference} refers to a step that has not yet run")
            references[other, name] = reference
    return Draft(workflow, specs, references)


def server_key(spec: ServerSpec) -> str:
    launch = spec.identity or [spec.command, spec.args, dict(spec.env), spec.url]
    return fingerprint([spec.name, launch, spec.stateful])
