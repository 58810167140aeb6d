"""The user's own scheduler: a module, class or function with `decide(state)`."""

import asyncio
import importlib
import inspect
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.episodes.answers import read_answer
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.policies import DEFAULT_POLICIES
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import Decide
from peakbench.evaluation.agent_reads import watching
from peakbench.evaluation.manifest import Dimension
from peakbench.evaluation.python_agents import PythonAgent, split_agent_path


class SchedulerFailed(PeakBenchError):
    """A scheduler raised, or its model gave no answer, so its episode is left unscored."""


class PythonScheduler(PythonAgent):
    """Loads a scheduler from a path such as `file.py` or `module:Class`."""

    built_in = DEFAULT_POLICIES

    def fresh(self) -> Decide:
        """Makes a copy that knows nothing, by running its module anew. Raises SchedulerFailed."""
        _, module, names = split_agent_path(self.record.name)
        decide = self._guarded(lambda: _decide_of(_reloaded(module, names), self.record.name))

        def ask(state: State) -> Answer:
            copy = json.loads(json.dumps(state))  # It may change what it is given.
            answer = self._guarded(lambda: decide(copy))
            if inspect.isawaitable(answer):
                answer = self._guarded(lambda: asyncio.run(asyncio.wait_for(answer, timeout=None)))
            return read_answer(answer)

        return ask

    def signed(self, play: Play) -> Play:
        """Adds what shows later whether the scheduler has changed."""
        return play.model_copy(
            update={"code_state": self.record.identity["state"], "reads": self.inputs_read}
        )

    def has_changed_since(self, play: Play) -> bool:
        then = self.record.model_copy(update={"identity": self.record.identity | {"state": play.code_state}})
        return bool(self.why_stale(then, play.reads))

    def _find_functions(self, agent: Any, own_name: str, name: str) -> dict[Dimension, Callable[..., object]]:
        return {"scheduling": _decide_of(agent, name)}

    def _guarded(self, work: Callable[[], Any]) -> Any:
        try:
            with redirect_stdout(sys.stderr), watching(self.reads):
                return work()
        except (Exception, SystemExit) as error:
            raise SchedulerFailed(f"{type(error).__name__}: {error}{self.place_of(error)}") from None


def _reloaded(module: str, names: list[str]) -> Any:
    sys.modules.pop(module, None)
    found: Any = importlib.import_module(module)
    for name in names:
        found = getattr(found, name)
    return found


def _decide_of(agent: Any, name: str) -> Callable[..., object]:
    """Finds `decide`. In a module that has none, that of its one class which has it."""
    if inspect.ismodule(agent) and not hasattr(agent, "decide"):
        own = [one for one in vars(agent).values() if getattr(one, "__module__", None) == agent.__name__]
        classes = [one for one in own if inspect.isclass(one) and hasattr(one, "decide")]
        agent = classes[0] if len(classes) == 1 else agent
    try:
        agent = agent() if inspect.isclass(agent) else agent
    except Exception as error:
        raise InputError(f"--agent {name}: it cannot be made with no arguments: {error!r}") from None
    if not callable(decide := getattr(agent, "decide", agent)):
        raise InputError(f"--agent {name}: it has no decide(state); name a class as {name}:CLASS")
    return decide  # type: ignore[no-any-return]
