"""Reading any JSON or YAML file that a user wrote, with errors that name the file, place and cause."""

import io
import json
import logging
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from peakbench.core import limits
from peakbench.core.errors import InputError, paste_hint

log = logging.getLogger(__name__)
T = TypeVar("T")
MAX_PROBLEMS_SHOWN = 8
_MAX_PROBLEMS_LISTED = 100_000
_adapter: Any = cache(TypeAdapter)


def read_text(path: Path) -> str:
    """Reads a UTF-8 file, with or without a byte-order mark."""
    log.debug("reading %s", path)
    try:
        with path.open("rb") as file:
            size = path.stat().st_size  # 0 for a pipe or a device, which may have no end.
            content = b"" if size > limits.MAX_BYTES else file.read(size or limits.MAX_BYTES + 1)
        if max(size, len(content)) > limits.MAX_BYTES:
            raise InputError(
                f"{path}: the file is larger than the limit of {limits.MAX_BYTES // limits.MB} MB"
            )
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text (byte {error.start}); save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_document(path: Path) -> Any:
    """Reads a JSON file, or a YAML file if its name ends so."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if path.suffix.lower() in (".yaml", ".yml"):
        from peakbench.core.yaml_parser import parse_yaml

        return parse_yaml(text, path)
    return parse_json(text, path)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Yields the number and value of each line that is not blank."""
    text = read_text(path)
    limits.check_values(text, path, limits.MAX_JSON_VALUES, "\n")
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip() in ("[", "{"):
            raise InputError(
                f"{path}:{number}: expected JSON Lines: each object whole on a line, and no list"
            )
        if line.strip():
            yield number, parse_json(line, path, first_line=number)


def read_as(kind: type[T], path: Path) -> T:
    return validate(kind, read_document(path), path)


def parse_json(text: str, source: Path | str, first_line: int = 1) -> Any:
    limits.check_values(text, source, limits.MAX_JSON_VALUES, ",[{")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"{source}:{first_line + error.lineno - 1}:{error.colno}"
        raise InputError(f"{place}: not valid JSON: {error.msg}{_json_hint(error)}") from None
    except RecursionError:
        raise limits.too_deep(source) from None
    except ValueError as error:
        place = f"{source}:{first_line}" if first_line > 1 else str(source)
        raise InputError(f"{place}: {str(error).partition('; use sys.')[0]}") from None
    limits.check_nesting(data, source)
    return data


def validate(kind: type[T], data: Any, source: Path | str) -> T:
    try:
        adapter: TypeAdapter[T] = _adapter(kind)
        return adapter.validate_python(data)
    except ValidationError as error:
        if error.error_count() > _MAX_PROBLEMS_LISTED:  # Listing them would take a kilobyte each.
            raise InputError(f"{source}: {error.error_count():,} of its values are wrong") from None
        # A list whose only item is wrong is also reported as too short, which would mislead.
        every = error.errors()
        found = [one for one in every if not (one["type"] == "too_short" and one["input"])] or every
        problems = [_describe(problem, source) for problem in found[:MAX_PROBLEMS_SHOWN]]
        if (more := len(found) - len(problems)) > 0:
            problems.append(f"and {more} more")
        raise InputError("\n".join(problems)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is repeated")
            seen.add(key)
    return data


def _json_hint(error: json.JSONDecodeError) -> str:
    text, position = error.doc, error.pos
    found = text[position : position + 1]
    if error.msg == "Extra data" and found in ("{", "["):
        return " (a second value begins here; a file of JSON Lines ends in .jsonl)"
    if "escape" in error.msg:
        return " (in a Windows path, write each \\ twice)"
    if found in ("/", "#"):
        return " (JSON has no comments; YAML has)"
    if found in ("'", "\u201c", "\u201d", "\u2018"):
        return ' (JSON needs straight double quotes: ")'
    if found == "," or (found in ("}", "]") and text[:position].rstrip().endswith(",")):
        return " (remove the extra comma)"
    return paste_hint(found * 3)


def _describe(problem: Any, source: Path | str) -> str:
    place: Sequence[str | int] = (*problem["loc"], *problem.get("ctx", {}).get("place", ()))
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    if problem["type"] == "missing":
        cause = "this field is required"
    elif problem["type"] in ("model_type", "dict_type"):
        cause = f"expected a mapping of names to values, not {_brief(problem['input'])}"
    elif problem["type"] == "too_short":
        cause = "this may not be empty"
    elif problem["type"] not in ("placed", "value_error"):
        cause = f"{cause.split(', unable to')[0]}, not {_brief(problem['input'])}"
    if isinstance(source, Path) and source.is_file():
        from peakbench.core.yaml_parser import line_of

        line = line_of(read_text(source), place)
        source = f"{source}:{line}" if line else source
    return ": ".join(filter(None, [str(source), ".".join(str(part)[:200] for part in place), cause[:2000]]))


def _brief(value: object) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    return "nothing" if value is None else repr(value)[:60]
