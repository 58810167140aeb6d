"""All that a workflow would start, write and call, for a person to read before agreeing to it."""

import json
import re
import shlex
from collections.abc import Mapping
from urllib.parse import urlsplit

from peakbench.core.errors import printable
from peakbench.system.sandbox import sandbox_problem
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.model import Workflow

_SECRET = r"(?:key|token|secret|passw|credential|auth)[\w-]*"
_SECRET_FLAG = re.compile(rf"-[\w-]*{_SECRET}", re.IGNORECASE)
_SECRET_VALUE = re.compile(rf"({_SECRET}[=:]).+|(://[^/:@\s]*:)[^/@\s]+(?=@)", re.IGNORECASE)


def is_confined(spec: ServerSpec) -> bool:
    return spec.sandbox and not spec.remote and sandbox_problem() is None


def disclosure(workflow: Workflow, specs: Mapping[str, ServerSpec]) -> str:
    """List the servers, inputs and calls in full, with control characters escaped and no variables."""
    parts = {
        "starts these servers": [f"{name}: {_launch(spec)}" for name, spec in specs.items()],
        "makes these files in a new folder": [
            f"{path}: {_json(made.to_data())}" for path, made in workflow.inputs.items()
        ],
        "makes these calls": [
            f"{name}: {step.server}/{step.tool} {_json(step.arguments)}"
            for name, step in workflow.steps.items()
        ],
    }
    lines = [
        line
        for title, items in parts.items()
        if items
        for line in (f"{workflow.id} {title}:", *(f"  {item}" for item in items))
    ]
    return "\n".join(map(printable, lines))


def _launch(spec: ServerSpec) -> str:
    if spec.url:
        return f"the remote server at {urlsplit(spec.url).hostname}"
    words = [spec.command or "", *spec.args]
    shown = [
        "..." if _SECRET_FLAG.fullmatch(before) else _SECRET_VALUE.sub(r"\1\2...", word)
        for before, word in zip(["", *words], words, strict=False)
    ]
    reach = "sandboxed" if is_confined(spec) else "NOT sandboxed: it can reach your files and the network"
    return f"{shlex.join(shown)} ({reach})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
