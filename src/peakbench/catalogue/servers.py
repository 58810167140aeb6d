"""The pinned servers that PeakBench can install: whether each is ready, and how to start it."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from string import Template

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins import CUT_OFF, ENTRIES
from peakbench.core.errors import InputError, command_line, suggestion
from peakbench.core.storage import cache_folder, fingerprint
from peakbench.mcp.config import read_config
from peakbench.system.sandbox import sandbox_problem
from peakbench.system.server_spec import ServerSpec, ServiceSpec
from peakbench.workspace.workspace import fill

CATALOGUE = {entry.name: entry for entry in ENTRIES}
_TOOLBOX = Path(__file__).parent.parent / "toolbox"
_SERVICE = ServiceSpec("toolbox", sys.executable, ("-B", "-s", str(_TOOLBOX / "service.py")))
_WITH_BACKEND = Path(__file__).with_name("with_backend.py")
_OTHER_NAMES = {"chromium": ("chromium-browser", "google-chrome")}
_QUIET_ENV = {
    "ANONYMIZED_TELEMETRY": "False",
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "OPENBLAS_NUM_THREADS": "1",  # Its idle threads spin, which would be measured as work.
}


def find_entries(names: Iterable[str]) -> list[CatalogueEntry]:
    wanted = list(dict.fromkeys(names))
    for name in wanted:
        if name not in CATALOGUE:
            hint = suggestion(name, CATALOGUE) or f"; `{command_line('servers')}` lists them"
            raise InputError(f"the catalogue has no server {name!r}{hint}")
    return [CATALOGUE[name] for name in wanted]


def folder_of(entry: CatalogueEntry) -> Path:
    return cache_folder("servers").resolve() / entry.name


def stamp_in(folder: Path, recipe: InstallRecipe) -> Path:
    """Name the file that an install writes last. One that was cut short or is outdated lacks it."""
    return folder / f"installed-{_recipe_digest(recipe)}"


def holds_installed(folder: Path, recipe: InstallRecipe) -> bool:
    # The interpreter is a link, which breaks when its Python is removed.
    return stamp_in(folder, recipe).exists() and (not recipe.pip or (folder / "env/bin/python").exists())


def search_path(folder: Path) -> str:
    """The PATH of a server that has programs from conda-forge."""
    return os.pathsep.join([str(folder / "programs/bin"), os.environ.get("PATH", os.defpath)])


def is_installed(entry: CatalogueEntry) -> bool:
    return holds_installed(folder_of(entry), entry.recipe)


def ready_names() -> list[str]:
    return [name for name, entry in CATALOGUE.items() if is_installed(entry) and not missing_programs(entry)]


def find_program(name: str) -> str | None:
    return next(filter(None, map(shutil.which, (name, *_OTHER_NAMES.get(name, ())))), None)


def missing_programs(entry: CatalogueEntry) -> list[str]:
    return [name for name in entry.needed_programs if not find_program(name)]


def catalogue_specs(names: Iterable[str]) -> dict[str, ServerSpec]:
    """Say how to start each server. Raises InputError, naming all that is lacking, unless all are ready."""
    entries = find_entries(names)
    faults = [
        f"server {entry.name!r} needs {' and '.join(missing)} on the PATH"
        for entry in entries
        if (missing := missing_programs(entry))
    ]
    if absent := [entry.name for entry in entries if not is_installed(entry)]:
        faults.append(f"not every server is installed: run `{command_line('servers', 'install', *absent)}`")
    if faults:
        raise InputError("; ".join(faults))
    return {entry.name: _spec(entry) for entry in entries}


def client_config(names: Iterable[str], workspace: Path) -> dict[str, object]:
    """Write the servers as an MCP client's file names them."""
    servers = {
        name: {
            "command": spec.command,
            "args": fill(spec.args, workspace),
            "env": fill(dict(spec.env), workspace) | {"HOME": str(folder_of(CATALOGUE[name]) / "home")},
            "cwd": str(workspace),
        }
        for name, spec in catalogue_specs(names).items()
    }
    return {"mcpServers": servers}


def _spec(entry: CatalogueEntry) -> ServerSpec:
    folder = folder_of(entry)
    places = {"server": str(folder)} | {name: find_program(name) for name in entry.programs}
    args = tuple(Template(argument).safe_substitute(places) for argument in entry.args)
    if not entry.third_party:
        args = ("-B", "-s", str(_TOOLBOX / "serve.py"), entry.name)
    executables = folder / ("env/bin" if entry.recipe.pip else "env/node_modules/.bin")
    command = str(executables / (entry.executable or "python"))
    env = _QUIET_ENV | {key: Template(value).safe_substitute(places) for key, value in entry.env.items()}
    if entry.recipe.conda:
        env["PATH"] = search_path(folder)
    if entry.backend:
        data = str(folder / "data") if entry.recipe.initialise else None
        backend = json.dumps(asdict(entry.backend) | {"data": data})
        command, args = sys.executable, ("-I", "-S", str(_WITH_BACKEND), backend, command, *args)
    return ServerSpec(
        name=entry.name,
        command=command,
        args=args,
        env=env,
        description=entry.description,
        identity=_identity(entry),
        stateful=entry.stateful,
        sandbox=True,
        handshake=True,
        readable=(folder,),
        home_links={path: folder / "home" / path for path in entry.home_folders},
        service=_SERVICE if entry.uses_service else None,
    )


def _recipe_digest(recipe: InstallRecipe) -> str:
    # The newer fields count only where they are used, so that what is installed and built stays valid.
    fields = {
        key: value for key, value in asdict(recipe).items() if value or key not in ("conda", "initialise")
    }
    return fingerprint([CUT_OFF, fields])


def _identity(entry: CatalogueEntry) -> str:
    """Name the server's version, with a digest of whatever may change what it does."""
    modules = [] if entry.third_party else ["serve", "files", entry.name]
    if entry.uses_service:
        modules += ["client", "service", "service_data"]
    code = [(_TOOLBOX / f"{module}.py").read_text(encoding="utf-8") for module in modules]
    code += entry.backend.command if entry.backend else ()
    digest = fingerprint([_recipe_digest(entry.recipe), entry.args, _QUIET_ENV, entry.env, code])
    return f"{entry.package} ({digest[:8]})"


class ServerChoice:
    """The servers of the user's file, or else the catalogue's. One that is never named is never read."""

    def __init__(self, config: Path | None) -> None:
        self._config = config
        self._specs: dict[str, ServerSpec] = {}

    def spec(self, name: str) -> ServerSpec:
        if name not in self._specs:
            self._specs |= read_config(self._config, [name]) if self._config else catalogue_specs([name])
        return self._specs[name]

    def every_spec(self) -> dict[str, ServerSpec]:
        self._specs = read_config(self._config) if self._config else catalogue_specs(ready_names())
        return self._specs

    def warnings(self) -> list[str]:
        problem = any(spec.sandbox for spec in self._specs.values()) and sandbox_problem()
        return [f"warning: the servers run outside a sandbox: {problem}"] if problem else []
