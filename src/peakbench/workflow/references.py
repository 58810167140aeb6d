"""References in a step's arguments: ${workspace}, ${steps.ID.text} and ${steps.ID.data.KEY}."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from peakbench.core.errors import PeakBenchError, suggestion

# Any other ${...}, as in a shell script or a JavaScript template, is the tool's own business.
_REFERENCE = re.compile(r"\$\$\{|\$\{(workspace|steps\.[^{}]*)\}")
# These are too near to a reference to be anything else, and would reach the tool as they stand.
_MISTYPED_REFERENCE = re.compile(
    r"\$\{\{? *steps?\.[^{}\s$]{1,200}\.(?:text|data)\b[^{}\s$]{0,200} *\}*", re.IGNORECASE
)
_INDEX = re.compile(r"-?[0-9]{1,18}")
_STEP = re.compile(r"steps\.(?P<step>.+?)\.(?:(?P<text>text)|data(?P<path>[.\[].+)?)")
_FORMS = "write ${steps.ID.text} or ${steps.ID.data.KEY}"


class BadReference(PeakBenchError):
    """A reference is misspelt, or points to something that a result does not hold."""


class StepResult(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def data(self) -> Any:
        """The structured content, or None."""


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def referenced_steps(arguments: Any) -> dict[str, str]:
    """Each step that the arguments refer to, with the first reference to it."""
    found: dict[str, str] = {}
    for text in strings_in(arguments):
        for match in _REFERENCE.finditer(text):
            if match[1] not in (None, "workspace"):
                found.setdefault(_parse(match[1])["step"], match[0])
        if mistyped := _MISTYPED_REFERENCE.search(_REFERENCE.sub("\n", text)):
            raise BadReference(f"{mistyped[0]}: {_FORMS}, or start with $${{ to pass it as it is")
    return found


def resolve(value: Any, workspace: str, results: Mapping[str, StepResult]) -> Any:
    """The value with its references filled in. A string that is one reference keeps its JSON type."""
    if isinstance(value, dict):
        return {key: resolve(item, workspace, results) for key, item in value.items()}
    if isinstance(value, list):
        return [resolve(item, workspace, results) for item in value]
    if not isinstance(value, str):
        return value

    def value_of(match: re.Match[str]) -> Any:
        if match[1] is None:
            return "${"
        return workspace if match[1] == "workspace" else _look_up(match[1], results)

    if whole := _REFERENCE.fullmatch(value):
        return value_of(whole)
    return _REFERENCE.sub(lambda match: as_text(value_of(match)), value)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_json(text: str | bytes, default: Any = None) -> Any:
    """The data in a text that may or may not be JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return default


def value_at(data: Any, path: str) -> Any:
    """Follows keys and indexes, written items.0.name or items[0].name. Raises LookupError."""
    for key in filter(None, re.split(r"[.\[\]]", path)):
        if isinstance(data, str):  # Many servers wrap JSON text in a field of their result.
            data = as_json(data, data)
        if isinstance(data, dict) and key in data:
            data = data[key]
        elif isinstance(data, list) and _INDEX.fullmatch(key) and -len(data) <= int(key) < len(data):
            data = data[int(key)]
        elif isinstance(data, dict):
            raise LookupError(f"there is no key {key!r}{suggestion(key, data)}")
        else:
            raise LookupError(f"there is no {key!r} in {as_text(data)[:80]}")
    return data


def _parse(reference: str) -> re.Match[str]:
    if match := _STEP.fullmatch(reference):
        return match
    raise BadReference(f"${{{reference}}}: {_FORMS}")


def _leading_json(text: str) -> Any:
    """The JSON that is the whole text or its first lines: some servers add blocks of prose after it."""
    text = text.strip()
    try:
        data, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return None
    return data if end == len(text) or (isinstance(data, dict | list) and text[end] == "\n") else None


def _look_up(reference: str, results: Mapping[str, StepResult]) -> Any:
    parts = _parse(reference)
    if (result := results.get(parts["step"])) is None:
        raise BadReference(f"${{{reference}}}: step {parts['step']!r} has no result yet")
    if parts["text"]:
        return result.text
    cause = f"the result is not JSON; use ${{steps.{parts['step']}.text}}"
    for data in (result.data, _leading_json(result.text)):
        try:
            if data is not None:
                return value_at(data, parts["path"] or "")
        except LookupError as error:
            cause = str(error)
    raise BadReference(f"${{{reference}}}: {cause}")
