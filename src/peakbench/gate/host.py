"""What the admission queue keeps of each process that serves calls, and of each call."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from peakbench.admission.state import Reading, ReadyCall
from peakbench.gate.costs import Costs
from peakbench.system.meter import Span, TreeMeter
from peakbench.system.process import ServerProcess

_QUIET_S, _MAX_HOLD_AFTER_CANCEL_S = 1.0, 60.0


@dataclass(eq=False)
class Host:
    """A server's process, a command's, or the process whose own tools are admitted."""

    id: str
    costs: Costs
    restartable: bool
    folder: Path
    stop: Callable[[], object] = lambda: None
    """Begins to stop it. Its owner then reports `gone`."""
    kill: Callable[[], object] | None = None
    """Ends it at once, to enforce the budget."""
    calls: set["QueuedCall"] = field(default_factory=set)
    process: ServerProcess | None = None
    meter: TreeMeter | None = None
    is_up: bool = False
    is_stopping: bool = False
    cpu: dict[str, float] = field(default_factory=dict)
    """The cores in use, once that has been measured."""
    measured_at: float = 0
    measured_cpu_s: float = 0

    @property
    def size(self) -> dict[str, float]:
        """Its memory at the last reading. Without a meter, it is taken to stay at its resident size."""
        return self.meter.size if self.meter else self.costs.model.resident if self.is_up else {}

    @property
    def worked_at(self) -> float:
        """When it was last seen to use CPU."""
        return self.meter.worked_at if self.meter else 0

    def may_still_work(self, cancelled_at: float) -> bool:
        """Says whether a cancelled call may be running yet: a server may ignore a cancel, and never says."""
        now, quiet_since = time.monotonic(), max(cancelled_at, self.worked_at)
        return now < quiet_since + _QUIET_S and now < cancelled_at + _MAX_HOLD_AFTER_CANCEL_S

    def measure(self, max_age_s: float) -> None:
        if self.meter and (age_s := time.monotonic() - self.measured_at) >= max_age_s:
            self.meter.read()
            self.cpu = {"cpu": (self.meter.cpu_s - self.measured_cpu_s) / age_s}
            self.measured_at, self.measured_cpu_s = self.meter.read_at, self.meter.cpu_s

    def reading(self) -> Reading:
        about = {"server": self.costs.server, "stoppable": self.restartable, "stopping": self.is_stopping}
        return cast(Reading, {"id": self.id, **about, **self.size, **self.cpu})


@dataclass(eq=False)
class QueuedCall:
    """A call from its arrival to its end."""

    host: Host
    request: ReadyCall
    admitted: asyncio.Future[None]
    sent_at: float | None = None
    process: ServerProcess | None = None
    meter: TreeMeter | None = None
    span: Span | None = None
    kills_before: int | None = None
    """The system's count of kills for memory, early in the call."""
    was_ended: bool = False
    """Whether we killed its server, to enforce the budget."""
