"""Comparing a workspace's states by their files' canonical content, and texts, run-to-run noise aside.

Noise of a known form is masked by pattern. Any other is learnt from a second run of the same order.
"""

import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date, timedelta
from functools import cache
from itertools import zip_longest
from pathlib import Path

from peakbench.building.canonical_content import canonical_file, canonical_repository
from peakbench.building.snapshots import Blobs, Snapshots, State
from peakbench.workspace.file_content import is_duckdb

_COMPANION = re.compile(r"(/?\.git)/.*|(-wal|-shm|-journal|\.wal)$")
_TOOL_CACHES = re.compile(r"(^|/)(__pycache__|\.pytest_cache|\.ruff_cache|\.mypy_cache)(/|$)")
_PRESENT = "present"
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


def unit_of(path: str) -> str:
    """The unit that a path is part of: a repository's .git, a database with its logs, or itself."""
    return _COMPANION.sub(lambda match: match[1] or "", path)


class StateComparer:
    """Tells how two states differ. `scrub` removes from a file's text what is not to be compared.

    `stores` are files that a server keeps for itself. One in an unknown format is only listed in `unread`.
    """

    def __init__(self, blobs: Blobs, scrub: Callable[[str], str] = str, stores: Collection[str] = ()) -> None:
        self.blobs, self._scrub, self.stores = blobs, scrub, stores
        self.unread: set[str] = set()
        self._canonical_texts: dict[object, str] = {}

    def difference(self, seen: State, first: State, second: State | None = None) -> str | None:
        """How `seen` differs from the first baseline run, beyond what the second one does."""
        now, before, again = _units(seen), _units(first), _units(first if second is None else second)
        steady = before.keys() & again.keys()
        if missing := steady - now.keys():
            return f"{min(missing)} is missing"
        # Names that differ between the baseline runs are random, so only their number is known.
        if len(before) == len(again) != len(now):
            return f"{min(now.keys() - steady)} is extra" if len(now) > len(before) else "a file is missing"
        for name in sorted(steady):
            if _contents(now[name]) in (_contents(before[name]), _contents(again[name])):
                continue
            found, expected = self._canonical_text(name, now[name]), self._canonical_text(name, before[name])
            other = None if second is None else self._canonical_text(name, again[name])
            if not agree(found, expected, other):
                return f"{name} holds {first_difference(found, expected, other)}"
        return None

    def _canonical_text(self, name: str, parts: State) -> str:
        key = (name, *sorted(_contents(parts).items()))
        if key not in self._canonical_texts:
            self._canonical_texts[key] = self._scrub(self._read(name, parts))
        return self._canonical_texts[key]

    def _read(self, name: str, parts: State) -> str:
        with tempfile.TemporaryDirectory() as folder:
            Snapshots(Path(folder), self.blobs).restore(parts)
            path = Path(folder, name)
            if path.name == ".git" and path.is_dir():
                text = canonical_repository(path.parent)
            else:
                text = canonical_file(path) if name in parts and parts[name].is_file else None
            if text is None and (name in self.stores or path.name == ".git" or is_duckdb(path)):
                self.unread.add(name)
                return _PRESENT
        return " ".join(sorted(_contents(parts).values())) if text is None else text


def _units(state: State) -> dict[str, State]:
    units: dict[str, State] = defaultdict(dict)
    for path, entry in state.items():
        if not _TOOL_CACHES.search(path):
            units[unit_of(path) if unit_of(path) in state else path][path] = entry
    return dict(units)


def _contents(parts: State) -> dict[str, str]:
    return {path: entry.content for path, entry in parts.items()}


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
