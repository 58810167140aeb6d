"""Guesses the memory of a workflow's call whose tool has never run. The figures were tuned on episodes."""

from collections.abc import Iterable, Mapping

from peakbench.admission.accounts import CallAccount
from peakbench.admission.state import MEMORY

_SHARE_FOR_NO_INPUT, _SHARE_FOR_LARGEST_INPUT = 0.06, 0.3
_USUAL_CORES, _CORES_EXPONENT = 3, 0.4
"""A machine with more cores is built for more calls, so each is guessed to take a smaller share."""
_NEW_SERVER_MB = 100
"""The size guessed for a fresh process of a server that has never started."""
_LARGEST_SHARE = 0.49
"""Two unknown calls always fit together."""
_TOOLS_TO_TRUST = 3


class FirstGuess:
    """A share of the budget, but no more than the largest process yet, once a few tools have run."""

    def __init__(self) -> None:
        self._peaks_mb: dict[tuple[str | None, str], float] = {}

    def learn(self, server: str | None, tool: str, peak_mb: float) -> None:
        self._peaks_mb[server, tool] = max(peak_mb, self._peaks_mb.get((server, tool), 0))

    def memory_mb(
        self,
        call: CallAccount,
        others: Iterable[CallAccount],
        is_new_server: bool,
        limits: Mapping[str, float],
    ) -> float:
        """The share grows with the call's input, beside those of its tool among `others`."""
        inputs_mb = [one.input_mb for one in others if one.model is call.model and one is not call]
        largest_mb = max([call.input_mb, *inputs_mb])
        # A call that has no like is taken to be of middle size.
        relative = 0.5 if not inputs_mb else call.input_mb / largest_mb if largest_mb else 1
        share = _SHARE_FOR_NO_INPUT + (_SHARE_FOR_LARGEST_INPUT - _SHARE_FOR_NO_INPUT) * relative
        share *= (_USUAL_CORES / (limits.get("cpu") or _USUAL_CORES)) ** _CORES_EXPONENT
        limit_mb = limits.get(MEMORY, 0)
        guess = min(share * limit_mb + (_NEW_SERVER_MB if is_new_server else 0), _LARGEST_SHARE * limit_mb)
        return min(guess, max(self._peaks_mb.values())) if len(self._peaks_mb) >= _TOOLS_TO_TRUST else guess
