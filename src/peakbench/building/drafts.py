"""A draft with its servers, and the key under which its results are cached."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from peakbench.core.errors import PeakBenchError
from peakbench.core.secrets import variables_identity
from peakbench.core.storage import fingerprint
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.calls import check_calls
from peakbench.workflow.graph import Edge
from peakbench.workflow.model import Workflow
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
        """A digest of all that is executed. Rewording a task or a purpose does not change it."""
        return self._key(self.specs.values())

    @cached_property
    def former_key(self) -> str | None:
        """Its key in release 0.1.0, unless that overlooked one of its servers' settings."""
        specs = self.specs.values()
        if not all(spec.former_identity_is_complete for spec in specs):
            return None
        return self._key(replace(spec, identity=spec.former_identity or spec.identity) for spec in specs)

    def _key(self, specs: Iterable[ServerSpec]) -> str:
        files = {path: made.to_data() for path, made in self.workflow.inputs.items()}
        calls = [(name, step.server, step.tool, step.arguments) for name, step in self.workflow.steps.items()]
        return fingerprint([inputs.VERSION, files, calls, [server_key(spec) for spec in specs]])


def make_draft(workflow: Workflow, find_server: Callable[[str], ServerSpec], source: Path | str) -> Draft:
    """Raises InputError unless every step names a known server, and refers only to earlier steps."""
    return Draft(workflow, *check_calls(workflow, find_server, source, in_file_order=True))


def server_key(spec: ServerSpec) -> str:
    launch = spec.identity or [spec.command, spec.args, variables_identity(spec.env), spec.url]
    return fingerprint([spec.name, launch, spec.stateful])
