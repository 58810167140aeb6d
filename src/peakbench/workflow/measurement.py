"""What `build` records beside a step's figures and edges."""

from peakbench.core.record import Record
from peakbench.core.units import Figure


class Sample(Record):
    """One timed run of a step."""

    duration_s: Figure
    demand: dict[str, Figure] = {}
    retained_mb: Figure | None = None
    peak_cpu: Figure | None = None
    """The most cores in use over any 100 ms."""
    disturbed: bool = False
    """Whether other programs used much CPU meanwhile, even in the retakes."""


class Evidence(Record):
    """The trial that showed an edge."""

    kind: str
    """reference: the step uses the other's result. Else what running it first caused: failure, result
    (a step's result changed) or state (the final state changed)."""
    detail: str = ""


class Provenance(Record):
    """How and where a workflow's figures were made."""

    method: str = ""
    machine: str = ""
    node: str = ""
    """The cluster's node that measured it."""
    servers: dict[str, str] = {}
    """The pinned version of each server that has one."""
    unmeasured: dict[str, str] = {}
    """For each resource that has no figures, the reason."""
