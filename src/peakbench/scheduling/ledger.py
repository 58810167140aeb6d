"""Tracks what each step holds, for the list policies and for real execution."""

from collections import deque
from collections.abc import Hashable, Mapping

Load = Mapping[str, int]


class Ledger:
    """Tracks what is free of each resource. Amounts are thousandths, and times are milliseconds.

    A resource that has a window is a quota: it comes back that long after it was taken, and not on
    release. A load above a limit counts as the limit, so that its holder has the resource to itself.
    """

    def __init__(self, limits: Load, windows: Mapping[str, int] | None = None) -> None:
        self.limits = dict(limits)
        self.windows = dict(windows or {})
        self.free = dict(limits)
        self._held: dict[Hashable, dict[str, int]] = {}
        self._drawn: dict[str, deque[tuple[int, int]]] = {name: deque() for name in self.windows}

    def claim(self, load: Load) -> dict[str, int]:
        """Returns the part of a load that is limited, with each amount capped at its limit."""
        return {name: min(load[name], limit) for name, limit in self.limits.items() if load.get(name)}

    def hold(self, holder: Hashable, load: Load, now: int = 0) -> None:
        """Adds to what `holder` holds, whether or not it fits."""
        held = self._held.setdefault(holder, {})
        for name, amount in self.claim(load).items():
            self.free[name] -= amount
            if name in self.windows:
                self._drawn[name].append((now + self.windows[name], amount))
            else:
                held[name] = held.get(name, 0) + amount

    def release(self, holder: Hashable) -> None:
        for name, amount in self._held.pop(holder, {}).items():
            self.free[name] += amount

    def expire(self, now: int) -> None:
        """Gives back the quota whose window has passed."""
        for name, drawn in self._drawn.items():
            while drawn and drawn[0][0] <= now:
                self.free[name] += drawn.popleft()[1]

    def next_expiry(self) -> int | None:
        return min((drawn[0][0] for drawn in self._drawn.values() if drawn), default=None)
