"""A draft with its servers, and the key under which its results are cached."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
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

    @property
    def is_built(self) -> bool:
        """Whether it has edges or figures already, and so may come from someone else's suite."""
        return bool(self.workflow.timed or self.workflow.provenance or any(self.workflow.needs.values()))

    def spec_of(self, step_id: str) -> ServerSpec:
        return self.specs[self.workflow.steps[step_id].server or ""]

    @cached_property
    def keys(self) -> list[str]:
        """Digests of all that is executed, one for each of `ServerSpec.identities`. Wording is left out."""
        files = {path: made.to_data() for path, made in self.workflow.inputs.items()}
        calls = [(name, step.server, step.tool, step.arguments) for name, step in self.workflow.steps.items()]
        servers = zip(*map(server_keys, self.specs.values()), strict=True)
        return [fingerprint([inputs.VERSION, files, calls, keys]) for keys in servers]


def make_draft(workflow: Workflow, find_server: Callable[[str], ServerSpec], source: Path | str) -> Draft:
    """Raises InputError unless every step names a known server, and refers only to earlier steps."""
    return Draft(workflow, *check_calls(workflow, find_server, source, in_file_order=True))


def server_keys(spec: ServerSpec) -> list[str]:
    launch = [spec.command, spec.args, variables_identity(spec.env), spec.url]
    return [fingerprint([spec.name, identity or launch, spec.stateful]) for identity in spec.identities]
