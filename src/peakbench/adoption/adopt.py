"""Moving a client's servers behind the gate. The client's own file is only ever read."""

import json
import os
import re
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError
from peakbench.core.storage import write_atomically
from peakbench.mcp.config import (
    check_entries,
    declared_inputs,
    find_servers,
    project_of,
)
from peakbench.mcp.config_syntax import read_client_file
from peakbench.mcp.config_variables import VARIABLE, input_variable, known_variables

FILE_NAME = "peakbench-gate.json"
_ENTRY_NAME = "peakbench"
_CODEX = "mcp_servers"


@dataclass(frozen=True)
class Adoption:
    path: Path
    copied: list[str]
    left: dict[str, str]
    """The servers that must stay in the client, each with the reason."""
    remote: list[str]
    entry: str
    """In the client's own syntax."""


def adopt(client_file: Path, out: Path | None = None) -> Adoption:
    """Adds to the gate's file if there is one, and never changes a server that is already in it."""
    out = (out or client_file.with_name(FILE_NAME)).resolve()
    if out == client_file.resolve() or out.suffix.lower() != ".json":
        raise InputError(f"--out {out}: the gate needs a file of its own, whose name ends in .json")
    data = read_client_file(client_file)
    section, entries = find_servers(data, client_file)
    for name, checked in check_entries(section, entries, client_file).items():
        if not checked.command and not checked.url:
            raise InputError(f"{client_file}: {section}.{name}: a server needs a command or a url")
    entries = {name: entry for name, entry in entries.items() if not _is_gate(entry)}
    left = {name: reason for name, entry in entries.items() if (reason := _why_not(entry))}
    moved = {name: entry for name, entry in entries.items() if name not in left}
    if not moved:
        raise InputError(f"{client_file}: it has no server that is not behind a gate and could be")
    if project_of(out) != project_of(client_file):
        moved = {name: _anchored(entry, project_of(client_file), section) for name, entry in moved.items()}
    document = _joined(out, section, moved)
    if inputs := declared_inputs(data):
        document["inputs"] = [
            *(old := declared_inputs(document)),
            *(new for new in inputs if new not in old),
        ]
    mask = os.umask(0o077)  # It holds the servers' keys.
    try:
        write_atomically(out, json.dumps(document, indent=2, ensure_ascii=False, default=str) + "\n")
    finally:
        os.umask(mask)
    remote = [name for name, entry in moved.items() if not entry.get("command")]
    return Adoption(out, list(moved), left, remote, _entry(out, section, document[section]))


def _is_gate(entry: dict[str, Any]) -> bool:
    words = [Path(str(word)).name for word in (entry.get("command"), *(entry.get("args") or ()))]
    return ("peakbench", "gate") in pairwise(words)


def _why_not(entry: dict[str, Any]) -> str:
    if entry.get("type") in ("sse", "ws"):
        return f"the gate does not speak the {entry['type']} transport"
    if "oauth" in entry:
        return "the gate cannot log in for you"
    # Behind the gate, a tool that the client was told to hide would come back.
    filters = [key for key in entry if re.fullmatch(r"(enabled|disabled|include|exclude)_?tools", key, re.I)]
    return next((f"the gate does not apply {key}" for key in filters if entry[key]), "")


def _anchored(entry: dict[str, Any], project: Path, section: str) -> dict[str, Any]:
    """Paths that were relative to the client's file must still lead to the same places."""
    own = {} if section == _CODEX else known_variables(project)
    text = VARIABLE.sub(lambda found: json.dumps(own.get(found[1], found[0]))[1:-1], json.dumps(entry))

    def absolute(word: Any, must_exist: bool = True) -> Any:
        if not isinstance(word, str) or word.startswith(("$", "~")):
            return word
        exists = os.path.isfile(project / word)  # noqa: PTH113 (a word may be too long to be a path)
        return str(project / word) if exists or not must_exist else word

    moved = json.loads(text)
    moved |= {key: absolute(moved[key], must_exist=False) for key in ("cwd", "envFile") if key in moved}
    if "cwd" not in moved and "command" in moved:
        moved["command"] = absolute(moved["command"])
        moved |= {"args": list(map(absolute, moved["args"]))} if moved.get("args") else {}
    return dict(moved)


def _joined(out: Path, section: str, moved: dict[str, Any]) -> dict[str, Any]:
    if not out.exists():
        return {section: moved}
    document = read_client_file(out)
    kept = document.get(section) if isinstance(document, dict) else None
    if not isinstance(kept, dict):
        raise InputError(f"{out}: this file exists and has no {section}; choose another with --out")
    check_entries(section, kept, out)
    for name in moved.keys() & kept.keys():
        if {**kept[name], "peakbench": None} != {**moved[name], "peakbench": None}:
            raise InputError(f"{out}: it has a different server named {name!r}; remove that, or use --out")
    return {**document, section: kept | {name: entry for name, entry in moved.items() if name not in kept}}


def _entry(out: Path, section: str, servers: dict[str, Any]) -> str:
    """A desktop client has no shell's PATH, so the command is absolute."""
    entry: dict[str, Any] = {"command": sys.executable, "args": ["-P", "-m", "peakbench", "gate", str(out)]}
    if section == _CODEX:
        names = [
            name
            for server in servers.values()
            for name in (
                *server.get("env_vars", ()),
                *server.get("env_http_headers", {}).values(),
                server.get("bearer_token_env_var"),
            )
        ]
        entry |= {"env_vars": list(dict.fromkeys(filter(None, names))), "startup_timeout_sec": 30}
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items() if value]
        return "\n".join([f"[{section}.{_ENTRY_NAME}]", *lines])
    if env := _variables(json.dumps(servers, default=str)):
        entry["env"] = env
    return json.dumps({section: {_ENTRY_NAME: entry}}, indent=2, ensure_ascii=False)


def _variables(text: str) -> dict[str, str]:
    """The client still fills these in, and hands them to the gate."""
    env = {}
    for found in VARIABLE.finditer(text):
        if found[1].startswith("input:"):
            env[input_variable(found[1].removeprefix("input:"))] = found[0]
        elif found[1] not in known_variables(Path()):
            reference, has_default, _ = found[1].partition(":-")
            env[reference.removeprefix("env:")] = f"${{{reference}{has_default}}}"
    return env
