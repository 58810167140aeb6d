"""What `build` records beside a step's figures and edges."""

from typing import Literal

from peakbench.core.record import Record
from peakbench.core.units import Figure

MemoryMethod = Literal["resident", "unreclaimable"]
"""What a memory figure counts. resident: every page in RAM, those of mapped files included. unreclaimable:
only anonymous and shared memory. A file that names no method holds resident sizes."""

MEMORY_COUNTED = {
    "resident": "summed resident size",
    "unreclaimable": "anonymous and shared memory, each page counted once",
}


def describe_method(memory_method: MemoryMethod) -> str:
    """The account of how figures are measured that is stored beside them."""
    return (
        "Each call ran alone. Duration: from the request's writing to the answer's arrival. CPU: the "
        "kernel's clocks for the server's process tree, exited children included, over max(duration, 0.1 s). "
        f"Memory: the tree's {MEMORY_COUNTED[memory_method]}, read every 10 ms with the kernel's high-water "
        "marks, above a fresh idle server's. Disk: bytes read from or written to storage. Network: all "
        "traffic in the server's network, which outside a sandbox is the whole machine's."
    )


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
    memory_method: MemoryMethod = "resident"
    machine: str = ""
    node: str = ""
    """The cluster's node that measured it."""
    servers: dict[str, str] = {}
    """The pinned version of each server that has one."""
    unmeasured: dict[str, str] = {}
    """For each resource that has no figures, the reason."""
    draft: str = ""
    """A digest of the draft, which shows whether that has changed since."""
    recovered_on_small_inputs: bool = False
    """Whether its edges and locks were found at the inputs' `small_size`. Its figures never are."""
    parallel_run_passed: bool = False
    """Whether a run with its steps in parallel, on the full inputs, was made and passed the checks."""
