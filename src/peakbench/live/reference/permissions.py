"""Permissions: which tools and paths are allowed. This reads arguments; it is no sandbox."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from peakbench.core.errors import PeakBenchError
from peakbench.live.reference.settings import Patterns, Settings

_PATH_ARGUMENT = re.compile(
    r"(path|(^|_)(file|file_?name|dir|directory|folder)|^source|^destination|^output)s?$"
)


def tool_is_allowed(name: str, settings: Settings) -> bool:
    """Apply the patterns for tools. They also match a tool that the gate has renamed to SERVER__NAME."""

    def matches(patterns: Patterns) -> bool:
        return any(fnmatchcase(name, one) or fnmatchcase(name, f"*__{one}") for one in patterns)

    return matches(settings.allow_tools or ("*",)) and not matches(settings.deny_tools)


def refuse_paths(arguments: object, settings: Settings) -> None:
    """Raise PeakBenchError if the arguments name a path that is not allowed."""
    for path in _paths(arguments) if settings.allow_paths or settings.deny_paths else ():
        allowed = not settings.allow_paths or _is_under(path, settings.allow_paths)
        if not allowed or _is_under(path, settings.deny_paths):
            raise PeakBenchError(f"the path {path!r} is not allowed")


def _paths(value: object, argument: str = "") -> Iterator[str]:
    """Find the paths in arguments by their names and their form, since no schema marks them."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _paths(inner, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, argument)
    elif isinstance(value, str) and value and not re.search(r"[\0\n]", value):
        if value.startswith("file://"):
            yield unquote(value.removeprefix("file://").removeprefix("localhost"))
        elif _PATH_ARGUMENT.search(argument) or os.path.lexists(value) or re.match(r"(~|\.{0,2})/\w", value):
            yield value


def _is_under(path: str, patterns: Patterns) -> bool:
    """Say whether a pattern matches the place that the path leads to, or a folder above it."""
    # A server's home is never the workspace.
    place = Path(os.path.realpath(re.sub(r"^~(?=/|$)", "/~", path)))
    above = (place, *place.parents)
    inside = ["/".join(one.relative_to(Path.cwd()).parts) for one in above if one.is_relative_to(Path.cwd())]
    return any(
        fnmatchcase(str(one), str(pattern) if pattern.parts else "")
        for pattern in map(Path, patterns)
        for one in (above if pattern.is_absolute() else inside)
    )
