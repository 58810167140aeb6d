"""All that a workflow would start, write and call, for a person to read before agreeing to it."""

import json
import re
import shlex
from collections.abc import Mapping
from urllib.parse import urlsplit

from peakbench.core.errors import printable
from peakbench.core.secrets import is_secret
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.model import Workflow

_URL_PASSWORD = re.compile(r"(://[^/:@\s]*:)[^/@\s]+(?=@)")


def disclosure(
    workflow: Workflow, specs: Mapping[str, ServerSpec], more: Mapping[str, list[str]] | None = None
) -> str:
    """List the servers, inputs and calls in full, with control characters escaped and no variables.

    `more` adds or replaces lists, by their titles.
    """
    parts = {
        "starts these servers": [f"{name}: {_launch(spec)}" for name, spec in specs.items()],
        "makes these files in a new folder": [
            f"{path}: {_json(made.to_data())}" for path, made in workflow.inputs.items()
        ],
        "makes these calls": [
            f"{name}: {'/'.join(filter(None, [step.server, step.tool]))} {_json(step.arguments)}"
            for name, step in workflow.steps.items()
        ],
        **(more or {}),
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
    shown = map(_without_secrets, ["", *words], words)
    reach = "sandboxed" if spec.confined else "NOT sandboxed: it can reach your files and the network"
    return f"{shlex.join(shown)} ({reach})"


def _without_secrets(before: str, word: str) -> str:
    """Hide a word that follows a secret's flag, what follows a secret's name in it, and a URL's password."""
    if re.fullmatch(r"-[\w-]+", before) and is_secret(before):
        return "..."
    ends = (found.end() for found in re.finditer(r"([\w-]+)[=:]", word) if is_secret(found[1]))
    return _URL_PASSWORD.sub(r"\1...", f"{word[:end]}..." if (end := next(ends, 0)) else word)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
