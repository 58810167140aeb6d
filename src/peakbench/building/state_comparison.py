"""Comparing the states of a workspace by their files' canonical content."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path

from peakbench.building import noise
from peakbench.building.canonical_content import canonical_file, canonical_repository
from peakbench.building.snapshots import Blobs, Snapshots, State

_COMPANION = re.compile(r"(/?\.git)/.*|(-wal|-shm|-journal|\.wal)$")
_TOOL_CACHES = re.compile(r"(^|/)(__pycache__|\.pytest_cache|\.ruff_cache|\.mypy_cache)(/|$)")
_PRESENT = "present"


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
            if not noise.agree(found, expected, other):
                return f"{name} holds {noise.first_difference(found, expected, other)}"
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
            if text is None and (name in self.stores or path.name == ".git" or _is_duckdb(path)):
                self.unread.add(name)
                return _PRESENT
        return " ".join(sorted(_contents(parts).values())) if text is None else text


def _is_duckdb(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def _units(state: State) -> dict[str, State]:
    units: dict[str, State] = defaultdict(dict)
    for path, entry in state.items():
        if not _TOOL_CACHES.search(path):
            units[unit_of(path) if unit_of(path) in state else path][path] = entry
    return dict(units)


def _contents(parts: State) -> dict[str, str]:
    return {path: entry.content for path, entry in parts.items()}
