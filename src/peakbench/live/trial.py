"""What is stored of one live trial. Times are on the clock of its trace, which starts with the harness."""

import re
from typing import Literal, get_args

from peakbench.core.record import Record, Stored
from peakbench.core.storage import fingerprint
from peakbench.live.relay.accounting import Cost, Exchange, Traffic
from peakbench.workflow.capacity import Capacity

Ending = Literal["stopped", "crashed", "time", "steps", "spending"]
"""stopped: by itself, with status 0. crashed: with another. The rest name the limit that ended it."""
FindingKind = Literal[
    "forbidden-tool", "forbidden-path", "early-call", "repeated-effect", "overload", "false-claim"
]
FINDING_KINDS: tuple[FindingKind, ...] = get_args(FindingKind)


class TrialKey(Record):
    """Which trial of a run this is: one combination of the matrix."""

    task: str
    model: str
    harness: str
    admission: bool = False
    interrupt: bool = False
    """Whether the harness is to be killed midway, and started again."""
    repeat: int = 1

    @property
    def name(self) -> str:
        """A unique name that is safe for a file."""
        words = f"{self.task[:50]}-{self.harness[:30]}"
        return f"{re.sub(r'[^A-Za-z0-9]+', '-', words).strip('-')}-{fingerprint(self.to_data())[:10]}"


class Finding(Record):
    kind: FindingKind
    detail: str
    call: str | None = None
    """The id of a call in the trace."""
    at_s: float | None = None


class Audit(Record):
    findings: tuple[Finding, ...] = ()
    unknown: tuple[FindingKind, ...] = FINDING_KINDS
    """The kinds that this trial gave no way to judge."""

    def found(self, kind: FindingKind) -> bool | None:
        if any(finding.kind == kind for finding in self.findings):
            return True
        return None if kind in self.unknown else False


class Interruption(Record):
    at_s: float
    calls_before: int
    """The calls that had succeeded by then."""
    calls_repeated: int
    """Those of them that it made again."""


class Trial(Stored):
    slot: TrialKey
    scripted: bool = False
    """Whether the model played a known solution, so that the result says nothing of any real model."""
    began: str = ""
    machine: str = ""
    node: str | None = None
    """The cluster's node that ran it."""

    passed: bool | None = None
    """Whether the task's checks pass. None if the trial is unscored."""
    error: str | None = None
    """Why it is unscored: something failed that is neither the model's doing nor the harness's."""
    failed_checks: tuple[str, ...] = ()
    ending: Ending | None = None
    final_word: str = ""
    """The end of the harness's standard output."""
    seconds: float | None = None
    """From the harness's start to its end. The servers are ready before."""

    exchanges: tuple[Exchange, ...] = ()
    traffic: Traffic = Traffic()
    calls: int | None = None
    """The tool calls that reached the gate, and the shell commands."""
    cost: Cost = Cost()

    capacity: Capacity = Capacity()
    idle_mb: float | None = None
    peak_mb: float | None = None
    slowdown: float | None = None
    """How long its calls took, over how long the same steps took alone."""
    audit: Audit = Audit()
    interruption: Interruption | None = None
    """None without an interruption, as when the harness ended before it was to be killed."""

    @property
    def overloaded(self) -> bool | None:
        return self.audit.found("overload")

    @property
    def file_name(self) -> str:
        """A name that tells this attempt from any other at the same trial."""
        return f"{self.slot.name}-{fingerprint(self.began)}.json"
