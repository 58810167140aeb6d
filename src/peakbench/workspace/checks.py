"""Judging a workspace by a workflow's checks."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError, suggestion
from peakbench.workflow.checks import Check
from peakbench.workflow.references import as_text, value_at
from peakbench.workspace import file_content

_GROUPED_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?")
_NUMBER = re.compile(r"(?:(?<![\w.])-)?(?:\d+(?:\.\d+)?|(?<!\w)\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_GIT_COMMANDS = {
    "log": ["log", "--format=%B"],
    "branch": ["branch", "--show-current"],
    "branches": ["branch", "--format=%(refname:short)"],
    "tags": ["tag"],
    "status": ["status", "--porcelain", "--ignore-submodules=all"],
    "files": ["ls-tree", "-r", "--name-only", "HEAD"],
}


def failed_checks(checks: Iterable[Check], workspace: Path) -> list[str]:
    """Why each failing check fails; empty when the workspace passes."""
    return [fault for check in checks if (fault := check_fault(check, workspace))]


def require_programs(checks: Iterable[Check]) -> None:
    """Refuses checks that this machine cannot judge, which would else pass for failed ones."""
    for check in checks:
        needed = ["ffprobe", "ffmpeg"] if check.media else ["tesseract"] if check.image == "text" else []
        if missing := [program for program in needed if not shutil.which(program)]:
            raise InputError(f"the check of {check.file} needs the program {missing[-1]}; install it")


def check_fault(check: Check, workspace: Path) -> str | None:
    """Why the check fails, or None. A link that leaves the workspace counts as no file."""
    require_programs([check])
    root = workspace.resolve()
    literal = root / check.file
    found = [literal] if literal.exists() else sorted(root.glob(check.file))
    found = [path for path in found if path.exists() and path.resolve().is_relative_to(root)]
    if check.absent:
        return f"{found[0].relative_to(root)}: it should not exist" if found else None
    faults = [
        f"{one.relative_to(root)}: {fault}" for one in found if (fault := _file_fault(check, one, root))
    ]
    if len(found) - len(faults) >= check.count:
        return None
    if faults:
        return faults[0]
    return f"{check.file}: " + (f"{len(found)} files, not {check.count}" if found else "no such file")


def _file_fault(check: Check, path: Path, root: Path) -> str | None:
    try:
        return next(_faults(check, path, root), None)
    except file_content.UNREADABLE as error:
        return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def _faults(check: Check, path: Path, root: Path) -> Iterator[str]:
    if check.min_bytes and (size := path.stat().st_size) < check.min_bytes:
        yield f"{size} bytes, fewer than {check.min_bytes}"
    if check.min_width or check.min_height:
        width, height = file_content.image_size(path)
        if width < (check.min_width or 0) or height < (check.min_height or 0):
            yield f"the image is only {width} x {height}"
    if check.reads_content:
        value = _selected(check, path, root)
        text = as_text(value)
        for fault in _content_faults(check, value, text):
            opening = " ".join(text[:400].split())
            yield f"{fault}; it {'holds' if len(opening) <= 120 else 'begins with'} {opening[:120]!r}"


def _selected(check: Check, path: Path, root: Path) -> Any:
    if check.compared_file:
        if not (other := (root / check.compared_file).resolve()).is_relative_to(root) or not other.is_file():
            raise LookupError(f"there is no {check.compared_file} to compare it with")
        return file_content.read_apart("image", path, f"likeness {file_content.readable(other)}")
    for reader in ("pdf", "image", "media"):
        if fact := getattr(check, reader):
            return file_content.read_apart(reader, path, fact)
    if check.json_path is not None:
        return value_at(json.loads(file_content.read_bytes(path)), check.json_path)
    if check.sql is not None:
        return file_content.query(path, check.sql)
    if check.cell is not None:
        sheets = file_content.workbook_cells(path)
        sheet, _, address = check.cell.rpartition("!")
        if (sheet := sheet.strip("'") or next(iter(sheets), "")) not in sheets:
            raise LookupError(f"there is no sheet {sheet!r}{suggestion(sheet, sheets)}")
        return sheets[sheet].get(address.upper(), "")
    if check.git is None:
        return file_content.raw_text(path) if check.raw else file_content.visible_text(path)
    if check.git.startswith("log "):
        return file_content.git(path, *_GIT_COMMANDS["log"], check.git.removeprefix("log "), "--")
    return file_content.git(path, *_GIT_COMMANDS.get(check.git, ["cat-file", "blob", check.git]))


def _content_faults(check: Check, value: Any, text: str) -> Iterator[str]:
    plain = _normalised(text)
    if check.equals is not None and value != check.equals and plain != _normalised(as_text(check.equals)):
        yield f"it does not equal {check.equals!r}"
    yield from (f"{phrase!r} is missing" for phrase in check.contains if _normalised(phrase) not in plain)
    yield from (f"{phrase!r} should not be there" for phrase in check.lacks if _normalised(phrase) in plain)
    position = 0
    for phrase in check.in_order:
        if (position := plain.find(_normalised(phrase), position)) < 0:
            yield f"{phrase!r} is missing or out of order"
        position += len(_normalised(phrase))
    for pattern in check.matches:
        if not _is_found(pattern, text):
            yield f"nothing matches {pattern!r}"
    if check.at_least is not None or check.at_most is not None:
        yield from _range_faults(check, text.strip())
    numbers = _numbers_in(text) if check.near else []
    for wanted in check.near:
        decimals = max(0, -int(Decimal(repr(wanted)).normalize().as_tuple().exponent))
        within = 0.5 / 10**decimals if check.within is None else check.within
        nearest = min(numbers, key=lambda number: abs(number - wanted), default=None)
        if nearest is None or abs(nearest - wanted) > within * (1 + 1e-9):
            yield f"no number is within {within:g} of {wanted:.15g} (the nearest is {nearest})"


def _range_faults(check: Check, text: str) -> Iterator[str]:
    if not _NUMBER.fullmatch(text):
        yield "it is not one number"
    elif check.at_least is not None and float(text) < check.at_least:
        yield f"it is less than {check.at_least:.15g}"
    elif check.at_most is not None and float(text) > check.at_most:
        yield f"it is more than {check.at_most:.15g}"


def _is_found(pattern: str, text: str) -> bool:
    """Search in a process of its own, since nothing else can stop a pattern that backtracks without end."""
    search = (
        f"import json, re, signal; signal.alarm({file_content.TIMEOUT_S + 5}); "  # In case we are killed.
        "print(bool(re.search(*json.loads(input()), re.I | re.M)))"
    )
    try:
        answer = subprocess.check_output(
            [sys.executable, "-I", "-S", "-c", search],
            input=json.dumps([pattern, text]).encode(),
            timeout=file_content.TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"the pattern {pattern!r} takes too long") from None
    return answer.strip() == b"True"


def _normalised(text: str) -> str:
    # Converters curl the quotation marks of the text that they are given.
    straight = re.sub("[\u201c\u201d]", '"', re.sub("[\u2018\u2019]", "'", text))
    return " ".join(straight.casefold().split())


def _numbers_in(text: str) -> list[float]:
    """Find the numbers. 1,234 counts both as one and as two, since only the file's author knows which."""
    text = text.replace("\u2212", "-")
    found = _GROUPED_NUMBER.findall(text) + _NUMBER.findall(text)
    return [float(number.replace(",", "")) for number in found]
