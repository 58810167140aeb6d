"""The user's own planner or scheduler."""

import asyncio
import importlib
import inspect
import json
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from peakbench.core.errors import InputError, suggestion
from peakbench.core.storage import fingerprint
from peakbench.evaluation.baselines import BASELINE_NAMES
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.question import Question
from peakbench.evaluation.store import Reply

Dimension = Literal["planning", "scheduling"]
_METHODS: dict[Dimension, str] = {"planning": "plan", "scheduling": "schedule"}


@dataclass(frozen=True)
class PythonAgent:
    record: AgentRecord
    functions: Mapping[Dimension, Callable[[Question], object]]

    @classmethod
    def load(cls, path: str) -> "PythonAgent":
        """From `module`, `file.py`, or either with `:name`."""
        with redirect_stdout(sys.stderr):
            return cls.of(_import(path), path)

    @classmethod
    def of(cls, agent: Any, name: str | None = None) -> "PythonAgent":
        """From whatever has `plan` or `schedule`, or from one function, which plans if its name says so."""
        named = agent if hasattr(agent, "__name__") else type(agent)
        name = name or named.__name__
        try:
            agent = agent() if inspect.isclass(agent) else agent
        except Exception as error:
            raise InputError(f"--agent {name}: it cannot be made with no arguments: {error!r}") from None
        found = {kind: getattr(agent, method, None) for kind, method in _METHODS.items()}
        # A module may have imported our own `schedule` to build on.
        functions = {kind: own for kind, own in found.items() if callable(own) and not _is_ours(own)}
        if not functions and callable(agent):
            functions = {"planning" if "plan" in named.__name__.lower() else "scheduling": agent}
        if not functions:
            raise InputError(f"--agent {name}: it has no plan(question) or schedule(question)")
        identity = {"source": fingerprint(_source(named))}
        return cls(
            AgentRecord(name=name, kind="python", identity=identity, dimensions=tuple(functions)), functions
        )

    def answer(self, question: Question, key: str, trial: int) -> Reply:
        """An exception leaves the case unscored, as a provider's failure does."""
        planning = question.setting == "plan"
        started = time.perf_counter()
        try:
            with redirect_stdout(sys.stderr):
                answer = self.functions["planning" if planning else "scheduling"](question)
                answer = asyncio.run(_awaited(answer)) if inspect.isawaitable(answer) else answer
            seconds = time.perf_counter() - started
            text = _as_reply(answer, "needs" if planning else "delays")
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
            return Reply(agent=self.record.name, key=key, trial=trial, error=cause)
        return Reply(agent=self.record.name, key=key, trial=trial, text=text, seconds=seconds)


def _import(path: str) -> Any:
    location, colon, attribute = path.rpartition(":")
    if not colon or attribute.endswith(".py"):  # The colon of a Windows drive.
        location, attribute = path, ""
    file = Path(location) if location.endswith(".py") else None
    if file and not file.is_file():
        raise InputError(f"--agent {path}: no such file")
    sys.path.insert(0, str(file.resolve().parent if file else Path.cwd()))
    module = file.stem if file else location
    try:
        found: Any = importlib.import_module(module)
    except Exception as error:
        if not isinstance(error, ModuleNotFoundError) or not module.startswith(error.name or ""):
            raise InputError(f"--agent {path}: importing it raised {error!r}") from None
        raise InputError(
            f"unknown agent {path!r}: it is neither a baseline nor a module that can be imported"
            f"{suggestion(path, BASELINE_NAMES, 20)} (a model is named with --model)"
        ) from None
    if file and Path(getattr(found, "__file__", None) or "").resolve() != file.resolve():
        raise InputError(f"--agent {path}: another module is already called {module!r}; rename the file")
    for name in filter(None, attribute.split(".")):
        if not hasattr(found, name):
            public = [known for known in dir(found) if not known.startswith("_")]
            raise InputError(f"--agent {path}: {name!r} is not defined there{suggestion(name, public)}")
        found = getattr(found, name)
    return found


def _is_ours(function: object) -> bool:
    return getattr(function, "__module__", None) == "peakbench.api"


def _source(agent: Any) -> str:
    """The file that defines it; what that file imports is not followed."""
    try:
        return Path(inspect.getfile(agent)).read_bytes().hex()
    except (TypeError, OSError):
        return str(agent.__name__)


def _as_reply(answer: object, key: str) -> str:
    if isinstance(answer, str):
        return answer
    wrapped = (
        answer if isinstance(answer, Mapping) and isinstance(answer.get(key), Mapping) else {key: answer}
    )
    return json.dumps(wrapped, default=_plain)


def _plain(value: Any) -> object:
    """Sets, NumPy numbers and the like, as JSON holds them."""
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if hasattr(value, "__float__") else list(value)


async def _awaited(answer: Awaitable[object]) -> object:
    return await answer
