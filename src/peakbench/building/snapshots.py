"""Snapshots of a workspace, restored in place so that running servers keep their working folder."""

import hashlib
import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from peakbench.core.storage import replacing

FOLDER = "folder"
LINK = "link:"
# A file changed this recently may change again without its times moving.
_CLOCK_TICK_NS = 20_000_000


class SnapshotEntry(NamedTuple):
    """One file, folder or link."""

    content: str
    """The digest of a file's bytes, FOLDER, or LINK and a target."""
    mode: int
    modified_ns: int

    @property
    def is_file(self) -> bool:
        return self.content != FOLDER and not self.content.startswith(LINK)


State = dict[str, SnapshotEntry]
"""A workspace's files, folders and links, by relative path."""


def changed_paths(before: State, after: State) -> set[str]:
    """Paths made, removed or written, even if with the same bytes."""
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


class Blobs:
    """A folder of files, each named by the digest of its bytes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, path: Path, digest: str = "") -> str:
        digest = digest or _digest(path)
        if not (self.folder / digest).exists():
            with replacing(self.folder / digest) as partial:
                shutil.copyfile(path, partial)
        return digest


class Snapshots:
    """Takes and restores the states of one folder. The files' bytes are kept in `blobs`."""

    def __init__(self, folder: Path, blobs: Blobs) -> None:
        self.folder = folder
        self.blobs = blobs
        self._digests: dict[str, tuple[tuple[int, ...], str]] = {}

    def take(self) -> State:
        return self._read(self._content)

    def total_bytes(self) -> int:
        return sum(path.lstat().st_size for path in self.folder.rglob("*"))

    def _read(self, content_of: Callable[[str, os.stat_result], str]) -> State:
        state = {}
        for parent, folders, files in os.walk(self.folder):
            for path in (Path(parent, name) for name in folders + files):
                with suppress(FileNotFoundError):  # A server removed its temporary file meanwhile.
                    name, found = str(path.relative_to(self.folder)), path.lstat()
                    if stat.S_ISDIR(found.st_mode):
                        state[name] = SnapshotEntry(FOLDER, 0, 0)
                    elif stat.S_ISLNK(found.st_mode):
                        state[name] = SnapshotEntry(f"{LINK}{path.readlink()}", 0, 0)
                    elif stat.S_ISREG(found.st_mode):
                        digest = content_of(name, found)
                        state[name] = SnapshotEntry(digest, found.st_mode & 0o777, found.st_mtime_ns)
        return state

    def restore(self, state: State) -> None:
        def content_of(name: str, found: os.stat_result) -> str:
            """A file that is about to be replaced anyway is neither read nor copied."""
            may_stay = name in state and state[name].modified_ns == found.st_mtime_ns
            return self._content(name, found) if may_stay else ""

        present = self._read(content_of)
        changed = sorted(changed_paths(present, state))
        for name in reversed(changed):
            if name in present and present[name].content == FOLDER:
                shutil.rmtree(self.folder / name)
            elif name in present:
                (self.folder / name).unlink(missing_ok=True)
        for name in changed:
            if name in state:
                self._write(name, state[name])

    def _content(self, name: str, found: os.stat_result) -> str:
        signature, digest = self._digests.get(name, ((), ""))
        if signature != _signature(found):
            settled = time.time_ns() - found.st_mtime_ns > _CLOCK_TICK_NS
            digest = self.blobs.add(self.folder / name)
            self._digests[name] = (_signature(found) if settled else (), digest)
        return digest

    def _write(self, name: str, entry: SnapshotEntry) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry.content == FOLDER:
            path.mkdir(exist_ok=True)
        elif not entry.is_file:
            path.symlink_to(entry.content.removeprefix(LINK))
        else:
            shutil.copyfile(self.blobs.folder / entry.content, path)
            path.chmod(entry.mode)
            os.utime(path, ns=(entry.modified_ns, entry.modified_ns))
            self._digests[name] = (_signature(path.stat()), entry.content)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _signature(found: os.stat_result) -> tuple[int, ...]:
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
