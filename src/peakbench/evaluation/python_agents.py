"""Loads the user's own planner or scheduler, describes its inputs, and asks it questions."""

import asyncio
import importlib
import inspect
import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stdout, suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError, suggestion
from peakbench.core.storage import fingerprint
from peakbench.evaluation.agent_code import AgentState, follow_imports, module_files
from peakbench.evaluation.agent_reads import Reads, signature, watching
from peakbench.evaluation.baselines import BASELINE_NAMES
from peakbench.evaluation.manifest import AgentRecord, Dimension
from peakbench.evaluation.question import Question
from peakbench.evaluation.store import Reply

_METHODS: dict[Dimension, str] = {"planning": "plan", "scheduling": "schedule"}
_imported_files: dict[str, tuple[Path, str]] = {}
"""The user's modules that an import path made this process load, with each one's file and fingerprint."""


class PythonAgent:
    """Wraps a user's agent: a module, class, object or function, or a path such as `file.py:name`."""

    built_in: Collection[str] = BASELINE_NAMES
    """The names that the user may have meant instead of a path."""

    def __init__(self, given: Any) -> None:
        self.reads: Reads = {}
        path = given if isinstance(given, str) else None
        with redirect_stdout(sys.stderr), watching(self.reads):
            agent, modules = (given, {}) if path is None else _import(path, self.built_in)
            definition = agent if hasattr(agent, "__name__") else type(agent)
            name = path or definition.__name__
            self.functions = self._find_functions(agent, definition.__name__, name)
        state = AgentState(self.functions, imported=path is not None)
        modules, literals = follow_imports(modules | state.modules)
        self._sources = {str(file.absolute()) for file in modules.values()}
        source = _source_fingerprint(definition)
        contents = {f"module {module}": _file_fingerprint(file) for module, file in sorted(modules.items())}
        identity: dict[str, Any] = {
            "source": source,
            "imports": {module: content for module, content in contents.items() if content != source},
            "variables": {
                f"variable {one}": signature(f"${one}") for one in sorted(literals & {*os.environ})
            },
            "state": state.fingerprint,
        }
        self.record = AgentRecord(
            name=name, kind="python", identity=identity, dimensions=tuple(self.functions)
        )

    @property
    def inputs_read(self) -> Reads:
        """Returns the inputs that the agent has read so far, other than its own modules."""
        return {name: value for name, value in self.reads.items() if name not in self._sources}

    def why_stale(self, stored: AgentRecord, read_before: Reads) -> str | None:
        """Says why the answers of the stored agent may not be this one's. None where they are."""
        if None in (stored.identity.get("state"), self.record.identity["state"]):
            return "it cannot be known whether it has changed"
        if stored != self.record:
            return "a value that it holds has changed"
        changed = (name for name, value in read_before.items() if value not in (None, signature(name)))
        return next((f"{name} has changed" for name in changed), None)

    def answer(self, question: Question, key: str, trial: int) -> Reply:
        """Asks the agent. An exception leaves the case unscored, as a provider's failure does."""
        planning = question.setting == "plan"
        try:
            with redirect_stdout(sys.stderr), watching(self.reads):
                started = time.perf_counter()
                answer = self.functions["planning" if planning else "scheduling"](question)
                if inspect.isawaitable(answer):
                    answer = asyncio.run(asyncio.wait_for(answer, timeout=None))
                seconds = time.perf_counter() - started
            text = _as_reply(answer, "needs" if planning else "delays")
        except Exception as error:
            return Reply(agent=self.record.name, key=key, trial=trial, error=self._cause(error, question))
        return Reply(agent=self.record.name, key=key, trial=trial, text=text, seconds=seconds)

    def place_of(self, error: BaseException) -> str:
        """Names the user's own line at which an exception was raised, as in " (mine.py:12)"."""
        frames = [(Path(one.filename), one.lineno) for one in traceback.extract_tb(error.__traceback__)]
        outside = [frame for frame in frames if not frame[0].is_relative_to(Path(__file__).parents[1])]
        own = [frame for frame in outside if str(frame[0].absolute()) in self._sources] or outside
        return f" ({own[-1][0].name}:{own[-1][1]})" if own else ""

    def _cause(self, error: Exception, question: Question) -> str:
        """Words an exception with the user's own line, and says so if the setting hid the figures."""
        cause, place = f"{type(error).__name__}: {error}", self.place_of(error)
        if question.setting == "plan" or question.workflow.timed:
            return cause + place
        if isinstance(error, InputError) and "duration_s" in cause:  # It would blame the workflow's file.
            cause = "it needs durations"
        hidden = f"the setting {question.setting} hides the figures that --setting rasc shows"
        return f"{hidden}, and the agent failed{place}: {cause}"

    def _find_functions(self, agent: Any, own_name: str, name: str) -> dict[Dimension, Callable[..., object]]:
        """Finds `plan` and `schedule`. A lone function plans if its own name says so, and else schedules."""
        try:
            agent = agent() if inspect.isclass(agent) else agent
        except Exception as error:
            raise InputError(f"--agent {name}: it cannot be made with no arguments: {error!r}") from None
        functions = {}
        for dimension, method in _METHODS.items():
            function = getattr(agent, method, None)
            # A module may have imported `peakbench.schedule` to build on.
            if callable(function) and getattr(function, "__module__", None) != "peakbench.api":
                functions[dimension] = function
        if not functions and not callable(agent):
            raise InputError(f"--agent {name}: it has no plan(question) or schedule(question)")
        return functions or {"planning" if "plan" in own_name.lower() else "scheduling": agent}


def split_agent_path(path: str) -> tuple[Path | None, str, list[str]]:
    """Returns the file that a path names, if any; the module's name; and the names within it."""
    location, colon, attribute = path.rpartition(":")
    if not colon or attribute.endswith(".py"):  # The colon of a Windows drive.
        location, attribute = path, ""
    file = Path(location) if location.endswith(".py") else None
    return file, file.stem if file else location, list(filter(None, attribute.split(".")))


def _import(path: str, built_in: Collection[str]) -> tuple[Any, dict[str, Path]]:
    """Returns what the path names, and the user's modules that its module imports."""
    file, module, names = split_agent_path(path)
    if file and not file.is_file():
        raise InputError(f"--agent {path}: no such file")
    sys.path.insert(0, str(file.resolve().parent if file else Path.cwd()))
    try:
        modules = _prepare_import(module)
        found: Any = importlib.import_module(module)
    except Exception as error:
        if not isinstance(error, ModuleNotFoundError) or not module.startswith(error.name or ""):
            raise InputError(f"--agent {path}: importing it raised {error!r}") from None
        raise InputError(
            f"unknown agent {path!r}: it is neither a baseline nor a module that can be imported"
            f"{suggestion(path, built_in, 20)} (a model is named with --model)"
        ) from None
    if file and Path(getattr(found, "__file__", None) or "").resolve() != file.resolve():
        raise InputError(f"--agent {path}: another module is already called {module!r}; rename the file")
    for name in names:
        if not hasattr(found, name):
            public = [known for known in dir(found) if not known.startswith("_")]
            raise InputError(f"--agent {path}: {name!r} is not defined there{suggestion(name, public)}")
        found = getattr(found, name)
    return found, modules


def _prepare_import(module: str) -> dict[str, Path]:
    """Ensures that an import runs the files as they now are, and returns the user's among them."""
    if any(_file_fingerprint(file) != content for file, content in _imported_files.values()):
        # In a notebook, the modules of an earlier run are still loaded. Their packages hold them too.
        packages = {name.partition(".")[0] for name in _imported_files}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        _imported_files.clear()
    importlib.invalidate_caches()
    modules, _ = follow_imports({} if module == "__main__" else dict(module_files(module)))
    for name in modules.keys() - sys.modules.keys():
        _imported_files[name] = modules[name], _file_fingerprint(modules[name])
        # Python trusts its bytecode after an edit that keeps a file's size and second.
        with suppress(OSError):
            bytecode = Path(cache_from_source(str(modules[name])))
            if bytecode.stat().st_mtime_ns <= modules[name].stat().st_mtime_ns:
                bytecode.unlink()
    return modules


def _file_fingerprint(file: Path) -> str:
    return fingerprint(file.read_bytes().hex() if file.is_file() else None)


def _source_fingerprint(definition: Any) -> str:
    """Fingerprints the file that defines a module, class or function, or else its name."""
    with suppress(TypeError, OSError):
        return fingerprint(Path(inspect.getfile(definition)).read_bytes().hex())
    return fingerprint(str(definition.__name__))


def _as_reply(answer: object, key: str) -> str:
    if isinstance(answer, str):
        return answer
    is_wrapped = isinstance(answer, Mapping) and isinstance(answer.get(key), Mapping)
    return json.dumps(answer if is_wrapped else {key: answer}, default=_as_json)


def _as_json(value: Any) -> object:
    """Converts sets, NumPy numbers and the like to what JSON can hold."""
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if hasattr(value, "__float__") else list(value)
