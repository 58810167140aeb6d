"""What the policy is shown and what it answers. Both are plain JSON data, and a meter can read all of it."""

from collections.abc import Collection, Mapping
from typing import NotRequired, Required, TypedDict

MEMORY = "memory_mb"
SIZES = {MEMORY: "peak_mb", "gpu_mb": "peak_gpu_mb"}
"""The resources that a process keeps after a call, each with the key of its peak in an ended call."""


class ReadyCall(TypedDict, total=False):
    """A call that waits to start. The policy reads it once, when it first appears."""

    id: Required[str]
    server: str | None
    tool: str
    input_mb: float | None
    client: str
    """The client, or the workflow, with the least work left goes first."""
    workflow: str
    """Names calls of which only the last one's end matters, so that they may start in any order."""
    process: str
    """The process that must serve it, which calls may share. Without one, it has a process to itself."""
    demand: Mapping[str, float]
    """Amounts that are stated, and so neither predicted nor handed back."""
    quota: Mapping[str, float]
    locks: Collection[str]
    urgent: bool
    """Whether it starts at once, whatever the room. It is still charged. This may be set while it waits."""
    parent: str
    """The running call that made it. One call of each parent may always run, so nesting cannot deadlock."""


class Reading(TypedDict, total=False):
    """A running call's whole process, or an idle process. What has not been measured is absent."""

    id: Required[str]
    server: str
    memory_mb: float
    gpu_mb: float
    cpu: float
    stoppable: bool
    """True if absent."""
    stopping: bool


class EndedCall(TypedDict, total=False):
    """The peaks and the CPU are those of its whole process while it ran."""

    id: Required[str]
    outcome: Required[str]
    """ok, killed (for memory), or any other word for a call that may not have done all its work."""
    duration_s: float
    peak_mb: float
    peak_gpu_mb: float
    cpu: float
    startup_s: float
    resident_mb: float | None
    """Where it had a process to itself: the wait for that to start, and its size when it had."""


class State(TypedDict):
    """In `capacity`, a quota is text such as "5/10s". `used` is read only for the quotas."""

    now_s: float
    capacity: Mapping[str, float | str]
    used: Mapping[str, float]
    ready: Collection[ReadyCall]
    running: Collection[Reading]
    idle: Collection[Reading]
    ended: Collection[EndedCall]
    blocked: NotRequired[Collection[ReadyCall]]
    """Calls that will be ready later. They count towards their workflows' work."""
    quota_renews_in_s: NotRequired[Mapping[str, float]]


class Decision(TypedDict, total=False):
    """The calls to start, the idle processes to stop, and when to ask again if nothing else happens."""

    start: Required[list[str]]
    stop: Required[list[str]]
    wake_in_s: float
