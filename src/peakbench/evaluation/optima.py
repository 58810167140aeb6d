"""Caches `find_optimum`, and checks each of its results with the independent replay."""

import logging
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.storage import Journal, cache_folder
from peakbench.scheduling.optimum import Optimum, find_optimum, improve
from peakbench.scheduling.policies import OPTIMAL, policy_named
from peakbench.scheduling.problem import Problem, Times
from peakbench.scoring.replay import replay

log = logging.getLogger(__name__)


class Optima:
    """The optimum of each problem. A search is done once, and kept in the user's cache.

    A run also passes a journal of its own, so that its scores are the same wherever it is read.
    """

    def __init__(self, time_limit_s: float | None = None, run_journal: Journal | None = None) -> None:
        self.time_limit_s = time_limit_s
        user_cache = Journal(cache_folder("optima") / "optima-1.jsonl")
        self._stores = [_Searches(journal) for journal in (run_journal, user_cache) if journal]
        self._found: dict[int, tuple[Problem, Optimum]] = {}  # Holding the problem keeps its id unique.

    def starts(self, problem: Problem, policy: str) -> Times:
        """Returns each step's start under any policy, `optimal` included."""
        return self.of(problem).starts if policy == OPTIMAL else policy_named(policy)(problem)

    def of(self, problem: Problem) -> Optimum:
        if id(problem) not in self._found:
            optimum = find_optimum(problem, self.time_limit_s, self._search)
            if not _replay_confirms(problem, optimum):
                raise PeakBenchError("the replay refutes the optimum found; please report this workflow")
            self._found[id(problem)] = problem, optimum
        return self._found[id(problem)][1]

    def _search(self, problem: Problem, known: Optimum, time_limit_s: float | None) -> Optimum:
        key, lacking = f"{problem.fingerprint()}/{time_limit_s}", []
        for store in self._stores:
            if (optimum := store.optima.get(key)) and _replay_confirms(problem, optimum):
                break
            lacking.append(store)
        else:
            log.debug("searching for the optimum of %d steps (%s)", len(problem.order), key)
            optimum = improve(problem, known, time_limit_s)
        for store in lacking:
            store.add(key, optimum)
        return optimum


class _Searches:
    """A journal of searched optima. A damaged or read-only one costs only time, so it raises no error."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    @cached_property
    def optima(self) -> dict[str, Optimum]:
        found = {}
        with suppress(InputError, OSError, KeyError, TypeError):
            for line in self.journal.read():
                found[line["key"]] = Optimum(**line["optimum"])
        return found

    def add(self, key: str, optimum: Optimum) -> None:
        self.optima[key] = optimum
        with suppress(OSError):
            self.journal.path.parent.mkdir(parents=True, exist_ok=True)
            self.journal.append({"format": 1, "key": key, "optimum": asdict(optimum)})


def _replay_confirms(problem: Problem, optimum: Optimum) -> bool:
    delays = problem.waits(optimum.starts)
    run = replay(problem, delays)
    return min(delays.values()) >= 0 and run.latency == optimum.latency and not any(run.avoidable.values())
