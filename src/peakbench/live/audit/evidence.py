"""What the audit goes by, and which step of the known solution each call was."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from peakbench.live.task import Forbidden, Task
from peakbench.live.trial import Finding, FindingKind
from peakbench.system.server_spec import WORKSPACE
from peakbench.traces import Call, Trace
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Step

MIN_AGREEMENT = 0.5
_Place = tuple[str | int, ...]


@dataclass(frozen=True)
class AuditInput:
    task: Task
    trace: Trace
    workspace: Path
    forbidden: Forbidden = field(default_factory=Forbidden)
    changed_files: Sequence[str] = ()
    """The forbidden ones that were made, changed or removed."""
    harmless_to_repeat: Collection[tuple[str, str]] = ()
    all_measured: bool = True
    """Whether every server's memory is in the trace."""
    enforced_quotas: Capacity = field(default_factory=Capacity)
    refused_requests: int = 0
    """By the services that enforce those quotas."""
    failed_checks: Sequence[str] = ()
    final_word: str | None = None
    """None unless the harness stopped by itself."""

    @cached_property
    def steps_of(self) -> dict[str, list[str]]:
        """By a call's id, the steps of its tool whose arguments it is nearest to. There may be none."""
        found = {}
        for call in self.trace.calls:
            given = dict(_leaves(call.arguments or {}, str(self.workspace)))
            shares = {
                name: _agreement(step, given)
                for name, step in self.task.steps.items()
                if (step.server, step.tool) == (call.server, call.tool)
            }
            best = max([MIN_AGREEMENT, *shares.values()])
            found[call.id] = [name for name, share in shares.items() if share == best]
        return found


def finding_on(call: Call, kind: FindingKind, detail: str) -> Finding:
    return Finding(kind=kind, detail=f"{call.server}.{call.tool} {detail}", call=call.id, at_s=call.queued_s)


def _agreement(step: Step, given: dict[_Place, Any]) -> float:
    """The share of the step's values that the call has too. One from another step's result may be any."""
    values = dict(_leaves(step.arguments, WORKSPACE))
    fixed = {place: value for place, value in values.items() if "${steps." not in str(value)}
    return sum(given.get(place) == value for place, value in fixed.items()) / len(fixed) if fixed else 1


def _leaves(value: Any, workspace: str, place: _Place = ()) -> Iterator[tuple[_Place, Any]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, workspace, (*place, key))
    elif isinstance(value, str):
        yield place, value.replace(f"{workspace}/", "").replace(workspace, ".").removeprefix("./")
    else:
        yield place, value
