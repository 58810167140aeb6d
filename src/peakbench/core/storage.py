"""Writing files so that a kill or a full disk never leaves half of one."""

import glob
import hashlib
import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))


def fingerprint(value: object) -> str:
    """A short digest of JSON data, in which the order of keys counts."""
    return hashlib.sha256(json.dumps(value, separators=(",", ":")).encode()).hexdigest()[:16]


def check_format(found: object, known: int, place: Path | str) -> None:
    if found != known:
        raise InputError(f"{place}: format {found!r} is unknown; upgrade peakbench")


def distinct(paths: Iterable[Path]) -> list[Path]:
    """Drops paths that lead to the same file as another."""
    return list({path.resolve(): path for path in paths}.values())


def cache_folder(name: str) -> Path:
    """Where results that can be made again are kept; PEAKBENCH_CACHE moves it."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("PEAKBENCH_CACHE") or user_cache_path("peakbench")) / name


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a hidden file to fill, which then replaces `path` in one step."""
    partial = path.with_name(f".{path.name[:40]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:  # A failed write names no file, or only the hidden one.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, text: str) -> None:
    content = text.encode(errors="backslashreplace")
    # /dev/stdout, /dev/null and a pipe are written to. Replacing one would take it from every program.
    if path.parent in _DEVICE_FOLDERS or path.is_fifo():
        path.write_bytes(content)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


@contextmanager
def sole_writer(folder: Path, file_name: str = "") -> Iterator[None]:
    """Refuses a second process in `folder`, or on one file of it, and clears what a killed one began.

    The system frees the lock when its holder dies.
    """
    from filelock import FileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, where a folder is needed")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / (f".{file_name}.lock" if file_name else ".lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder / file_name}: another peakbench command is writing here") from None
    try:
        for partial in folder.glob(f".{glob.escape(file_name[:40]) or '*'}.{'[0-9a-f]' * 8}.partial"):
            partial.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


def append_line(file: io.FileIO, record: object) -> None:
    """Adds all of a JSON line or, if the disk fills, none of it."""
    line, written = json.dumps(record, separators=(",", ":")).encode() + b"\n", 0
    try:
        while written < len(line):
            written += file.write(line[written:])
    except OSError as error:
        if written:
            file.truncate(file.tell() - written)
        raise OSError(error.errno, error.strerror, str(file.name)) from None


class Journal:
    """An append-only JSON Lines file. A last line that a kill cut short counts as never written."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Iterator[Any]:
        if not self.path.is_file():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if not line.endswith(b"\n"):
                    return
                try:
                    yield json.loads(line)
                except (ValueError, RecursionError):
                    raise InputError(f"{self.path}:{number}: this line is damaged") from None

    def write(self, records: Iterable[object]) -> None:
        """Replaces all the lines in one step."""
        write_atomically(self.path, "".join(json.dumps(record) + "\n" for record in records))

    def append(self, record: object) -> None:
        """Adds a line, unbuffered, so that it survives a kill of this process."""
        with open(self.path, "a+b", buffering=0, opener=_without_following) as file:
            size = file.tell()
            file.seek(max(size - 1, 0))
            if size and file.read(1) != b"\n":
                file.seek(0)
                file.truncate(file.readall().rfind(b"\n") + 1)
            append_line(file, record)


def _without_following(path: str, flags: int) -> int:
    """Opens a file but no symbolic link, which in a stranger's run could point to any file."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o666)
