"""What each server holds of the resources that outlast a call.

A warm server keeps much of the memory that its calls took. So memory is charged to the server, as measured,
and not to the call: the end of a call frees nothing until a measurement says so.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from peakbench.scheduling.ledger import Load

MEMORY = "memory_mb"
KEPT = (MEMORY, "gpu_mb")
_WORTH_A_RESTART = 1.1


@dataclass(eq=False)
class ServerUsage:
    """Amounts are whole thousandths, as in the ledger."""

    name: str
    resident: Load = field(default_factory=dict)
    """The size of a fresh process."""
    restartable: bool = False
    size: Load | None = None
    """As last measured. None while there is no process."""
    startup_ms: int = 0
    """How long it last took to start."""
    stopping: bool = False
    calls: dict[Hashable, Load] = field(default_factory=dict)
    _least_during: dict[Hashable, dict[str, int]] = field(default_factory=dict)
    _ceiling: dict[str, int] = field(default_factory=dict)

    @property
    def idle(self) -> bool:
        return self.size is not None and not self.calls and not self.stopping

    def held(self) -> dict[str, int]:
        """Its size, and what its running calls may still grow by."""
        return {name: max(self._size(name), self._ceiling.get(name, 0)) for name in KEPT}

    def cost_of(self, load: Load) -> dict[str, int]:
        """What one more call adds, which includes the server itself if that has to start."""
        if self.size is not None or self.calls:
            return dict(load)
        return {**load, **{name: load.get(name, 0) + self.resident.get(name, 0) for name in KEPT}}

    def resize(self, size: Load | None) -> None:
        self.size = size
        self.stopping &= size is not None
        for least in self._least_during.values():
            least.update({name: min(least[name], self._size(name)) for name in KEPT})

    def begin(self, call: Hashable, load: Load) -> None:
        self.calls[call] = load
        self._least_during[call] = {name: self._size(name) for name in KEPT}
        self._ceiling = {name: amount + load.get(name, 0) for name, amount in self.held().items()}

    def end(self, call: Hashable) -> None:
        """Nobody can tell whose growth the size shows.

        So the call that ends may have kept any growth in its time, and the others' may all be to come.
        """
        load, least = self.calls.pop(call), self._least_during.pop(call)
        for name, ceiling in self._ceiling.items():
            given_back = max(load.get(name, 0) - (self._size(name) - least[name]), 0)
            to_come = sum(other.get(name, 0) for other in self.calls.values())
            self._ceiling[name] = min(ceiling - given_back, self._size(name) + to_come) if self.calls else 0

    def bloat(self) -> dict[str, int]:
        """What a restart would win."""
        fresh = {name: self.resident.get(name, 0) for name in KEPT}
        held = self.held()
        return {
            name: held[name] - fresh[name] for name in KEPT if held[name] > fresh[name] * _WORTH_A_RESTART
        }

    def _size(self, name: str) -> int:
        if self.size is not None:
            return self.size.get(name, 0)
        return self.resident.get(name, 0) if self.calls else 0
