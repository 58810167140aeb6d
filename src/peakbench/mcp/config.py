"""The user's own MCP client file, as Claude, Cursor, VS Code or Codex writes it."""

import hashlib
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from peakbench.core.documents import validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Record
from peakbench.core.secrets import former_variables_identity, public_url, variables_identity
from peakbench.core.storage import fingerprint
from peakbench.mcp.config_syntax import read_client_file, read_env_file
from peakbench.mcp.config_variables import environment_variable, expand
from peakbench.system.server_spec import WORKSPACE, ServerSpec
from peakbench.workflow.model import Names

SECTIONS = ("mcpServers", "servers", "mcp_servers")
_CLIENT_FOLDERS = (".vscode", ".cursor", ".codex", ".claude")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".php", ".jar")

_Text = Annotated[
    str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)
]


class _Declared(Record):
    """What only the user can tell us about a server."""

    stateful: bool = True
    sandbox: bool = False
    version: str = ""
    exclusive: dict[str, Names] = {}
    handshake: bool = False
    answers: dict[str, Any] = {}


class _Entry(BaseModel):
    """A server's entry in a client's file. Other fields are the client's own, and are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str | None = None
    description: str = ""
    command: str | None = None
    args: list[_Text] | None = None
    cwd: str | None = None
    env: dict[str, _Text | None] | None = None
    env_file: str | None = Field(default=None, alias="envFile")
    env_vars: list[str] = []
    url: str | None = Field(default=None, validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, _Text] = Field(default={}, validation_alias=AliasChoices("headers", "http_headers"))
    env_http_headers: dict[str, str] = {}
    bearer_token_env_var: str | None = None
    startup_timeout_sec: float = Field(default=ServerSpec.startup_timeout_s, gt=0, allow_inf_nan=False)
    peakbench: _Declared = _Declared()


def read_config(path: Path, only: Collection[str] | None = None) -> dict[str, ServerSpec]:
    """Read the enabled servers. With `only`, the rest are not read, so a key that they lack does no harm."""
    data = read_client_file(path)
    section, entries = find_servers(data, path)
    enabled = [name for name, entry in entries.items() if not is_disabled(entry)]
    for name in only or ():
        if name not in enabled:
            cause = "is disabled" if name in entries else f"is not in this file{suggestion(name, enabled)}"
            raise InputError(f"{path}: the server {name!r} {cause}")
    if not enabled:
        raise InputError(f"{path}: no server is enabled")
    wanted = {name: entries[name] for name in enabled if only is None or name in only}
    project = project_of(path)
    # Codex has no variables, so there a ${...} belongs to the server's own command line.
    literal = section == "mcp_servers"
    fill = str if literal else partial(expand, project=project, input_defaults=_input_defaults(data))
    specs = {}
    for name, entry in check_entries(section, wanted, path).items():
        try:
            specs[name] = _remote(name, entry, fill) if entry.url else _local(name, entry, fill, project)
        except InputError as error:
            raise InputError(f"{path}: {section}.{name}: {error}") from None
    return specs


def check_entries(section: str, entries: dict[str, Any], path: Path) -> dict[str, _Entry]:
    return validate(dict[str, dict[str, _Entry]], {section: entries}, path)[section]


def project_of(path: Path) -> Path:
    """The folder that a config's relative paths start from."""
    folder = path.resolve().parent
    return folder.parent if folder.name in _CLIENT_FOLDERS else folder


def find_servers(data: Any, path: Path) -> tuple[str, dict[str, Any]]:
    """Return the section's name and its servers, which may be nested under "mcp" or the project's folder."""
    found: dict[str, dict[str, Any]] = {}
    for place in (data, _part(data, "mcp"), _part(_part(data, "projects"), str(Path.cwd()))):
        for section in SECTIONS:
            found.setdefault(section, {}).update(_part(place, section))
    sections = [section for section, entries in found.items() if entries]
    if len(sections) > 1:
        raise InputError(f"{path}: servers are listed under both {' and '.join(sections)}; keep one")
    if not sections:
        example = '{"mcpServers": {"NAME": {"command": "...", "args": ["..."]}}}'
        raise InputError(f"{path}: no MCP servers found; expected {example}")
    return sections[0], found[sections[0]]


def _part(data: Any, key: str) -> dict[str, Any]:
    part = data.get(key) if isinstance(data, dict) else None
    return part if isinstance(part, dict) else {}


def is_disabled(entry: Any) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False)


def declared_inputs(data: dict[str, Any]) -> list[dict[str, Any]]:
    """VS Code's list of the values that it asks for."""
    inputs = data.get("inputs") or _part(data, "mcp").get("inputs")
    return [item for item in inputs if isinstance(item, dict)] if isinstance(inputs, list) else []


def _input_defaults(data: dict[str, Any]) -> dict[str, str]:
    records = declared_inputs(data)
    return {str(item.get("id")): str(item["default"]) for item in records if "default" in item}


def _remote(name: str, entry: _Entry, fill: Callable[[str], str]) -> ServerSpec:
    if entry.command:
        raise InputError("give a command or a url, not both")
    if entry.type in ("sse", "ws"):
        raise InputError(f"the {entry.type} transport is not supported; use stdio or Streamable HTTP")
    url = fill(entry.url or "")
    if not url.lower().startswith(("http://", "https://")):
        raise InputError("the url must start with http:// or https://")
    headers = {header: fill(value) for header, value in entry.headers.items()}
    headers |= {
        header: os.environ[key] for header, key in entry.env_http_headers.items() if key in os.environ
    }
    if entry.bearer_token_env_var:
        headers["Authorization"] = f"Bearer {environment_variable(entry.bearer_token_env_var)}"
    launches = [public_url(url), *variables_identity(headers)], [url.partition("?")[0]]
    return ServerSpec(name, url=url, headers=headers, **_common(entry, *launches))


def _local(name: str, entry: _Entry, fill: Callable[[str], str], project: Path) -> ServerSpec:
    if not entry.command:
        raise InputError("a server needs a command or a url")
    cwd = fill(entry.cwd or WORKSPACE)
    if not cwd.startswith(WORKSPACE):
        cwd = str(project / Path(cwd).expanduser())
    # The server will start in a workspace, where a relative path to its own code would lead nowhere.
    bases = (project, Path.cwd()) if cwd.startswith(WORKSPACE) else (Path(cwd),)
    command = os.path.expanduser(fill(entry.command))  # noqa: PTH111 (a Path would drop a leading ./)
    command = _anchored(command, bases) if os.sep in command else command
    args = [fill(arg) for arg in entry.args or []]
    args = [_anchored(arg, bases) if arg.endswith(_SCRIPTS) else arg for arg in args]
    env = {key: os.environ[key] for key in entry.env_vars if key in os.environ}
    if entry.env_file:
        env |= read_env_file(project / fill(entry.env_file))
    env |= {key: fill(value) for key, value in (entry.env or {}).items() if value is not None}
    scripts = [Path(word) for word in (command, *args) if word.endswith(_SCRIPTS) and os.path.isfile(word)]  # noqa: PTH113
    code = [hashlib.sha256(script.read_bytes()).hexdigest() for script in scripts]
    launches = [
        [command, args, cwd, of(env), *code] for of in (variables_identity, former_variables_identity)
    ]
    readable = (project, *(script.resolve().parent for script in scripts), *map(Path.absolute, scripts))
    return ServerSpec(name, command, tuple(args), env, cwd, readable=readable, **_common(entry, *launches))


def _common(entry: _Entry, launch: list[Any], former_launch: list[Any]) -> dict[str, Any]:
    """Return the fields that local and remote servers share. A launch is all that makes up an identity."""
    identity, former = (fingerprint([one, entry.peakbench.version]) for one in (launch, former_launch))
    return entry.peakbench.model_dump(exclude={"version"}) | {
        "description": entry.description,
        "identity": identity,
        "former_identity": "" if former == identity else former,
        "startup_timeout_s": entry.startup_timeout_sec,
    }


def _anchored(word: str, bases: Collection[Path]) -> str:
    # Unlike Path.is_file, this does not raise for a word that is too long to be a path.
    return next((str(base / word) for base in bases if os.path.isfile(base / word)), word)  # noqa: PTH113
