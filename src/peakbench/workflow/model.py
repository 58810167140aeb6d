"""A workflow: a task, the servers it uses, and its steps with their edges and figures."""

from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, field_validator, model_validator

from peakbench.core.errors import InputError, suggestion
from peakbench.core.limits import MAX_STEPS
from peakbench.core.record import Record, Stored, fault_at
from peakbench.core.units import COMMON_MISNOMERS, MEASURED_RESOURCES, Figure, rounded
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.checks import Check
from peakbench.workflow.graph import find_cycle
from peakbench.workflow.inputs import Input
from peakbench.workflow.measurement import Evidence, Provenance, Sample

FORMAT = 1


def _check_resource_names(amounts: dict[str, float]) -> dict[str, float]:
    """Refuses a name so near to a measured resource's that it must be a typo. Any other is allowed."""
    for name in amounts:
        if name not in MEASURED_RESOURCES:
            close = get_close_matches(name[:200].lower(), MEASURED_RESOURCES, n=1, cutoff=0.82)
            if meant := COMMON_MISNOMERS.get(name.lower()) or next(iter(close), None):
                raise fault_at((name,), f"unknown resource {name!r}; did you mean {meant!r}?")
    return amounts


Amounts = Annotated[dict[str, Figure], AfterValidator(_check_resource_names)]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str | int) else value,
        json_schema_input_type=list[str | int] | str | int,
    ),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]


class Server(Record):
    """An MCP server that a workflow uses, and what it costs while idle."""

    description: str = ""
    resident: Amounts = {}
    """The cost of keeping the server ready."""
    startup_s: Figure | None = None
    remembers: bool | None = None
    """Whether a step needs what an earlier one left in its memory, so that they must share one process."""
    tools: dict[str, str] = {}
    """Each tool's description, by name."""


class Step(Record):
    """One tool call, with its prerequisites and its measured costs."""

    server: str | None = None
    tool: str | None = None
    purpose: str = ""
    """One plain sentence."""
    arguments: dict[str, JsonValue] = {}
    needs: Names = ()
    """The steps that must finish first."""
    intended_needs: Names | None = None
    """In a draft: the steps that its author expects it to need. Never used to find or score edges."""
    exclusive: Names = ()
    """Lock names. Steps that share one may run in either order, but not together."""
    duration_s: Figure | None = None
    demand: Amounts = {}
    """The surge during the call, above the server's resident cost."""
    retained_mb: Figure | None = None
    """The memory that the server keeps afterwards."""
    peak_cpu: Figure | None = None
    """The most cores in use over any 100 ms. Not replayed."""
    input_mb: Figure | None = None
    """The size of its arguments and of the files that they name, as the call began. Not replayed."""
    tags: Names = ()
    """Resource tags, such as memory-heavy."""
    samples: tuple[Sample, ...] = ()
    """Every measurement, of which the step's figures are the medians."""
    evidence: dict[str, Evidence] = {}
    """For each step needed, the trial that showed it."""


def _by_name(servers: Any) -> Any:
    """Turns a list of servers' names, or one name, into the usual mapping."""
    names = [servers] if isinstance(servers, str) else servers
    listed = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return {name: {} for name in names} if listed else servers


_Servers = Annotated[
    dict[str, Server], BeforeValidator(_by_name, json_schema_input_type=dict[str, Server] | list[str] | str)
]


class Workflow(Stored):
    """A task and the steps that complete it. Wrong fields raise pydantic's ValidationError, a ValueError."""

    id: str = Field(default="workflow", min_length=1)
    """Defaults to the file's name without its ending."""
    task: str = ""
    tier: str | None = None
    category: str | None = None
    capacity: Capacity = Capacity()
    """Replaces the suite's three machines for this workflow."""
    quotas: Capacity = Capacity()
    """Rate limits, such as search_api=5/10s, that hold on every machine."""
    servers: _Servers = {}
    inputs: dict[str, Input] = {}
    """How each starting file is made, by its path in the workspace."""
    steps: dict[str, Step] = Field(min_length=1)
    checks: tuple[Check, ...] = ()
    """What the workspace must hold at the end."""
    provenance: Provenance | None = None

    @property
    def needs(self) -> dict[str, tuple[str, ...]]:
        """Each step's direct prerequisites."""
        return {name: step.needs for name, step in self.steps.items()}

    @property
    def timed(self) -> bool:
        """Whether it has durations, and so can be scored on scheduling."""
        return all(step.duration_s is not None for step in self.steps.values())

    @property
    def resources(self) -> list[str]:
        """Every resource for which some step has a load."""
        return list(dict.fromkeys(resource for name in self.steps for resource in self.load(name)))

    def server_of(self, step_id: str) -> Server:
        """Returns a step's server, or an empty one if the workflow does not describe it."""
        return self.servers.get(self.steps[step_id].server or "", _NO_SERVER)

    def load(self, step_id: str) -> dict[str, float]:
        """The step's demand plus its server's resident cost."""
        load = dict(self.steps[step_id].demand)
        for resource, amount in self.server_of(step_id).resident.items():
            load[resource] = rounded(load.get(resource, 0) + amount)
        return load

    def to_data(self) -> dict[str, Any]:
        return {"format": FORMAT, "id": self.id, **super().to_data()}

    @model_validator(mode="before")
    @classmethod
    def _check_size(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if isinstance(steps := data.get("steps"), dict) and len(steps) > MAX_STEPS:
            raise fault_at(("steps",), f"there are {len(steps):,}, and the limit is {MAX_STEPS:,}")
        return {key: value for key, value in data.items() if key != "$schema"}  # For editors.

    @field_validator("quotas")
    @classmethod
    def _check_windows(cls, quotas: Capacity) -> Capacity:
        for name in quotas.limits.keys() - quotas.windows_s.keys():
            raise fault_at((name,), f"a quota needs a window, as in {name}=5/10s")
        return quotas

    @model_validator(mode="after")
    def _check_graph(self) -> Self:
        for name, step in self.steps.items():
            for field, others in (("needs", step.needs), ("intended_needs", step.intended_needs or ())):
                for other in others:
                    if other not in self.steps:
                        cause = f"unknown step {other!r}{suggestion(other, self.steps)}"
                        raise fault_at(("steps", name, field), cause)
        if cycle := find_cycle(self.needs):
            raise fault_at(("steps", cycle[0], "needs"), f"a cycle: {' needs '.join(cycle)}")
        return self

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        untimed = [name for name, step in self.steps.items() if step.duration_s is None]
        if 0 < len(untimed) < len(self.steps):
            raise fault_at(("steps", untimed[0]), "duration_s is missing; give every step one, or none")
        # A misspelt server would silently lose its resident cost.
        if any(server.resident for server in self.servers.values()):
            for name, step in self.steps.items():
                if step.server is not None and step.server not in self.servers:
                    cause = f"unknown server {step.server!r}{suggestion(step.server, self.servers)}"
                    raise fault_at(("steps", name, "server"), cause)
        for field, limits in (("capacity", self.capacity), ("quotas", self.quotas)):
            try:
                if limits and not untimed:
                    limits.check_resources(self.resources)
            except InputError as error:
                raise fault_at((field,), str(error)) from None
        return self


_NO_SERVER = Server()
