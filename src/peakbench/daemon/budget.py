"""The machine's budget as the user has set it, which lasts in a file."""

from difflib import get_close_matches
from pathlib import Path

from peakbench.core.documents import read_as
from peakbench.core.errors import InputError
from peakbench.core.record import Versioned
from peakbench.core.storage import write_json
from peakbench.core.units import COMMON_MISNOMERS, MEASURED_RESOURCES
from peakbench.daemon.link import state_folder
from peakbench.system.machine import SHARE_OF_FREE_MEMORY, own_machine
from peakbench.workflow.capacity import Capacity


class Budget(Versioned):
    """The limits that the user has set. Those left out follow the machine."""

    capacity: Capacity = Capacity()
    enforce: bool = False

    def in_force(self, ours_mb: float = 0) -> Capacity:
        """Return the limits now. Memory is at most what other programs leave; `ours_mb` is in use by us."""
        machine = own_machine()
        room_mb = max(round(SHARE_OF_FREE_MEMORY * (machine.free_mb + ours_mb)), 1)
        memory_mb = min(self.capacity.limits.get("memory_mb", room_mb), room_mb)
        return Capacity({"memory_mb": memory_mb}).over(self.capacity.over(machine.capacity()))

    def save(self) -> None:
        """Store it. Raises InputError for a resource whose name is close to a measured one's."""
        for name in self.capacity.limits.keys() - set(MEASURED_RESOURCES):
            if close := get_close_matches(
                COMMON_MISNOMERS.get(name.lower(), name), MEASURED_RESOURCES, 1, 0.8
            ):
                raise InputError(f"there is no resource {name!r}; did you mean {close[0]!r}?")
        write_json(
            _path(), {"format": self.format, "capacity": self.capacity.to_data(), "enforce": self.enforce}
        )


def read_budget() -> Budget:
    """Read the stored budget. Raises InputError if its file is damaged."""
    return read_as(Budget, _path()) if _path().exists() else Budget()


def _path() -> Path:
    return Path(state_folder(), "budget.json")
