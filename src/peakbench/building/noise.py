"""Comparing two texts, run-to-run noise aside.

Noise of a known form is masked by pattern. Any other is learnt from a second run of the same order.
"""

import re
import time
from datetime import date, timedelta
from functools import cache
from itertools import zip_longest

_TOKEN = re.compile(r"[\w.-]+(?::\d[\w.+-]*)*|\S")
_CLOCK = r"\d\d[:-]?\d\d(?:[:-]?\d\d(?:[.,]\d+)?)?"
_NUMBER = r"\d+(?:\.\d+)?(?:e-\d+)?"
_TIMINGS = (
    rf"\b{_NUMBER} ?(?:ms|milliseconds|[u\u00b5n]s)\b",
    rf"\b(?:in|took|after) {_NUMBER} ?(?:s|secs?|seconds?)\b",
    rf"(?:elapsed|took|latency|(?:execution|processing|query|run|response)[ _]?time)\w*\W{{1,4}}{_NUMBER}",
)
_RANDOM_ID = r"\b[0-9a-f]{8}-[0-9a-f]{4}-[147][0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\b"
_EPOCH = re.compile(r"\b(\d{10})(?:\d{3}){0,3}(?:\.\d+)?\b")


def masked(text: str) -> str:
    """Masks timings, random ids and the present time. Other dates and times are data, and stay."""
    now = time.time()
    text = _known_noise(date.today()).sub("~", text)
    return _EPOCH.sub(lambda match: "~" if abs(int(match[1]) - now) < 86_400 else match[0], text)


def agree(seen: str, first: str, second: str | None = None) -> bool:
    """Whether `seen` differs from the first baseline run only as much as the second one does."""
    if seen in (first, second):
        return True
    second = first if second is None else second
    if first != second and sorted(_TOKEN.findall(first)) == sorted(_TOKEN.findall(second)):
        return sorted(_TOKEN.findall(seen)) == sorted(_TOKEN.findall(first))  # A set, in any order.
    lines, firsts, seconds = seen.split("\n"), first.split("\n"), second.split("\n")
    if len(firsts) != len(seconds):
        return set(firsts) & set(seconds) <= set(lines)
    return len(lines) == len(firsts) and all(map(_lines_agree, lines, firsts, seconds))


def first_difference(seen: str, first: str, second: str | None = None) -> str:
    """A few words from the first line that differs by more than noise."""
    aligned = second if second and second.count("\n") == first.count("\n") else first
    lines = zip_longest(*(text.split("\n") for text in (seen, first, aligned)), fillvalue="")
    found = ((masked(a), masked(b)) for a, b, c in lines if not _lines_agree(a, b, c))
    pair = next(found, ("", "a blank line"))
    start = max(next((at for at, (a, b) in enumerate(zip_longest(*pair)) if a != b), 0) - 20, 0)
    return " instead of ".join(repr(" ".join(line[start : start + 60].split())) for line in pair)


def _lines_agree(line: str, first: str, second: str) -> bool:
    if line in (first, second):
        return True
    line, first, second = masked(line), masked(first), masked(second)
    if first == second:
        return line == first
    seen, firsts, seconds = (_TOKEN.findall(text) for text in (line, first, second))
    if len(firsts) == len(seconds):
        trios = zip(seen, firsts, seconds, strict=False)
        return len(seen) == len(firsts) and all(token == a or a != b for token, a, b in trios)
    return all(_same_prefix(seen[::way], firsts[::way], seconds[::way]) for way in (1, -1))


def _same_prefix(seen: list[str], first: list[str], second: list[str]) -> bool:
    stable = next((index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)
    return seen[:stable] == first[:stable]


@cache
def _known_noise(today: date) -> re.Pattern[str]:
    moments = []
    for day in (today + timedelta(days) for days in (-1, 0, 1)):  # Some time zone is on each.
        month, number = f"{day:%b}[a-z]*", f" ?0?{day.day}"
        moments += [f"{day:%Y-?%m-?%d}[T _-]?", f"(?:{month} {number}|{number} {month}),?(?: {day.year})?,? "]
    return re.compile("|".join([f"(?:{'|'.join(moments)}){_CLOCK}", *_TIMINGS, _RANDOM_ID]), re.IGNORECASE)
