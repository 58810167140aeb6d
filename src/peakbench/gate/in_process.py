"""The gate's admission for tools that run in this process, such as an agent framework's own."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from peakbench.admission.costs import Costs, lock_named
from peakbench.admission.policy import Demand
from peakbench.core.documents import validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.units import MEASURED_RESOURCES
from peakbench.gate.admission_queue import MAX_QUEUE, MAX_WAIT_S, AdmissionQueue
from peakbench.system.gauge import Gauge
from peakbench.system.machine import own_machine
from peakbench.traces import Outcome
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Amounts


class Gate:
    """Holds calls back until they fit a capacity such as "cpu=2,memory_mb=4000,search_api=5/10s".

    The default is this machine's cores and most of its free memory. The memory budget covers this whole
    process and its children, as measured. Use a gate from one event loop at a time.
    """

    def __init__(
        self,
        capacity: Capacity | str | Mapping[str, object] | None = None,
        *,
        max_queue: int = MAX_QUEUE,
        max_wait_s: float = MAX_WAIT_S,
    ) -> None:
        given = None if capacity is None else Capacity.parse(capacity)
        gauge = Gauge(os.getpid(), gpu=given is not None and "gpu_mb" in given.limits)
        self.capacity = own_machine().capacity(gauge.size["memory_mb"]) if given is None else given
        self._turnstile = AdmissionQueue(self.capacity, max_queue=max_queue, max_wait_s=max_wait_s)
        self._host = self._turnstile.add(Costs("this process", self.capacity))
        self._turnstile.arrived(self._host, gauge)

    @asynccontextmanager
    async def admit(
        self, tool: str, demand: Mapping[str, float] | None = None, *, exclusive: str | Iterable[str] = ()
    ) -> AsyncIterator[None]:
        """Waits until the call fits, and holds its share for the block. It also decorates an async function.

        Without `demand`, the tool's cost is learned from its calls. Calls that share a name in `exclusive`
        never overlap. A call that cannot start raises PeakBenchError, with a message meant for the model.
        """
        costs = self._host.costs
        stated = None if demand is None else self._checked(demand)
        locks = frozenset(map(lock_named, [exclusive] if isinstance(exclusive, str) else exclusive))

        def estimate() -> Demand:
            learned = costs.demand(tool)
            if stated is None:
                return replace(learned, locks=learned.locks | locks)
            return replace(costs.stated_demand(stated), locks=locks, brief=learned.brief)

        kind = (None if stated is None else frozenset(stated.items()), locks)
        turn = self._turnstile.ask(self._host, tool, estimate, kind)
        await self._turnstile.enter(turn)
        outcome: Outcome = "error"
        try:
            self._turnstile.send(turn)
            yield
            outcome = "ok"
        except asyncio.CancelledError:
            outcome = "cancelled"
            raise
        finally:
            self._turnstile.leave(turn, outcome)

    def _checked(self, demand: Mapping[str, float]) -> dict[str, float]:
        amounts: dict[str, float] = validate(Amounts, dict(demand), "demand")
        known = [*MEASURED_RESOURCES, *self.capacity.limits]
        for name in amounts.keys() - known:
            raise InputError(f"demand: the capacity has no resource {name!r}{suggestion(name, known)}")
        return amounts
