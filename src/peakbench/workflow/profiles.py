"""The profiles file: what each server and each of its tools costs. A person may also write one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import JsonValue, field_serializer

from peakbench.core.documents import read_as
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Record, Versioned
from peakbench.core.storage import write_json
from peakbench.core.units import MEASURED_RESOURCES, Figure
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.inputs import Input
from peakbench.workflow.measurement import MemoryMethod, Sample
from peakbench.workflow.model import Amounts, Names
from peakbench.workflow.suite import SHIPPED_SUITES

FORMAT = 1
CURVES_FILE = "curves/profiles.json"
"""Within a suite's folder. Workflows are not looked for in subfolders."""


class SetupCall(Record):
    tool: str
    arguments: dict[str, JsonValue] = {}


class ProfileSample(Sample):
    processes: int | None = None
    """The server, and the most processes that the call added at once."""
    foreign_cpu_s: Figure | None = None
    """What the rest of the machine used meanwhile."""


class Start(Record):
    """One fresh process of a server."""

    startup_s: Figure | None = None
    """Absent if it started beside another, which slows both."""
    resident: Amounts = {}


class InputProfile(Record):
    """Every measurement of one set of arguments."""

    arguments: dict[str, JsonValue] = {}
    setup: tuple[SetupCall, ...] = ()
    inputs: dict[str, Input] = {}
    """How the files in the call's workspace were made. With none, it ran in the user's folder."""
    size: int | None = None
    """Which of its call's `sizes` this is."""
    input_mb: Figure | None = None
    """The size of the arguments and of the files that they name."""
    source: Literal["calls", "model"] = "calls"
    node: str | None = None
    """The cluster's node that measured it."""
    starts: tuple[Start, ...] = ()
    cold: tuple[ProfileSample, ...] = ()
    """The first call on each fresh process."""
    warm: tuple[ProfileSample, ...] = ()
    """The second."""
    repeat_error: str | None = None
    """Why there are fewer samples than usual: the call worked once, and failed when it was repeated."""
    possible_error: str | None = None
    """The start of a result that reads like a failure, though the server did not mark it as one."""

    @field_serializer("inputs")
    def _without_defaults(self, inputs: dict[str, Input]) -> dict[str, JsonValue]:
        return {path: recipe.to_data() for path, recipe in inputs.items()}


class ToolProfile(Record):
    """One tool's costs. `duration_s` to `peak_cpu` are medians over the cold samples of all inputs."""

    description: str = ""
    read_only: bool = False
    duration_s: Figure | None = None
    demand: Amounts = {}
    retained_mb: Figure | None = None
    peak_cpu: Figure | None = None
    tags: Names = ()
    warm: Sample | None = None
    """The medians over the warm samples."""
    greatest: Sample | None = None
    """Each figure's greatest value in any sample."""
    inputs: tuple[InputProfile, ...] = ()


class ServerProfile(Record):
    identity: str = ""
    """Changes with the server's config, and then its figures are measured anew."""
    resident: Amounts = {}
    startup_s: Figure | None = None
    overlaps_calls: bool | None = None
    """Whether it serves two calls at once. Absent if no call was long enough to tell."""
    overlap_tool: str | None = None
    """The tool with which that was tried."""
    retained_mb: Figure | None = None
    """The most memory that it kept after any call."""
    unmeasured: dict[str, str] = {}
    """For each resource that has no figures, the reason."""
    tools: dict[str, ToolProfile] = {}


class ProfileFailure(Record):
    server: str
    tool: str | None = None
    error: str


class Profiles(Versioned):
    format: int = FORMAT
    machine: str = ""
    method: str = ""
    memory_method: MemoryMethod = "resident"
    servers: dict[str, ServerProfile]
    failures: tuple[ProfileFailure, ...] = ()
    """What the last run could not measure."""


def check_limits_apply(capacity: Capacity, profiles: Iterable[ServerProfile], place: str) -> None:
    """Refuses a limit on a resource that is neither measured nor in any profile."""
    known = set(MEASURED_RESOURCES)
    for profile in profiles:
        known.update(profile.resident, *(tool.demand for tool in profile.tools.values()))
    for name in capacity.limits.keys() - known:
        cause = f"no tool is known to have a demand for {name!r}, so it would limit nothing"
        raise InputError(f"{place}: {cause}{suggestion(name, sorted(known))}")


def read_profiles(path: Path) -> Profiles:
    return read_as(Profiles, path)


def shipped_curves() -> Profiles:
    """Reads the samples of cost against input size that ship with the suite `heavy`."""
    return read_profiles(SHIPPED_SUITES["heavy"] / CURVES_FILE)


def write_profiles(path: Path, profiles: Profiles) -> None:
    write_json(path, profiles.model_dump(mode="json", exclude_none=True))
