"""What the catalogue knows of one server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Category = Literal[
    "life services",
    "finance and market data",
    "research and knowledge",
    "development",
    "content and design",
    "utility",
]


@dataclass(frozen=True)
class ModelFile:
    """A file of a model on the Hugging Face hub."""

    repository: str
    path: str
    sha256: str


@dataclass(frozen=True)
class InstallRecipe:
    """All that decides what is installed. Paths are relative to the server's folder."""

    pip: tuple[str, ...] = ()
    npm: tuple[str, ...] = ()
    npm_folder: str = "env"
    """A glob pattern, since a Python package may expect Node modules within itself."""
    python: str = ">=3.11,<3.14"
    model_files: Mapping[str, ModelFile] = field(default_factory=dict)
    prepare: str = ""
    """Python to run in the environment, once the packages are there."""
    conda: tuple[str, ...] = ()
    """Packages of conda-forge. They go in `programs`, whose `bin` leads the server's PATH."""
    initialise: tuple[str, ...] = ()
    """A command, run last, that makes a back end's empty database in the folder ${data}."""

    @property
    def packages(self) -> tuple[str, ...]:
        return (*(self.pip or self.npm), *self.conda)


@dataclass(frozen=True)
class Backend:
    """A program, such as a database, that starts and stops with each process of its server.

    Its data lasts only as long as that process, so the server is stateful. In `command`, ${data} is a fresh
    copy of what `initialise` made. There and in the server's `args` and `env`, ${port} is a free port.
    """

    name: str
    command: tuple[str, ...]
    ready: str
    """What it prints once it takes connections."""
    licence: str
    refuses_root: bool = False
    stop_signal: str = "SIGKILL"


@dataclass(frozen=True)
class CatalogueEntry:
    """In `args` and `env`, ${server} is the server's folder and ${PROGRAM} a needed program's path."""

    name: str
    category: Category
    description: str
    recipe: InstallRecipe
    executable: str | None = None
    """None for a server of our own toolbox."""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    licence: str = "MIT"
    programs: tuple[str, ...] = ()
    stateful: bool = False
    """Whether a call's outcome can depend on what earlier calls left in memory or in open files."""
    uses_service: bool = False
    """Whether it needs the toolbox's web service on loopback."""
    home_folders: tuple[str, ...] = ()
    """Installed folders that it looks for in its HOME."""
    backend: Backend | None = None

    @property
    def third_party(self) -> bool:
        return self.executable is not None

    @property
    def package(self) -> str:
        return (self.recipe.pip or self.recipe.npm)[0] if self.third_party else "peakbench"

    @property
    def needed_programs(self) -> tuple[str, ...]:
        return ("node", *self.programs) if self.recipe.npm else self.programs

    @property
    def needs(self) -> tuple[str, ...]:
        """The programs that the user must provide, to install it and to run it."""
        return (*self.needed_programs, *(["micromamba"] if self.recipe.conda else []))
