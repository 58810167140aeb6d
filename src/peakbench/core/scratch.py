"""Temporary folders. One that a killed command left is removed when the next is made."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _MARK = "peakbench-", ".in-use"


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    """Makes a temporary folder. A locked file beside it marks it as in use until this process ends."""
    _remove_abandoned(parent or tempfile.gettempdir())
    holder, name = tempfile.mkstemp(prefix=_PREFIX, suffix=".new", dir=parent)
    with os.fdopen(holder):
        fcntl.flock(holder, fcntl.LOCK_EX)
        mark = Path(name).rename(Path(name).with_suffix(_MARK))  # Only now, or another could find it free.
        try:
            mark.with_suffix("").mkdir(0o700)
            yield mark.with_suffix("")
        finally:
            _remove(mark)


def _remove_abandoned(parent: str) -> None:
    for mark in Path(parent).glob(f"{_PREFIX}*{_MARK}"):
        with suppress(OSError):
            if mark.lstat().st_uid == os.getuid():
                with mark.open("r+") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(mark)


def _remove(mark: Path) -> None:
    shutil.rmtree(mark.with_suffix(""), ignore_errors=True)
    mark.unlink(missing_ok=True)
