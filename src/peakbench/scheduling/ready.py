"""Finding the best ready step that fits without looking at every one."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from operator import le

Vector = tuple[int, ...]
_MAX_BANDS = 512


class ReadySteps:
    """The steps that are ready, as an integer with a bit for each. The best step has the highest bit.

    A scan of the ready steps at every release would take minutes on a wide workflow. One `&` for each
    resource sifts 20,000 of them in about a microsecond.
    """

    def __init__(self, claims: Sequence[Vector]) -> None:
        """`claims` holds each step's, by rank."""
        self._claims = claims[::-1]
        self._bands = [_Bands(amounts) for amounts in zip(*self._claims, strict=True)]
        self._ready = 0

    def add(self, rank: int) -> None:
        self._ready |= 1 << (len(self._claims) - 1 - rank)

    def take(self, free: Collection[int]) -> int | None:
        """Removes and returns the lowest rank whose claim is within `free`."""
        candidates = self._ready
        for bands, amount in zip(self._bands, free, strict=True):
            candidates &= bands.may_fit(amount)
        while candidates:
            bit = candidates.bit_length() - 1
            if all(map(le, self._claims[bit], free)):
                self._ready ^= 1 << bit
                return len(self._claims) - 1 - bit
            candidates ^= 1 << bit
        return None


class _Bands:
    """The steps in bands by their claim on one resource. A set for each amount would be too large."""

    def __init__(self, amounts: Sequence[int]) -> None:
        ordered = sorted(range(len(amounts)), key=amounts.__getitem__)
        width = len(ordered) // _MAX_BANDS + 1
        self._least = [amounts[bit] for bit in ordered[::width]]
        self._up_to = [0]
        bits = bytearray(len(ordered) // 8 + 1)  # Setting a bit of an int would copy the whole of it.
        for start in range(0, len(ordered), width):
            for bit in ordered[start : start + width]:
                bits[bit >> 3] |= 1 << (bit & 7)
            self._up_to.append(int.from_bytes(bits, "little"))

    def may_fit(self, free: int) -> int:
        """Returns the bits of all steps that fit, and perhaps of some in one band that do not."""
        return self._up_to[bisect_right(self._least, free)]
