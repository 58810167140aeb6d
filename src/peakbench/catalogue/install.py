"""Installing a pinned server or harness into a folder of its own."""

import hashlib
import os
import shutil
import sys
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from uv import find_uv_bin

from peakbench.catalogue.entry import InstallRecipe, ModelFile
from peakbench.catalogue.pins import CUT_OFF
from peakbench.catalogue.servers import holds_installed, search_path, stamp_in
from peakbench.catalogue.with_backend import without_root
from peakbench.core.errors import PeakBenchError, printable
from peakbench.core.storage import sole_writer
from peakbench.system.process import run_to_end


class InstallError(PeakBenchError):
    """One package could not be installed; others may be."""


def install_each(
    folder: Path, recipes: Mapping[str, InstallRecipe], notes: Mapping[str, str] | None = None
) -> list[str]:
    """Install each recipe under its name. One that fails stops no other; their names are returned."""
    failed = []
    with sole_writer(folder):
        for name, recipe in recipes.items():
            if not holds_installed(folder.resolve() / name, recipe):
                note = f": {notes[name]}" if notes else ""
                print(f"Installing {name} ({', '.join(recipe.packages)}){note}", flush=True)
                try:
                    install(folder.resolve() / name, recipe)
                except InstallError as error:
                    print(*map(printable, f"{name}: {error}".splitlines()), sep="\n", file=sys.stderr)
                    failed.append(name)
    return failed


def install(folder: Path, recipe: InstallRecipe) -> None:
    """Install afresh, unless it is installed. uv and npm keep what they have downloaded."""
    if holds_installed(folder, recipe):
        return
    if recipe.npm and not shutil.which("npm"):
        raise InstallError("needs Node.js 20 or later, with npm")
    if recipe.conda and not shutil.which("micromamba"):
        packages = ", ".join(recipe.conda)
        raise InstallError(f"needs micromamba (https://mamba.readthedocs.io) on the PATH, to get {packages}")
    for stale in folder.glob("installed-*"):
        stale.unlink()
    if folder.exists():
        shutil.rmtree(folder)
    (folder / "home").mkdir(parents=True)
    (folder / "env").mkdir()
    if recipe.pip:
        _install_python_packages(recipe, folder)
    if recipe.npm:
        _install_node_packages(recipe, folder)
    if recipe.conda:
        _install_programs(recipe, folder)
    for path, file in recipe.model_files.items():
        _download(file, folder / path)
    if recipe.prepare:
        python = str(folder / "env/bin/python") if recipe.pip else sys.executable
        _run([python, "-c", recipe.prepare], folder)
    if recipe.initialise:
        command = [word.replace("${data}", str(folder / "data")) for word in recipe.initialise]
        _run(without_root(command), folder, PATH=search_path(folder))
    stamp_in(folder, recipe).touch()


def _install_python_packages(recipe: InstallRecipe, folder: Path) -> None:
    uv = [find_uv_bin(), "--quiet"]
    # A distribution's own Python is an optimised build, so it comes first. uv misses pyenv's idle ones.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv").glob("versions/*/bin")
    search = os.pathsep.join(["/usr/bin", os.environ.get("PATH", ""), *map(str, sorted(pyenv))])
    _run([*uv, "venv", "--no-project", "--python", recipe.python, "env"], folder, PATH=search)
    options = ["--python", "env/bin/python", "--compile-bytecode", "--exclude-newer", CUT_OFF]
    _run([*uv, "pip", "install", *options, *recipe.pip], folder)


def _install_node_packages(recipe: InstallRecipe, folder: Path) -> None:
    options = ["--prefix", str(next(folder.glob(recipe.npm_folder))), "--before", CUT_OFF, "--ignore-scripts"]
    options += ["--no-save", "--no-package-lock", "--no-audit", "--no-fund", "--no-update-notifier"]
    _run(["npm", "install", "--prefer-offline", "--loglevel=error", *options, *recipe.npm], folder)


def _install_programs(recipe: InstallRecipe, folder: Path) -> None:
    options = ["--prefix", str(folder / "programs"), "--override-channels", "--channel", "conda-forge"]
    _run(["micromamba", "create", "--quiet", "--yes", *options, *recipe.conda], folder)


def _download(file: ModelFile, target: Path) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{file.repository}/resolve/main/{file.path}"
    try:
        with urlopen(url, timeout=120) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise InstallError(f"could not download {file.path} of {file.repository}: {error}") from None
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise InstallError(f"{file.path} of {file.repository} is not the pinned file: its SHA-256 differs")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def _run(command: list[str], folder: Path, **variables: str) -> None:
    status, said = run_to_end(command, os.environ | variables, folder)
    if status:
        raise InstallError(f"{Path(command[0]).name} exited with {status}:\n{said.strip()[-1500:]}")
