"""Moving a client's servers behind the gate. The client's own file is only ever read."""

import json
import os
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from peakbench.adoption.restrictions import (
    ENTRY_NAME,
    PARALLEL_CALLS,
    TIMEOUTS,
    reasons_to_stay,
    rules_missed,
)
from peakbench.core.errors import InputError
from peakbench.core.storage import write_atomically
from peakbench.mcp.config import check_entries, declared_inputs, find_servers, project_of
from peakbench.mcp.config_syntax import read_client_file
from peakbench.mcp.config_variables import VARIABLE, input_variable, known_variables

FILE_NAME = "peakbench-gate.json"
_CODEX, _CODEX_TOOL_TIMEOUT_S = "mcp_servers", 60


@dataclass(frozen=True)
class Adoption:
    path: Path
    copied: list[str]
    left: dict[str, str]
    """The servers that must stay in the client, each with the reason."""
    entry: str
    """In the client's own syntax."""


def adopt(client_file: Path, out: Path | None = None) -> Adoption:
    """Copy the client's servers to the gate's file. The servers that this file already has are kept."""
    out = (out or client_file.with_name(FILE_NAME)).resolve()
    if out == client_file.resolve() or out.suffix.lower() != ".json":
        raise InputError(f"--out {out}: the gate needs a file of its own, whose name ends in .json")
    data = read_client_file(client_file)
    section, entries = find_servers(data, client_file)
    for name, checked in check_entries(section, entries, client_file).items():
        if not checked.command and not checked.url:
            raise InputError(f"{client_file}: {section}.{name}: a server needs a command or a url")
    entries = {name: entry for name, entry in entries.items() if not _is_gate(entry)}
    left = reasons_to_stay(client_file, data, entries)
    moved = {name: entry for name, entry in entries.items() if name not in left}
    behind = _joined(out, section, {})[section]
    if unsafe := rules_missed(client_file, data, behind) | {
        name: left[name] for name in left if name in behind
    }:
        reasons = "".join(f"\n{name}: {reason}." for name, reason in unsafe.items())
        raise InputError(f"{out}: move these servers from this file back to your client.{reasons}")
    if not moved:
        reasons = "".join(f"\nKeep {name} in your client: {reason}." for name, reason in left.items())
        raise InputError(f"{client_file}: no server is left that can go behind the gate.{reasons}")
    if project_of(out) != project_of(client_file):
        moved = {name: _anchored(entry, project_of(client_file), section) for name, entry in moved.items()}
    document = _joined(out, section, moved)
    document[section] = _keeping_calls_serial(document[section])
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
    return Adoption(out, list(moved), left, _entry(out, section, document[section]))


def _is_gate(entry: dict[str, Any]) -> bool:
    words = [Path(str(word)).name for word in (entry.get("command"), *(entry.get("args") or ()))]
    return ("peakbench", "gate") in pairwise(words)


def _keeping_calls_serial(entries: dict[str, Any]) -> dict[str, Any]:
    """If the gate's entry will allow parallel calls, give a lock to each server that did not allow them."""
    if not any(entry.get(PARALLEL_CALLS) for entry in entries.values()):
        return entries
    locked = {}
    for name, entry in entries.items():
        declared = entry.get("peakbench", {})
        locks = {"exclusive": {"*": name} | declared.get("exclusive", {})}
        locked[name] = entry if entry.get(PARALLEL_CALLS) else entry | {"peakbench": declared | locks}
    return locked


def _anchored(entry: dict[str, Any], project: Path, section: str) -> dict[str, Any]:
    """Make absolute the paths that were relative to the client's file."""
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
    """Write the client's entry for the gate. Its command is absolute, since a desktop client has no PATH."""
    entry: dict[str, Any] = {"command": sys.executable, "args": ["-P", "-m", "peakbench", "gate", str(out)]}
    for key in TIMEOUTS:
        stated = [server[key] for server in servers.values() if isinstance(server.get(key), int | float)]
        entry |= {key: max(stated)} if stated else {}
    entry |= {key: True for key in (PARALLEL_CALLS, "required") for one in servers.values() if one.get(key)}
    if section == _CODEX:
        if "tool_timeout_sec" in entry and not all("tool_timeout_sec" in one for one in servers.values()):
            entry["tool_timeout_sec"] = max(entry["tool_timeout_sec"], _CODEX_TOOL_TIMEOUT_S)
        startup_s = max(30, entry.get("startup_timeout_sec", 0), entry.pop("startup_timeout_ms", 0) / 1000)
        names = [
            name
            for server in servers.values()
            for name in (
                *server.get("env_vars", ()),
                *server.get("env_http_headers", {}).values(),
                server.get("bearer_token_env_var"),
            )
        ]
        entry |= {"env_vars": list(dict.fromkeys(filter(None, names))), "startup_timeout_sec": startup_s}
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items() if value]
        return "\n".join([f"[{section}.{ENTRY_NAME}]", *lines])
    if env := _variables(json.dumps(servers, default=str)):
        entry["env"] = env
    return json.dumps({section: {ENTRY_NAME: entry}}, indent=2, ensure_ascii=False)


def _variables(text: str) -> dict[str, str]:
    """List the variables that the client must still fill in and hand to the gate."""
    env = {}
    for found in VARIABLE.finditer(text):
        if found[1].startswith("input:"):
            env[input_variable(found[1].removeprefix("input:"))] = found[0]
        elif found[1] not in known_variables(Path()):
            reference, has_default, _ = found[1].partition(":-")
            env[reference.removeprefix("env:")] = f"${{{reference}{has_default}}}"
    return env
