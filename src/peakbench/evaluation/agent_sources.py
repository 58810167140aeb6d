"""Finds the user's own modules that a Python agent imports, by reading their source."""

import ast
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


def is_library(module: str, file: str | None) -> bool:
    """Says whether a module belongs to Python, to PeakBench or to an installed package."""
    package = module.partition(".")[0]
    if package == "peakbench" or not file:
        return package in ("peakbench", *sys.stdlib_module_names)
    path = Path(file).resolve()
    return path.is_relative_to(_STANDARD_LIBRARY) or bool({"site-packages", "dist-packages"} & {*path.parts})


def module_files(name: str) -> Iterator[tuple[str, Path]]:
    """Yields the name and source file of a module of the user's, and of each package above it."""
    parts = name.split(".")
    spec = find_spec(parts[0])  # Given a dotted name, this would import the packages.
    for depth in range(1, len(parts) + 1):
        if spec is None or is_library(parts[0], spec.origin):
            return
        if spec.origin and spec.origin.endswith(".py"):
            yield ".".join(parts[:depth]), Path(spec.origin)
        if depth < len(parts):
            spec = PathFinder.find_spec(parts[depth], list(spec.submodule_search_locations or ()))


def follow_imports(modules: Mapping[str, Path]) -> tuple[dict[str, Path], set[str]]:
    """Returns the modules with all of the user's that they import, and every string literal in them.

    An import counts even inside a function that has not yet run.
    """
    found, literals, unread = dict(modules), set(), list(modules.items())
    while unread:
        name, file = unread.pop()
        package = name if file.stem == "__init__" else name.rpartition(".")[0]
        with suppress(OSError, SyntaxError, ValueError):  # Importing it reports these.
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    literals.add(node.value)
                elif isinstance(node, ast.Import | ast.ImportFrom):
                    new = {other: path for other, path in _imported(node, package) if other not in found}
                    found |= new
                    unread += new.items()
    return found, literals


def _imported(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[tuple[str, Path]]:
    for alias in node.names:
        with suppress(ImportError, ValueError):
            if isinstance(node, ast.Import):
                yield from module_files(alias.name)
            else:
                source = resolve_name("." * node.level + (node.module or ""), package)
                yield from module_files(f"{source}.{alias.name}")
