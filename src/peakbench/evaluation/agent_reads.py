"""Records the files and environment variables that a Python agent reads while it runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from peakbench.core.secrets import variables_identity
from peakbench.core.storage import cache_folder, fingerprint

Reads = dict[str, str | None]
"""The signature of each `$VARIABLE` and absolute path. None for a file that the agent itself writes."""

_watchers: list[dict[str, bool]] = []
"""For each `watching` block that is open, whether each variable or file was only read."""


def signature(name: str) -> str:
    """Returns a text that changes when the `$VARIABLE` or the file does. A secret counts by its name."""
    if name.startswith("$"):
        value = os.environ.get(name[1:])
        return "absent" if value is None else fingerprint(variables_identity({name[1:]: value}))
    with suppress(OSError, ValueError):
        status = Path(name).stat()
        return f"{status.st_size} bytes at {status.st_mtime_ns}"
    return "absent"


@contextmanager
def watching(reads: Reads) -> Iterator[None]:
    """Adds to `reads` what Python code reads within the block, and the files named to programs it starts."""
    _install_hook()
    seen: dict[str, bool] = {}
    _watchers.append(seen)
    os.environ.__class__ = _WatchedEnvironment
    try:
        yield
    finally:
        _watchers[:] = [other for other in _watchers if other is not seen]
        if not _watchers:
            os.environ.__class__ = os._Environ
        for name, only_read in list(seen.items()):
            if not only_read:
                reads[name] = None
            elif name not in reads and not name.startswith(
                ("/proc/", "/sys/", "/dev/", str(cache_folder("")))
            ):
                reads[name] = signature(name)


class _WatchedEnvironment(os._Environ):  # type: ignore[type-arg]
    def __getitem__(self, name: str) -> Any:
        for seen in _watchers:
            seen[f"${name}"] = True
        return super().__getitem__(name)


@cache
def _install_hook() -> None:
    sys.addaudithook(_on_event)  # Once, since a hook cannot be removed.


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _watchers and event == "open" and not isinstance(arguments[0], int):
        _note_file(arguments[0], only_read=not arguments[2] & (os.O_WRONLY | os.O_RDWR))
    elif _watchers and event == "os.rename":
        _note_file(arguments[1], only_read=False)
    elif _watchers and event == "subprocess.Popen":
        for word in filter(os.path.isfile, arguments[1]):
            _note_file(word, only_read=True)


def _note_file(path: str | bytes, only_read: bool) -> None:
    with suppress(OSError, ValueError):
        name = str(Path(os.fsdecode(path)).absolute())
        if (sys.pycache_prefix or "__pycache__") in name:
            name, only_read = source_from_cache(name), True
        for seen in _watchers:
            seen[name] = only_read and seen.get(name, True)
