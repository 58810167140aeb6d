"""Fingerprints a Python agent as it is in memory: its code, and every value that the code can reach."""

import copyreg
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from peakbench.evaluation.agent_sources import is_library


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
