"""Makes the files that a trial starts from: the task's inputs, and what its setup added to them."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from peakbench.core.errors import InputError
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import cache_folder, fingerprint, write_json
from peakbench.live.code.commands import Confinement, describe_failure, run_command
from peakbench.live.code.sources import CACHE, Source, cached
from peakbench.live.task import Task
from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs import VERSION, make_inputs

SETUP_TIMEOUT_S = 3600
_FORMAT = 1
_KEPT = ("workspace", "home")


async def make_starting_files(task: Task, scratch: Path, confinement: Confinement) -> None:
    """Fill `scratch` with a `workspace` and, after a setup, a `home`. The first call runs the setup."""
    try:
        if not task.setup:
            place_inputs(task.inputs, scratch / "workspace")
            return
        if not is_set_up(task):
            await _set_up(task, confinement)
    except InputError as error:
        raise InputError(f"{task.id}: {error}") from None
    made = cache_folder(CACHE) / _setup_key(task)
    for name in _KEPT:
        shutil.copytree(made / name, scratch / name, symlinks=True)
    about = json.loads((made / "setup.json").read_text("utf-8"))
    for name in about["with_path"]:
        _replace_path(scratch / name, about["path"], str(scratch))


def is_set_up(task: Task) -> bool:
    return not task.setup or (cache_folder(CACHE) / _setup_key(task)).exists()


def place_inputs(inputs: Mapping[str, Recipe | Source], workspace: Path) -> None:
    """Write the inputs, each in place of whatever has its path. Copies come first, outermost first."""
    workspace.mkdir(exist_ok=True)
    for name, source in sorted((Path(name), one) for name, one in inputs.items() if isinstance(one, Source)):
        copy = source.snapshot()
        if name.parts:
            make_room(workspace, name)
        if copy.is_dir() and not copy.is_symlink():
            shutil.copytree(copy, workspace / name, symlinks=True, dirs_exist_ok=True)
        elif name.parts:
            shutil.copy(copy, workspace / name, follow_symlinks=False)
        else:
            raise InputError(f"{source.path} is a file, so it cannot be the whole workspace")
    make_inputs({name: one for name, one in inputs.items() if isinstance(one, Recipe)}, workspace)


def make_room(root: Path, name: Path) -> None:
    """Remove what is at a path, and make real folders of its parents. No link is followed."""
    for parent in reversed(name.parents[:-1]):
        if (root / parent).is_symlink() or not (root / parent).is_dir():
            (root / parent).unlink(missing_ok=True)
            (root / parent).mkdir()
    if (root / name).is_dir() and not (root / name).is_symlink():
        shutil.rmtree(root / name)
    else:
        (root / name).unlink(missing_ok=True)


def files_under(root: Path) -> Iterator[Path]:
    """Yield the ordinary files and the links, relative to `root`."""
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, name) for name in (*folders, *files)):
            if os.path.islink(path) or os.path.isfile(path):  # noqa: PTH113, PTH114 (these never raise)
                yield path.relative_to(root)


def _setup_key(task: Task) -> str:
    inputs = {
        name: [one.version, one.path] if isinstance(one, Source) else one.to_data()
        for name, one in task.inputs.items()
    }
    with scratch_folder() as scratch:
        path_length = len(os.fsencode(scratch.resolve()))
    return f"setup-{fingerprint([_FORMAT, VERSION, task.setup, inputs, path_length])}"


async def _set_up(task: Task, confinement: Confinement) -> None:
    with scratch_folder() as folder:
        scratch = folder.resolve()
        place_inputs(task.inputs, scratch / "workspace")
        status, output = await run_command(task.setup, scratch, confinement, SETUP_TIMEOUT_S, network=True)
        if status != 0:
            ending = "".join(f"\n    {line}" for line in output.strip().splitlines()[-20:])
            raise InputError(f"its setup {describe_failure(status, SETUP_TIMEOUT_S)}{ending}")

        def keep(into: Path) -> None:
            for name in _KEPT:
                shutil.copytree(scratch / name, into / name, symlinks=True, ignore=_special_files)
            with_path = [str(name) for name in files_under(into) if bytes(scratch) in _content(into / name)]
            write_json(into / "setup.json", {"format": _FORMAT, "path": str(scratch), "with_path": with_path})

        cached(_setup_key(task), keep)


def _special_files(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if Path(folder, name).is_socket() or Path(folder, name).is_fifo()]


def _content(path: Path) -> bytes:
    return bytes(path.readlink()) if path.is_symlink() else path.read_bytes()


def _replace_path(file: Path, old: str, new: str) -> None:
    """Point what an installer wrote at the copy. The paths are equally long, so binary files stay valid."""
    content = _content(file).replace(os.fsencode(old), os.fsencode(new))
    if file.is_symlink():
        file.unlink()
        file.symlink_to(os.fsdecode(content))
        return
    before = file.stat()
    file.chmod(0o600)
    file.write_bytes(content)
    file.chmod(before.st_mode)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # Or a build tool would start afresh.
