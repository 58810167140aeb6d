"""Guesses the memory of a workflow's call whose tool has never run. The figures were tuned on episodes."""

from collections.abc import Mapping

from peakbench.admission.state import MEMORY

_SHARE_FOR_NO_INPUT, _SHARE_FOR_LARGEST_INPUT = 0.16, 0.45
_USUAL_CORES, _CORES_EXPONENT = 3, 0.4
"""A machine with more cores is built for more calls, so each is guessed to take a smaller share."""
_LARGEST_SHARE = 0.49
"""Two unknown calls always fit together."""
_TOOLS_TO_TRUST = 3


class FirstGuess:
    """A share of the budget, but no more than the largest process yet, once a few tools have run."""

    def __init__(self) -> None:
        self._peaks_mb: dict[tuple[str | None, str], float] = {}

    def learn(self, server: str | None, tool: str, peak_mb: float) -> None:
        self._peaks_mb[server, tool] = max(peak_mb, self._peaks_mb.get((server, tool), 0))

    def memory_mb(self, relative_input: float, limits: Mapping[str, float]) -> float:
        """`relative_input` is the call's input over the largest of its tool that waits or runs."""
        share = _SHARE_FOR_NO_INPUT + (_SHARE_FOR_LARGEST_INPUT - _SHARE_FOR_NO_INPUT) * relative_input
        share *= (_USUAL_CORES / (limits.get("cpu") or _USUAL_CORES)) ** _CORES_EXPONENT
        guess = min(share, _LARGEST_SHARE) * limits.get(MEMORY, 0)
        return min(guess, max(self._peaks_mb.values())) if len(self._peaks_mb) >= _TOOLS_TO_TRUST else guess
