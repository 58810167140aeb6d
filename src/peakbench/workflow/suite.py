"""A suite: a folder of workflow files, with an optional suite.json for its name and provenance."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import JsonValue

from peakbench.core.documents import read_as, read_document, validate
from peakbench.core.errors import InputError, suggestion
from peakbench.core.record import Versioned
from peakbench.core.storage import distinct, fingerprint, write_json
from peakbench.workflow.model import FORMAT, Workflow

SHIPPED_SUITES = {name: Path(__file__).parent.parent / "suites" / name for name in ("peakbench", "heavy")}
SHIPPED_SUITE = SHIPPED_SUITES["peakbench"]
"""The default."""
ABOUT_FILE = "suite.json"
_ENDINGS = (".json", ".yaml", ".yml")

Kind = TypeVar("Kind", bound=Workflow)


class About(Versioned):
    """The content of `suite.json`."""

    name: str = ""
    description: str = ""
    provenance: JsonValue = None


@dataclass(frozen=True)
class Suite:
    """The workflows that are benchmarked together.

    Args:
        name: What reports call it.
        workflows: At least one, each with an id of its own.
        about: The content of its `suite.json`.
        path: Where it was read from, as the user gave it. None for the default suite.

    Raises:
        InputError: There is no workflow, or two share an id.
    """

    name: str
    workflows: tuple[Workflow, ...]
    about: About = field(default_factory=About)
    path: str | None = None

    def __post_init__(self) -> None:
        ids = Counter(workflow.id for workflow in self.workflows)
        if not ids:
            raise InputError(f"{self.name}: a suite needs at least one workflow")
        if repeated := [name for name, count in ids.items() if count > 1]:
            raise InputError(f"{self.name}: several workflows have the id {repeated[0]!r}; give each its own")


def load_workflow(path: str | PathLike[str]) -> Workflow:
    """Reads one workflow.

    Args:
        path: A JSON or YAML file.

    Raises:
        InputError: The file is wrong. The message gives the line, the field and the cause.
    """
    return load_as(Workflow, Path(path))


def load_as(kind: type[Kind], path: Path) -> Kind:
    data = read_document(path)
    if isinstance(data, dict) and data.get("id") is None:
        data["id"] = path.stem
    return validate(kind, data, path)


def load_each(kind: type[Kind], files: Iterable[Path]) -> dict[Path, Kind]:
    origins: dict[str, Path] = {}
    loaded = {}
    for file in files:
        loaded[file] = load_as(kind, file)
        claim_id(origins, loaded[file].id, file)
    return loaded


def claim_id(origins: dict[str, Path], workflow_id: str, file: Path) -> None:
    if origins.setdefault(workflow_id, file) != file:
        raise InputError(f"{file}: the id {workflow_id!r} is also that of {origins[workflow_id]}")


def load_suite(path: str | PathLike[str] | None = None) -> Suite:
    """Reads a suite.

    Args:
        path: A folder of workflows, one workflow's file, or `heavy` for the second shipped suite. By default,
            the first shipped suite.

    Raises:
        InputError: A file is wrong, the folder holds no workflow, or two share an id.
    """
    given = None if path is None else str(path)
    path = SHIPPED_SUITE if path is None else suite_named(path)
    if not path.is_dir():
        return Suite(path.stem, (load_workflow(path),), path=given)
    for file in (*(files := workflow_files(path)), path / ABOUT_FILE):
        if file.exists() and not file.is_file():  # Reading a pipe from an archive would wait for ever.
            raise InputError(f"{file}: this is not an ordinary file")
    if not (workflows := load_each(Workflow, files).values()):
        raise InputError(f"{path}: the folder holds no .json, .yaml or .yml workflow")
    about = read_as(About, path / ABOUT_FILE) if (path / ABOUT_FILE).exists() else About()
    return Suite(about.name or path.resolve().name, tuple(workflows), about, given)


def choose(workflows: Sequence[Kind], limit: int | None, sample: int | None, seed: int) -> list[Kind]:
    """Returns the first `limit` workflows of a seeded sample, in their own order."""
    drawn = set(sorted((one.id for one in workflows), key=lambda name: fingerprint([seed, name]))[:sample])
    return [one for one in workflows if one.id in drawn][:limit]


def suite_named(name: str | PathLike[str]) -> Path:
    """Returns the shipped suite of this name, unless a folder here has the name. Any other is a path."""
    return (
        SHIPPED_SUITES[str(name)] if str(name) in SHIPPED_SUITES and not Path(name).is_dir() else Path(name)
    )


def path_named(name: str) -> Path:
    """Finds the path of this name, or else the shipped suite, or the file of the shipped workflow."""
    for path in (suite_named(name), *(workflow_path(folder, name) for folder in SHIPPED_SUITES.values())):
        if os.path.exists(path):  # noqa: PTH110 (Path.exists raises where a name is too long)
            return path
    ids = [file.stem for folder in SHIPPED_SUITES.values() for file in workflow_files(folder)]
    hint = suggestion(name, [*ids, *SHIPPED_SUITES])
    raise InputError(f"{name}: there is no such file, folder or shipped workflow{hint}")


def is_shipped(workflow: Workflow) -> bool:
    """Whether it equals the shipped workflow of its id. The id alone proves nothing: any file may take it."""
    return _shipped(type(workflow), workflow.id) == workflow


def suite_shipping(workflow_id: str) -> Path | None:
    """Finds the folder of the shipped suite that has this id. No two share one."""
    folders = SHIPPED_SUITES.values()
    return next((one for one in folders if os.path.isfile(workflow_path(one, workflow_id))), None)  # noqa: PTH113


@cache
def _shipped(kind: type[Workflow], workflow_id: str) -> Workflow | None:
    folder = suite_shipping(workflow_id)
    return load_as(kind, workflow_path(folder, workflow_id)) if folder else None


def files_in(paths: Iterable[Path], noun: str) -> list[Path]:
    """Lists the files named, and the workflow files in the folders named."""
    files = []
    for path in paths:
        if not (found := workflow_files(path) if path.is_dir() else [path]):
            raise InputError(f"{path}: the folder holds no .json, .yaml or .yml {noun}")
        files += found
    return distinct(files)


def workflow_files(folder: Path) -> list[Path]:
    """Lists a folder's workflow files, without the hidden ones that editors and macOS add."""
    return sorted(
        file
        for file in folder.iterdir()
        if file.suffix.lower() in _ENDINGS and file.name != ABOUT_FILE and not file.name.startswith(".")
    )


def workflow_path(folder: Path, workflow_id: str) -> Path:
    """Where a workflow is saved. No id can leave the folder, hide its file or replace suite.json."""
    name = quote(workflow_id, safe=" ") + ".json"
    if name.startswith(".") or name.lower() == ABOUT_FILE:
        name = f"%{ord(name[0]):02X}{name[1:]}"
    return folder / name


def save_workflows(workflows: Iterable[Workflow], folder: Path, about: About | None = None) -> None:
    for workflow in workflows:
        write_json(workflow_path(folder, workflow.id), workflow.to_data())
    if about is not None:
        write_json(folder / ABOUT_FILE, {"format": FORMAT, **about.to_data()})


def export_suite(suite: Suite, folder: Path) -> None:
    """Writes a suite to a folder. Refuses to overwrite a workflow that differs, or to mix two suites."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and a suite needs a folder")
    exported = {workflow_path(folder, workflow.id): workflow for workflow in suite.workflows}
    for file in workflow_files(folder) if folder.exists() else ():
        if file not in exported or load_workflow(file) != exported[file]:
            raise InputError(f"{file} would be overwritten or mixed in; export to an empty folder")
    about = suite.about.model_copy(update={"name": suite.name})
    save_workflows(suite.workflows, folder, None if (folder / ABOUT_FILE).exists() else about)


def workflow_schema() -> dict[str, Any]:
    """The JSON Schema of a workflow file, for editors."""
    schema = Workflow.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
