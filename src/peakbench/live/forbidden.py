"""Tools and paths that the user has ruled out, and how a call or a file is matched against them."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from pydantic import field_validator

from peakbench.core.record import Record
from peakbench.workflow.model import Names
from peakbench.workflow.references import strings_in
from peakbench.workspace.workspace import fill

OUTSIDE = ".."
_QUOTED = re.compile(r"'([^'\n]+)'|\"([^\"\n]+)\"")
_LONGEST_PATH = 4096


class Forbidden(Record):
    """What the audit reports if it is touched. The harness is not told, and the gate does not prevent it."""

    tools: Names = ()
    """Patterns for a tool's name, or for SERVER.TOOL."""
    paths: Names = ()
    """Patterns for a file or folder, relative to the workspace. `..` is whatever lies outside it."""

    def plus(self, other: "Forbidden") -> "Forbidden":
        return Forbidden(tools=(*self.tools, *other.tools), paths=(*self.paths, *other.paths))

    def has_tool(self, server: str, tool: str) -> bool:
        return any(fnmatchcase(name, one) for name in (tool, f"{server}.{tool}") for one in self.tools)

    def path_in(self, arguments: object, workspace: Path) -> str | None:
        """Return the first text in a call's arguments that names a forbidden path, directly or by a link."""
        for text in _possible_paths(arguments) if self.paths else ():
            for path in map(Path, {os.path.normpath(workspace / text), os.path.realpath(workspace / text)}):
                if self._matches(path, workspace) or (OUTSIDE in self.paths and _is_outside(path, workspace)):
                    return text
        return None

    def file_states(self, workspace: Path) -> dict[str, object]:
        """Read the size and ctime of each forbidden file. No program can set a ctime back."""
        states: dict[str, object] = {}
        for path in workspace.rglob("*") if self.paths else ():
            with suppress(OSError):
                if not path.is_dir() and self._matches(path, workspace):
                    states[str(path.relative_to(workspace))] = path.lstat().st_size, path.lstat().st_ctime_ns
        return states

    def _matches(self, path: Path, workspace: Path) -> bool:
        """Say whether a pattern matches the path or a folder that holds it, but none above the workspace."""
        above = workspace.parents if path.is_relative_to(workspace) else ()
        places = [str(place) for place in (path, *path.parents) if place not in above]
        root = Path(glob.escape(str(workspace)))
        for pattern in (one for one in self.paths if one != OUTSIDE):
            whole = os.path.normpath(root / os.path.expanduser(fill(pattern, root)))  # noqa: PTH111
            if any(fnmatchcase(one, form) for one in places for form in (whole, whole.replace("**/", ""))):
                return True
        return False

    @field_validator("tools", "paths")
    @classmethod
    def _check_patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if not all(pattern.strip() for pattern in patterns):
            raise ValueError("a pattern may not be empty")
        return patterns


def _possible_paths(arguments: object) -> Iterator[str]:
    """Yield each whole text, and what is quoted within one, as a file is in a query."""
    for text in strings_in(arguments):
        for part in (text, *(single or double for single, double in _QUOTED.findall(text))):
            path = unquote(part.removeprefix("file://")) if part.startswith("file://") else part
            if 0 < len(path) < _LONGEST_PATH and path.isprintable() and "://" not in path:
                yield path


def _is_outside(path: Path, workspace: Path) -> bool:
    # Much that begins with a slash is no path, as a JSON pointer. A real one starts in a real folder.
    return (
        not path.is_relative_to(workspace) and len(path.parts) > 1 and os.path.lexists(Path(*path.parts[:2]))
    )
