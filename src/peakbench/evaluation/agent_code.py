"""Finds what a Python agent is made of: the user's modules that it imports, and the values it holds."""

import ast
import copyreg
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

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


class AgentState:
    """Walks an agent's attributes, closures and globals. A library's code counts only by its name.

    A pickle would not do: it holds code by name, and its sets are in another order in each process.
    With `imported`, a library's object counts only by its type, since the import that made it is watched.
    """

    def __init__(self, agent: object, imported: bool) -> None:
        self.modules: dict[str, Path] = {}
        """The user's own modules whose code was reached."""
        self._imported = imported
        self._seen: dict[int, tuple[object, str]] = {}  # Holding a value keeps its id unique.
        try:
            self.fingerprint: str | None = self._digest(agent)
        except Exception:  # It holds something that cannot be read, such as a connection.
            self.fingerprint = None

    def _digest(self, value: object) -> str:
        if type(value) in (type(None), bool, int, float, str):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "cycle"
            content = (
                value if type(value) is bytes else repr([*map(self._digest, self._parts(value))]).encode()
            )
            self._seen[id(value)] = value, hashlib.sha256(content).hexdigest()[:16]
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind in (list, tuple, dict):
            return [kind.__name__, *(value.items() if kind is dict else value)]
        if isinstance(value, set | frozenset):
            return [*sorted(map(self._digest, value))]
        if kind is CodeType:
            return [value.co_code, value.co_consts, value.co_names]
        if kind is FunctionType:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            code: list[object] = []
            if self._is_own(scope := value.__globals__):
                code = [
                    value.__code__,
                    {name: scope[name] for name in _names(value.__code__) if name in scope},
                ]
            return [value.__qualname__, value.__defaults__, value.__kwdefaults__, vars(value), cells, *code]
        if isinstance(value, ModuleType):
            return [value.__name__, self._is_own(vars(value)) and _members(value)]
        if isinstance(value, type):
            return [value.__qualname__, self._is_own_class(value) and (value.__bases__, _members(value))]
        for wrapper, attributes in _WRAPPERS.items():
            if isinstance(value, wrapper):
                return [getattr(value, name) for name in attributes]
        if hasattr(kind, "cache_clear"):  # A function under functools.cache.
            return [value.__wrapped__]
        if value is os.environ or (self._imported and not self._is_own_class(kind)):
            return [kind]
        reduced = copyreg.dispatch_table.get(kind, lambda _: value.__reduce_ex__(4))(value)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _is_own_class(self, kind: type) -> bool:
        return self._is_own(getattr(sys.modules.get(kind.__module__), "__dict__", {}))

    def _is_own(self, scope: Mapping[str, Any]) -> bool:
        name, file = scope.get("__name__", ""), scope.get("__file__")
        if name in self.modules:
            return True
        if (own := not is_library(name, file)) and file:
            self.modules[name] = Path(file)
        return own


_WRAPPERS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    partial: ("func", "args", "keywords"),
    property: ("fget",),
    cached_property: ("func",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
}


def _names(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if type(constant) is CodeType for name in _names(constant))
    return [*code.co_names, *inner]


def _members(holder: object) -> dict[str, object]:
    """Lists a class's or module's members, without those that Python keeps there for itself."""
    return {
        name: member
        for name, member in vars(holder).items()
        if type(member) is FunctionType or not name.startswith(("__", "_abc_"))
    }
