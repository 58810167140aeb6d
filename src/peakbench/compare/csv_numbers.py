"""Numbers as spreadsheets write them, with either decimal mark."""

import math
import re
from collections.abc import Iterable

_UNKNOWN = {"", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{_OTHER[mark]}\s'\u2019]\d{{3}})+"
    return re.compile(rf"\+?(?=[{mark}]?\d)(?:{grouped}|\d*)(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?")


_PATTERNS = {mark: _pattern(mark) for mark in _OTHER}


def is_unknown(text: str) -> bool:
    return text.lower() in _UNKNOWN


def readings(text: str) -> dict[str, float]:
    """Its value under each decimal mark that it can have: 1,234 has two, and a word has none."""
    found = {
        mark: float(re.sub(rf"[{_OTHER[mark]}\s'\u2019]", "", text).replace(",", "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in found.items() if math.isfinite(value)}


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those numbers that can be read in only one way."""
    return {mark for found in map(readings, texts) if len(found) == 1 for mark in found}
