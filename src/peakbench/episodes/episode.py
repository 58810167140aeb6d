"""An episode's file: a machine, and the workflows that arrive on it with their true figures."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from peakbench.core.errors import suggestion
from peakbench.core.record import Record, Stored, fault_at
from peakbench.core.units import MEASURED_RESOURCES, Figure, thousandths
from peakbench.simulation import CallCost, cost_of, peak_mb
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Server, Step, Workflow
from peakbench.workflow.wording import quantity

FAILURE_COST_S = 10.0
"""About a model's turn, to notice a failure and try again."""


class EpisodeStep(Step):
    warm_duration_s: Figure | None = None
    """The duration on a process that has served its tool before. Defaults to `duration_s`."""


class EpisodeWorkflow(Workflow):
    steps: dict[str, EpisodeStep] = Field(min_length=1)  # type: ignore[assignment]


class Arrival(Record):
    at_s: Figure = 0
    workflow: EpisodeWorkflow


class Call(NamedTuple):
    """One step of one arrival. Of these fields, a scheduler is never shown `cost`."""

    id: str
    workflow: str
    arrived_ms: int
    needs: tuple[str, ...]
    locks: tuple[str, ...]
    quota: dict[str, float]
    input_mb: float | None
    cost: CallCost


class Episode(Stored):
    """Workflows that arrive over time on one machine."""

    id: str = Field(default="episode", min_length=1)
    """Defaults to the file's name without its ending."""
    family: str | None = None
    """Results are broken down by it."""
    origin: str = ""
    """Where its figures come from."""
    scaled: bool = False
    """Whether each tool's figures were multiplied by 1/2 to 2, so that none can be looked up."""
    capacity: Capacity = Capacity()
    """Of cpu, of memory_mb, and any quotas."""
    failure_cost_s: Figure = FAILURE_COST_S
    servers: dict[str, Server] = {}
    """The servers that all workflows share. A workflow may also describe its own."""
    arrivals: tuple[Arrival, ...] = Field(min_length=1)

    @cached_property
    def limits(self) -> Capacity:
        """The capacity, with the workflows' own quotas."""
        limits = self.capacity
        for arrival in self.arrivals:
            limits = limits.over(arrival.workflow.quotas)
        return limits

    @cached_property
    def named_arrivals(self) -> dict[str, Arrival]:
        """The arrivals in order of time, by their workflows' ids, or else as w1, w2 and so on."""
        ordered = sorted(self.arrivals, key=lambda arrival: arrival.at_s)
        ids = Counter(arrival.workflow.id for arrival in ordered)
        if max(ids.values()) == 1 and "workflow" not in ids and not any("/" in name for name in ids):
            return {arrival.workflow.id: arrival for arrival in ordered}
        return {f"w{number}": arrival for number, arrival in enumerate(ordered, start=1)}

    @cached_property
    def calls(self) -> dict[str, Call]:
        """Every call by its id, WORKFLOW/STEP, in order of arrival and then of the file."""
        servers, quotas, calls = self._all_servers, self.limits.windows_s, {}
        for name, arrival in self.named_arrivals.items():
            for step_id, step in arrival.workflow.steps.items():
                cost = cost_of(step, servers.get(step.server or "", Server()))
                if step.warm_duration_s is not None:
                    cost = cost._replace(warm_ms=thousandths(step.warm_duration_s))
                calls[f"{name}/{step_id}"] = Call(
                    f"{name}/{step_id}",
                    name,
                    thousandths(arrival.at_s),
                    tuple(f"{name}/{other}" for other in step.needs),
                    step.exclusive,
                    {quota: step.demand[quota] for quota in quotas if step.demand.get(quota)},
                    step.input_mb,
                    cost,
                )
        return calls

    def to_data(self) -> dict[str, Any]:
        return {"format": self.format, "id": self.id, **super().to_data()}

    @cached_property
    def _all_servers(self) -> dict[str, Server]:
        """Each server's figures. Its processes serve every workflow, so it can have only one set."""
        found: dict[str, Server] = {}
        for servers in (self.servers, *(arrival.workflow.servers for arrival in self.arrivals)):
            for name, server in servers.items():
                if server.resident or server.startup_s is not None:
                    known = found.setdefault(name, server)
                    if (known.resident, known.startup_s) != (server.resident, server.startup_s):
                        cause = f"the server {name!r} has two sets of figures; give them once, under servers"
                        raise fault_at(("arrivals",), cause)
        return found

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.capacity.limits.keys() - self.capacity.windows_s.keys() - {"cpu", "memory_mb"}:
            cause = f"an episode limits only cpu, memory_mb and quotas such as {name}=5/10s, not {name!r}"
            raise fault_at(("capacity",), cause)
        for index, arrival in enumerate(self.arrivals):
            self._check_steps(arrival.workflow, ("arrivals", index, "workflow"))
        limits = self.limits.limits
        for call in self.calls.values():
            for name, need in {"memory_mb": round(peak_mb(call.cost), 3), **call.quota}.items():
                if need > limits.get(name, need):
                    cause = f"{call.id} needs {quantity(name, need)} of {name}; every call must fit alone"
                    raise fault_at(("capacity",), cause)
        return self

    def _check_steps(self, workflow: Workflow, place: tuple[str | int, ...]) -> None:
        """Refuses a misspelt server or resource, which would cost nothing."""
        if not workflow.timed:
            raise fault_at(place, "give every step its true duration_s")
        known = [*self.limits.windows_s, *MEASURED_RESOURCES]
        for name, step in workflow.steps.items():
            if step.server and self._server_names and step.server not in self._server_names:
                cause = f"unknown server {step.server!r}{suggestion(step.server, self._server_names)}"
                raise fault_at((*place, "steps", name, "server"), cause)
            for resource in step.demand.keys() - known:
                cause = f"the capacity has no quota {resource!r}{suggestion(resource, known)}"
                raise fault_at((*place, "steps", name, "demand"), cause)

    @cached_property
    def _server_names(self) -> list[str]:
        """The servers that are described anywhere. Empty unless one of them has figures."""
        tables = (self.servers, *(arrival.workflow.servers for arrival in self.arrivals))
        return sorted({name for table in tables for name in table}) if self._all_servers else []
