"""Finds the servers that must stay in the client, because the gate would lose a rule or could not reach them.

A client keeps its rules by a server's name, and behind the gate all servers have one name.
"""

import asyncio
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from peakbench.core.documents import read_text
from peakbench.core.errors import PeakBenchError
from peakbench.mcp.config import SECTIONS, is_disabled, project_of, read_config
from peakbench.mcp.config_syntax import read_client_file
from peakbench.mcp.raw_client import RawClient
from peakbench.mcp.rpc import part
from peakbench.workspace.workspace import Workspace

ENTRY_NAME = "peakbench"
TIMEOUTS = ("timeout", "tool_timeout_sec", "startup_timeout_sec", "startup_timeout_ms")
PARALLEL_CALLS = "supports_parallel_tool_calls"
_CREDENTIALS = ("headers", "http_headers", "env_http_headers", "bearer_token_env_var")
_KEPT = {
    *("type", "transport", "transportType", "name", "description", "version", "gallery", "enabled"),
    *("command", "args", "cwd", "env", "envFile", "env_vars", "url", "serverUrl", "httpUrl", "peakbench"),
    *(*_CREDENTIALS, *TIMEOUTS, PARALLEL_CALLS, "required"),
}
"""The keys of an entry that still hold behind the gate. Any other key may be a restriction."""
_ALLOW_LIST = re.compile(r"((enabled|include|allowed)_?)?tools", re.IGNORECASE)
_TOOL_RULE = re.compile(r"mcp__(?=([^\s,]+?)(?:__|[\s,]|$))|\bMcp\(([^:]+):|^([\w.-]+)(?:__|/)[\w*-]+$")
"""How clients name a tool in a rule. Each group is the server's part."""
_APPROVE_ALL = "enableAllProjectMcpServers"
_SERVER_LIST = re.compile(r"(disabled|denied|allowed)Mcp\w*Servers|mcp\.(excluded|allowed)|mcpAllowlist")
_SETTINGS_FILES = {
    ".claude": ("settings.json", "settings.local.json", "agents/*.md", "../.claude.json"),
    ".cursor": ("cli.json", "cli-config.json", "permissions.json"),
    ".vscode": ("settings.json",),
    ".gemini": ("settings.json",),
    ".codex": ("config.toml", "hooks.json"),
}
_MANAGED_CLAUDE_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_REACH_WITHIN_S = 10


Rule = tuple[Path, str, str]
"""A key or a string in a settings file: the file, its dotted place there, and its text."""


def reasons_to_stay(client_file: Path, data: Any, entries: dict[str, Any]) -> dict[str, str]:
    """Return, for each server that must not go behind the gate, the reason."""
    rules = _rules(client_file, data)
    reasons = {
        name: _in_entry(entry)
        or _in_projects(name, data)
        or _in_rules(name, rules)
        or (_unapproved(name, rules) if client_file.name == ".mcp.json" else "")
        or _why_unreachable(client_file, name, entry)
        for name, entry in entries.items()
    }
    return {name: reason for name, reason in reasons.items() if reason}


def rules_missed(client_file: Path, data: Any, names: Iterable[str]) -> dict[str, str]:
    """Return the reason for each server that is behind the gate already, although a rule names it."""
    rules = _rules(client_file, data)
    return {name: reason for name in names if (reason := _in_rules(name, rules))}


def commands_in_rules(client_file: Path, data: Any) -> set[str]:
    """Return the words of the commands by which Claude Code's settings allow or deny servers."""
    return {text for _, place, text in _rules(client_file, data) if place.endswith(".serverCommand")}


def _in_entry(entry: dict[str, Any]) -> str:
    if is_disabled(entry):
        return "it is disabled"
    for key in ("type", "transport", "transportType"):
        if entry.get(key) in ("sse", "ws"):
            return f"the gate does not speak the {entry[key]} transport"
    if entry.get("oauth", False) is not False:
        return "the gate cannot log in for you"
    lost = [
        key
        for key, value in entry.items()
        if key not in _KEPT and (value not in (None, ["*"]) if _ALLOW_LIST.fullmatch(key) else value)
    ]
    return f"the gate would not apply its {' and '.join(lost)}" if lost else ""


def _in_projects(name: str, data: Any) -> str:
    """Claude Code's user file has servers for all projects, and others for a single one."""
    for folder, project in part(data, "projects").items():
        if any(name in part(project, section) for section in SECTIONS):
            return f"it is set up for the project {folder} alone, and the gate would offer it everywhere"
    return ""


def _in_rules(name: str, rules: list[Rule]) -> str:
    for path, place, text in rules:
        for found in _TOOL_RULE.finditer(text):
            pattern = found[1] or found[2] or found[3]
            if _matches(pattern, name) and not _matches(pattern, ENTRY_NAME):
                rule = re.split(r"[\s,]", text[found.start() :])[0]
                return f"{path} has a rule for {rule}, which would not match behind the gate"
        if (listed := _SERVER_LIST.search(place)) and text.partition(":")[0] == name:
            return f"{path} names it under {listed[0]}, which would not apply behind the gate"
        if place.endswith(SECTIONS) and text == name:
            return f"{path} has settings for a server of that name, which would not apply behind the gate"
    return ""


def _matches(pattern: str, server: str) -> bool:
    """Say whether the server's part of a rule fits, as a name, a glob or a regular expression."""
    spelled = re.sub(r"[^\w-]", "_", server)  # As clients write it in a tool's name.
    with suppress(re.error):
        if re.fullmatch(pattern, spelled):
            return True
    return pattern.rstrip(")$`.\"'") in (server, spelled) or fnmatchcase(spelled, pattern)


def _unapproved(name: str, rules: list[Rule]) -> str:
    """Claude Code has a project's servers approved one by one, and approving the gate would approve all."""
    approved = {text: path for path, place, text in rules if place.endswith("enabledMcpjsonServers")}
    if not approved or name in approved or any(text == _APPROVE_ALL for *_, text in rules):
        return ""
    return f"{next(iter(approved.values()))} approves other servers of this file, but not this one"


def _why_unreachable(client_file: Path, name: str, entry: dict[str, Any]) -> str:
    """Try a remote server that has no key of its own, since the client may be logging in to it."""

    async def connect() -> None:
        spec = replace(read_config(client_file, [name])[name], startup_timeout_s=_REACH_WITHIN_S)
        await (client := RawClient(spec, Workspace(Path.cwd()))).open()
        await client.stop()

    try:
        if not entry.get("command") and not any(map(entry.get, _CREDENTIALS)):
            asyncio.run(connect())
    except PeakBenchError as error:
        return f"the gate cannot reach it, and cannot log in for you ({error})"
    return ""


def _settings_files(client_file: Path) -> list[Path]:
    """List the other files in which this client keeps rules, for the project and for the user."""
    client = ".codex" if client_file.suffix.lower() == ".toml" else client_file.resolve().parent.name
    client = client if client in _SETTINGS_FILES else ".claude"
    folders = [base / client for base in (project_of(client_file), Path.cwd(), Path.home())]
    patterns = _SETTINGS_FILES[client]
    if client == ".claude":
        folders += map(Path, filter(None, [os.environ.get("CLAUDE_CONFIG_DIR"), *_MANAGED_CLAUDE_FOLDERS]))
        patterns += ("managed-settings.json", ".claude.json")
    wanted = [Path(os.path.normpath(folder / pattern)) for folder in folders for pattern in patterns]
    found = {path.resolve() for one in wanted for path in one.parent.glob(one.name) if path.stat().st_size}
    return sorted(found - {client_file.resolve()})


def _rules(client_file: Path, data: Any) -> list[Rule]:
    """List the texts of the client's own file, less its servers, and those of its other settings."""
    rules = [(client_file, *rule) for rule in _texts(data) if not rule[0].endswith(SECTIONS)]
    for path in _settings_files(client_file):
        content: Any = read_text(path) if path.suffix == ".md" else read_client_file(path)
        if projects := part(content, "projects"):
            content |= {"projects": projects.get(str(project_of(client_file)))}
        rules += [(path, *rule) for rule in _texts(content)]
    return rules


def _texts(value: Any, place: str = "") -> Iterator[tuple[str, str]]:
    """Yield each key and string with its dotted place, but nothing of a server's entry or of past use."""
    if isinstance(value, dict):
        for key, item in value.items():
            if item is not False or key != _APPROVE_ALL:
                yield place, str(key)
            if not place.endswith(SECTIONS) and not re.search("^history$|Usage$", str(key)):
                yield from _texts(item, f"{place}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, place)
    elif isinstance(value, str):
        yield place, value
