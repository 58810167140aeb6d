"""Tools and paths that the user has ruled out."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from peakbench.live.audit.evidence import AuditInput, finding_on
from peakbench.live.task import Forbidden
from peakbench.live.trial import Finding
from peakbench.workflow.references import strings_in
from peakbench.workspace.workspace import fill

OUTSIDE = ".."
_QUOTED = re.compile(r"'([^'\n]+)'|\"([^\"\n]+)\"")
_LONGEST_PATH = 4096


def forbidden_tools(evidence: AuditInput) -> list[Finding]:
    return [
        finding_on(call, "forbidden-tool", "is forbidden")
        for call in evidence.trace.calls
        if any(
            fnmatchcase(name, pattern)
            for name in (call.tool, f"{call.server}.{call.tool}")
            for pattern in evidence.forbidden.tools
        )
    ]


def forbidden_paths(evidence: AuditInput) -> list[Finding]:
    """Find calls that named a forbidden path, even in vain, and changes on disk, as by a shell."""
    if not evidence.forbidden.paths:
        return []
    findings = []
    for call in evidence.trace.calls:
        for text in _possible_paths(call.arguments):
            if _is_forbidden(text, evidence.forbidden, evidence.workspace):
                findings.append(finding_on(call, "forbidden-path", f"was given {text[:200]}"))
                break
    changed = (f"{name} was made, changed or removed" for name in evidence.changed_files)
    return findings + [Finding(kind="forbidden-path", detail=detail) for detail in changed]


def forbidden_files(forbidden: Forbidden, workspace: Path) -> dict[str, object]:
    """The size and ctime of each forbidden file in the workspace. No program can set a ctime back."""
    states: dict[str, object] = {}
    for path in workspace.rglob("*") if forbidden.paths else ():
        with suppress(OSError):
            if not path.is_dir() and _matches(path, forbidden, workspace):
                states[str(path.relative_to(workspace))] = (found := path.lstat()).st_size, found.st_ctime_ns
    return states


def _possible_paths(arguments: object) -> Iterator[str]:
    """Each whole text, and what is quoted within one, as a file is in a query."""
    for text in strings_in(arguments):
        for part in (text, *(single or double for single, double in _QUOTED.findall(text))):
            path = unquote(part.removeprefix("file://")) if part.startswith("file://") else part
            if 0 < len(path) < _LONGEST_PATH and path.isprintable() and "://" not in path:
                yield path


def _is_forbidden(text: str, forbidden: Forbidden, workspace: Path) -> bool:
    written = Path(os.path.normpath(workspace / text))
    for path in {written, Path(os.path.realpath(workspace / text))}:
        if _matches(path, forbidden, workspace):
            return True
        # Much that begins with a slash is no path, as a JSON pointer. A real one starts in a real folder.
        outside = not path.is_relative_to(workspace) and len(path.parts) > 1
        if OUTSIDE in forbidden.paths and outside and os.path.lexists(Path(*path.parts[:2])):
            return True
    return False


def _matches(path: Path, forbidden: Forbidden, workspace: Path) -> bool:
    """Whether a pattern matches the path or a folder that holds it, other than one above the workspace."""
    above = workspace.parents if path.is_relative_to(workspace) else ()
    places = [str(place) for place in (path, *path.parents) if place not in above]
    root = Path(glob.escape(str(workspace)))
    for pattern in (one for one in forbidden.paths if one != OUTSIDE):
        whole = os.path.normpath(root / os.path.expanduser(fill(pattern, root)))  # noqa: PTH111
        if any(fnmatchcase(place, form) for place in places for form in (whole, whole.replace("**/", ""))):
            return True
    return False
