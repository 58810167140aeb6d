"""Making a workflow's starting files, the same bytes each time, from a cache of generated ones."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from filelock import FileLock

from peakbench.core.errors import InputError
from peakbench.core.storage import cache_folder, fingerprint
from peakbench.workflow.inputs import KINDS, Recipe

VERSION = 1
"""Raised whenever a recipe would give other bytes, which also invalidates what was built from them."""
MODIFIED_AT = 1_782_864_000  # 1 July 2026. Tools report files' times, so those must not vary either.

# Each module has a function write_KIND, and is imported only when the cache lacks a file.
_MODULES = {
    "tables": ("table", "prices", "candles", "log"),
    "documents": ("document", "corpus"),
    "c_source": ("c",),
    "web_pages": ("storefront",),
    "rasters": ("elevation",),
    "calendars": ("calendar",),
    "source_code": ("python", "javascript", "repository"),
    "media": ("photo", "scan", "receipt", "video", "footage", "sound"),
    "books": ("book", "scanned_book"),
    "maps": ("places", "parcels", "roads"),
}


def make_inputs(inputs: Mapping[str, Recipe], workspace: Path) -> None:
    """Write the inputs. Folders come first, so an input can replace a file of a generated tree."""
    workspace.mkdir(parents=True, exist_ok=True)
    planned: dict[Path, tuple[str, Recipe]] = {}
    for name, recipe in _numbered(inputs):
        if (target := _place(name, workspace)) in planned:
            raise InputError(f"inputs.{name}: another input has the same path")
        planned[target] = name, recipe
    for target, (name, recipe) in sorted(planned.items()):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            _make(recipe, target)
        except (InputError, UnicodeError) as error:
            raise InputError(f"inputs.{name}: {error}") from None
        except OSError as error:
            raise InputError(f"inputs.{name}: {error.strerror or error}") from None
    for top in {target.relative_to(workspace).parts[0] for target in planned}:
        for path in (workspace / top, *(workspace / top).rglob("*")):
            os.utime(path, (MODIFIED_AT, MODIFIED_AT), follow_symlinks=False)


def _numbered(inputs: Mapping[str, Recipe]) -> Iterator[tuple[str, Recipe]]:
    for name, recipe in inputs.items():
        if ("{n}" in name) != (recipe.count is not None):
            raise InputError(f"inputs.{name}: count and {{n}} in the path go together")
        digits = max(2, len(str(recipe.count)))
        for index in range(recipe.count or 1):
            one = recipe.at_full_size().model_copy(update={"seed": recipe.seed + index, "count": None})
            yield name.replace("{n}", f"{index + 1:0{digits}}"), one


def _place(name: str, workspace: Path) -> Path:
    path = PurePosixPath(name)
    plain = "\0" not in name and not path.is_absolute() and ".." not in path.parts
    if not (plain and workspace.resolve() in (workspace / path).resolve().parents):
        raise InputError(f"inputs.{name}: the path must be relative, and lie inside the workspace")
    return workspace / path


def _make(recipe: Recipe, target: Path) -> None:
    if recipe.kind is None:
        target.write_text(recipe.text or "", encoding="utf-8", newline="")
        return
    endings = KINDS[recipe.kind].endings
    if target.suffix not in endings:
        choices = ", ".join(ending or "a folder with no ending" for ending in endings)
        raise InputError(f"the kind {recipe.kind} makes {choices}")
    if recipe.kind == "folder":
        target.mkdir(exist_ok=True)
    elif (made := _cached(recipe, target)).is_dir():
        shutil.copytree(made, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    else:
        shutil.copyfile(made, target)


def _cached(recipe: Recipe, target: Path) -> Path:
    if target.suffix in (".db", ".sqlite"):
        recipe = recipe.model_copy(update={"table": recipe.table or target.stem})
    folder = cache_folder("inputs").absolute()
    made = folder / (fingerprint([VERSION, recipe.to_data()]) + target.suffix)
    if not made.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{made}.lock"), TemporaryDirectory(dir=folder) as scratch:
            if not made.exists():
                partial = Path(scratch, made.name)
                _generator(str(recipe.kind))(recipe, partial)
                partial.rename(made)
    return made


def _generator(kind: str) -> Callable[[Recipe, Path], None]:
    module = next(module for module, kinds in _MODULES.items() if kind in kinds)
    write: Callable[[Recipe, Path], None] = getattr(import_module(f"{__package__}.{module}"), f"write_{kind}")
    return write
