"""Putting `peakbench wrap` before each local server's command in a client's own file, and taking it out."""

import json
import os
import shlex
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from peakbench.adoption.editing import Editor, Place
from peakbench.adoption.restrictions import commands_in_rules
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.storage import replacing
from peakbench.mcp.config import SECTIONS
from peakbench.mcp.config_syntax import parse_client_text, read_client_file
from peakbench.mcp.rpc import part
from peakbench.workflow.wording import counted

BACKUP_SUFFIX = ".peakbench-backup"
_CACHE = "PEAKBENCH_CACHE"
_WRAP = ["-P", "-m", "peakbench", "wrap"]


@dataclass(frozen=True)
class Server:
    """A server's entry in a client's file."""

    place: Place
    entry: dict[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return (
            f"{self.place[-1]} (in {self.place[1]})" if self.place[0] == "projects" else str(self.place[-1])
        )

    @property
    def is_list(self) -> bool:
        """Whether the command is a list that holds the arguments too, as in OpenCode."""
        return isinstance(self.entry.get("command"), list)

    @property
    def env_key(self) -> str:
        return "environment" if self.is_list else "env"

    @property
    def env(self) -> dict[str, Any]:
        return part(self.entry, self.env_key)

    @property
    def words(self) -> list[Any]:
        command, args = self.entry.get("command"), self.entry.get("args")
        return command if isinstance(command, list) else [command, *(args if isinstance(args, list) else ())]

    @property
    def wrapper(self) -> list[str]:
        """The words that `adopt` put before the command, if it did."""
        words = self.words
        is_ours = words[1:6] == [*_WRAP, "--name"] and "--" in words[7:-1]
        return list(map(str, words[: words.index("--", 7) + 1])) if is_ours else []

    def why_left(self, ruled: set[str]) -> str:
        """Say why it cannot be wrapped, or nothing. `ruled` holds the words of commands that rules name."""
        entry, words = self.entry, self.words
        if any(map(entry.get, ("url", "serverUrl", "httpUrl"))):
            return "it is remote"
        if not words or not words[0] or not isinstance(words[0], str):
            return "it has no command"
        for key, kind, name in (("args", list, "list"), (self.env_key, dict, "table")):
            if not isinstance(entry.get(key), kind | None):
                return f"its {key} is not a {name}"
        if self.wrapper:
            return ""
        if ruled.issuperset(map(str, words)):
            return "a serverCommand rule in your settings names its command, and would no longer match"
        if {("peakbench", "gate"), ("peakbench", "wrap")} & {
            *pairwise(Path(str(word)).name for word in words)
        }:
            return "it runs PeakBench already"
        if len(words) == 1 and " " in words[0] and not os.path.isfile(words[0]):  # noqa: PTH113 (it may be long)
            return "its command seems to hold arguments; list them apart"
        return ""

    def shown(self) -> str:
        """Write what it runs, without the server's own arguments and variables, which may hold keys."""
        command, *arguments = self.words[len(self.wrapper) :]
        program = str(command).partition(" ")[0].partition("=")[0]
        cache = f"{_CACHE}={shlex.quote(str(self.env[_CACHE]))} " if _CACHE in self.env else ""
        rest = f" [{counted(len(arguments), 'argument')}]" if arguments else ""
        return cache + " ".join([*map(shlex.quote, self.wrapper), program]) + rest


@dataclass(frozen=True)
class Rewrite:
    """What was done to a client's file."""

    changes: list[tuple[Server, Server]]
    """Each changed server, before and after."""
    left: dict[str, str]
    """The servers that cannot be wrapped, each with the reason."""
    backup: Path


def rewrite(path: Path, undo: bool = False, lazy: bool = False) -> Rewrite:
    """Wrap the file's local servers, or with `undo` unwrap them. The backup is the file without wrappers."""
    if path.suffix.lower() in (".yaml", ".yml") or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: only a JSON or TOML file can be changed in place")
    read_client_file(path)  # This explains a file that is missing, too large or not UTF-8.
    found = Editor(path.read_bytes().decode(), path)
    if not (servers := _servers(found.data)):
        raise InputError(f"{path}: no MCP servers found under {', '.join(SECTIONS)} or mcp")
    backup, originals = path.with_name(path.name + BACKUP_SUFFIX), {}
    with suppress(OSError, ValueError):
        originals = _servers(parse_client_text(backup.read_text(encoding="utf-8-sig"), path))
    ruled = set() if undo else commands_in_rules(path, found.data)
    local = [server for server in servers.values() if not server.why_left(ruled)]
    plain = result = _unwrapped(found, [server for server in local if server.wrapper], originals)
    if not undo:
        wanted = {server.place: _wanted(server, originals, lazy) for server in local}
        due = [one for one in local if wanted[one.place] != (one.wrapper, one.env.get(_CACHE))]
        result = _unwrapped(found, [server for server in due if server.wrapper], originals)
        result = _wrapped(result, {server.place: wanted[server.place] for server in due})
    changes = [
        (servers[at], new)
        for at, new in _servers(result.data).items()
        if new.words != servers[at].words or new.env != servers[at].env
    ]
    if changes:
        _write(backup, plain.text)
        if path.read_bytes().decode() != found.text:
            raise PeakBenchError(f"{path}: another program has just changed this file; try again")
        _write(path.resolve(), result.text, like=path.stat())
        if undo:
            backup.unlink()
    left = {server.title: reason for server in servers.values() if (reason := server.why_left(ruled))}
    return Rewrite(changes, left, backup)


def is_tracked(path: Path) -> bool:
    """Say whether git tracks the file, or the file that it links to."""
    with suppress(OSError):
        for one in {path, path.resolve()}:
            command = ["git", "-c", "core.fsmonitor=false", "ls-files", "--", f":(literal){one.name}"]
            if subprocess.run(command, cwd=one.parent, capture_output=True, check=False).stdout:
                return True
    return False


def _servers(data: Any) -> dict[Place, Server]:
    def within(place: Place, parent: Any) -> Iterator[Server]:
        for section in SECTIONS:
            for name, entry in part(parent, section).items():
                yield Server((*place, section, name), entry)

    found = list(within((), data))
    for folder, project in part(data, "projects").items():
        found += within(("projects", folder), project)
    # Under "mcp" are OpenCode's servers, or VS Code's section, or Gemini CLI's settings.
    for name, entry in part(data, "mcp").items():
        if isinstance(entry, dict) and entry.get("type") in ("local", "remote"):
            found.append(Server(("mcp", name), entry))
        else:
            found += within(("mcp",), {name: entry})
    return {server.place: server for server in found if isinstance(server.entry, dict)}


def _wanted(server: Server, originals: dict[Place, Server], lazy: bool) -> tuple[list[str], Any]:
    """Return the wrapper and the cache that a server should have. What the user set in its entry holds."""
    options = server.wrapper[5:-1] or ["--name", str(server.place[-1])]
    options += ["--lazy"] if lazy and "--lazy" not in options else []
    own = originals.get(server.place, Server(())) if server.wrapper else server
    cache = server.env.get(_CACHE)
    if _CACHE not in own.env and os.environ.get(_CACHE):
        cache = str(Path(os.environ[_CACHE]).absolute())
    return [sys.executable, *_WRAP, *options, "--"], cache


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)


def _wrapped(editor: Editor, wanted: dict[Place, tuple[list[str], Any]]) -> Editor:
    servers = _servers(editor.data)
    for place, (wrapper, _) in wanted.items():
        words, command = list(map(_quoted, wrapper)), (*place, "command")
        if servers[place].is_list:
            editor.prepend(command, ", ".join(words))
            continue
        items = ", ".join([*words[1:], editor.written(command)])
        editor.replace(command, words[0])
        if servers[place].entry.get("args") is None:
            editor.put(place, "args", f"[{items}]")
        else:
            editor.prepend((*place, "args"), items)
    editor = editor.edited()
    for place, (_, cache) in wanted.items():
        server = servers[place]
        if cache and server.entry.get(server.env_key) is None:
            editor.put(place, server.env_key, f"{{{editor.member(_CACHE, _quoted(cache))}}}")
        elif cache and _CACHE not in server.env:
            editor.put((*place, server.env_key), _CACHE, _quoted(cache))
    return editor.edited()


def _unwrapped(editor: Editor, servers: list[Server], originals: dict[Place, Server]) -> Editor:
    """Take the wrappers out. Only the backup tells an empty `args` or `env` from one that was added."""

    def clear(server: Server, key: str) -> bool:
        """Remove a member that holds only what was added, unless the user had it too."""
        original, place = originals.get(server.place, Server(())).entry, (*server.place, key)
        if original.get(key) is not None or not editor.written(place):  # A TOML table's header stays.
            return False
        if key in original:
            editor.replace(place, "null")
        else:
            editor.remove(place)
        return True

    for server in servers:
        is_added = _CACHE in server.env and _CACHE not in originals.get(server.place, Server(())).env
        if is_added and not (len(server.env) == 1 and clear(server, server.env_key)):
            editor.remove((*server.place, server.env_key, _CACHE))
    editor = editor.edited()
    for server in servers:
        count, command, args = len(server.wrapper), (*server.place, "command"), (*server.place, "args")
        if server.is_list:
            editor.drop_first(command, count)
            continue
        editor.replace(command, editor.written((*args, count - 1)))
        if not (len(server.words) == count + 1 and clear(server, "args")):
            editor.drop_first(args, count)
    return editor.edited()


def _write(path: Path, text: str, like: os.stat_result | None = None) -> None:
    """Replace a file in one step, with the mode and owner of `like`, or else for its owner's eyes only."""
    if like and like.st_nlink > 1:  # A new file would part it from its other names.
        with path.open("r+b") as file:
            file.write(text.encode())
            file.truncate()
        return
    with replacing(path) as partial:
        partial.touch(0o600, exist_ok=False)
        with partial.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if like:
            with suppress(PermissionError, AttributeError):  # Windows has no owners of this kind.
                os.chown(partial, like.st_uid, like.st_gid)
            partial.chmod(stat.S_IMODE(like.st_mode))
