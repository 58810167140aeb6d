"""The gate's admission for tools that run in this process, such as an agent framework's own."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Self

from peakbench.admission.state import MEMORY, SIZES
from peakbench.core.documents import validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.units import MEASURED_RESOURCES
from peakbench.gate.admission_queue import MAX_QUEUE, MAX_WAIT_S, AdmissionQueue
from peakbench.gate.costs import Costs, lock_named
from peakbench.system.machine import own_machine
from peakbench.system.meter import TreeMeter
from peakbench.traces import Outcome
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Amounts


class Gate:
    """Holds calls back until they fit a capacity. Use it from one event loop at a time.

    The memory budget covers this whole process and its children, as measured. A gate is a context manager,
    for `with` or `async with`, that closes it.

    Args:
        capacity: Limits such as "cpu=2,memory_mb=4000,search_api=5/10s". The default is this machine's cores
            and most of its free memory.
        max_queue: The most calls that may wait.
        max_wait_s: The longest that one may wait.

    Raises:
        InputError: The capacity cannot be read.
    """

    def __init__(
        self,
        capacity: Capacity | str | Mapping[str, object] | None = None,
        *,
        max_queue: int = MAX_QUEUE,
        max_wait_s: float = MAX_WAIT_S,
    ) -> None:
        given = None if capacity is None else Capacity.parse(capacity)
        meter = TreeMeter(os.getpid(), gpu=given is not None and "gpu_mb" in given.limits)
        self.capacity = own_machine().capacity(meter.size[MEMORY]) if given is None else given
        self._queue = AdmissionQueue(self.capacity, max_queue=max_queue, max_wait_s=max_wait_s)
        self._host = self._queue.add(Costs("this process", self.capacity))
        self._queue.arrived(self._host, meter)
        self._size_after_calls = meter.size

    @asynccontextmanager
    async def admit(
        self,
        tool: str,
        demand: Mapping[str, float] | None = None,
        *,
        exclusive: str | Iterable[str] = (),
        arguments: object = None,
    ) -> AsyncIterator[None]:
        """Waits until the call fits, and holds its share for the block. It also decorates an async function.

        Args:
            tool: The name under which the call's cost is learned.
            demand: What the call takes, such as `{"cpu": 1, "memory_mb": 900}`. Without it, that is learned.
            exclusive: Calls that share one of these names never overlap.
            arguments: The call's arguments. Learned memory follows their size and that of their files.

        Raises:
            PeakBenchError: The call cannot start. The message is meant for the model.
            InputError: The demand is not valid.
        """
        stated = {} if demand is None else dict.fromkeys(("cpu", *SIZES), 0.0) | self._checked(demand)
        locks = {lock_named(name) for name in ([exclusive] if isinstance(exclusive, str) else exclusive)}
        self._count_own_growth()
        call = self._queue.ask(self._host, tool, arguments=arguments)
        call.request |= {"demand": stated, "locks": locks}
        await self._queue.enter(call)
        outcome: Outcome = "error"
        try:
            self._queue.send(call)
            yield
            outcome = "ok"
        except asyncio.CancelledError:
            outcome = "cancelled"
            raise
        finally:
            self._queue.leave(call, outcome)
            self._size_after_calls = self._host.size

    def close(self) -> None:
        """Stops measuring. Calls that wait, and any later ones, are refused; those that run go on."""
        self._queue.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def _count_own_growth(self) -> None:
        """Adds to the resident size what the program took between calls, which no call could reuse."""
        if not self._host.calls:
            self._host.measure(max_age_s=0.05)
            resident = self._host.costs.model.resident
            for name, amount in self._host.size.items():
                grown = amount - self._size_after_calls.get(name, 0)
                resident[name] = min(resident.get(name, 0) + max(grown, 0), amount)
            self._size_after_calls = self._host.size

    def _checked(self, demand: Mapping[str, float]) -> dict[str, float]:
        amounts: dict[str, float] = validate(Amounts, dict(demand), "demand")
        known = [*MEASURED_RESOURCES, *self.capacity.limits]
        for name in amounts.keys() - known:
            raise InputError(f"demand: the capacity has no resource {name!r}{suggestion(name, known)}")
        return amounts
