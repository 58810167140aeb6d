"""Running one step of a workflow, and telling whether it failed."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from peakbench.mcp.client import Connection
from peakbench.mcp.results import CallResult
from peakbench.workflow.model import Step
from peakbench.workflow.references import as_text, resolve, strings_in

_FAILURE = re.compile(
    r"""\W{0,4}(
        ([\w-]+\ ){0,2}\w*(error|exception)(:(?!\ *[-\d.]+%?$)|\ [a-z]+ing\b)
        | error(\n|\ (while|in|during|occurred)\b) | an\ error\ occurred | traceback\ \(most
        | (failed|unable)\ to\ | ([\w-]+\ ){0,2}failed:(?!\ *0\b) | (cannot|could\ not)\ | no\ such\ [a-z]+:
        | invalid\ (?!\w+:\ *\d+$)
        | [^\n{"]{1,300}\ (does\ not\ exist|not\ found)(\.?$|\ in\ |[.:]\ )
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_FAILURE = 4000
_LARGEST_QUOTED_FILE = 2**24


async def run_step(
    step: Step, server: Connection, workspace: Path, results: Mapping[str, CallResult]
) -> tuple[CallResult, str | None]:
    """The result, and its failure if it reports one. Raises BadReference or ServerError."""
    arguments = step_arguments(step, workspace, results)
    result = await server.call(step.tool or "", arguments)
    return result, failure_in(result, arguments, workspace)


def step_arguments(step: Step, workspace: Path, results: Mapping[str, CallResult]) -> dict[str, Any]:
    return dict(resolve(step.arguments, str(workspace), results))


def failure_in(result: CallResult, arguments: Mapping[str, Any], workspace: Path) -> str | None:
    """The failure that a result reports, by its flag or, as many servers do, only in its text."""
    if result.is_error:
        return result.text.strip() or "the tool reported an error"
    text = result.text.strip() or as_text(result.data)
    if len(text) > _LONGEST_FAILURE or not (_FAILURE.match(text) or _reports_failure(result.data)):
        return None
    return None if _is_quoted(text, arguments, workspace) else text


def _reports_failure(data: Any) -> bool:
    if not isinstance(data, dict):
        return False
    return (
        data.get("success") is False
        or data.get("status") == "error"
        or (isinstance(data.get("error"), str | dict) and bool(data["error"]))
        or (data.keys() == {"result"} and _reports_failure(data["result"]))
    )


def _is_quoted(text: str, arguments: Mapping[str, Any], workspace: Path) -> bool:
    """Reading a log that begins with "Error:" is no failure, and neither is echoing an argument."""
    for argument in strings_in(dict(arguments)):
        if text in argument:
            return True
        try:
            path = (workspace / argument.removeprefix("file://")).resolve()
            readable = path.is_relative_to(workspace) and path.is_file()
            if readable and path.stat().st_size < _LARGEST_QUOTED_FILE and text.encode() in path.read_bytes():
                return True
        except (OSError, ValueError):  # Most arguments are no path.
            continue
    return False
