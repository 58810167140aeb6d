"""Optima, remembered by the fingerprint of the problem and the bound on its search."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.storage import Journal, cache_folder
from peakbench.scheduling.optimum import Optimum, improve, without_search
from peakbench.scheduling.problem import Problem
from peakbench.scoring.replay import replay


class Optima:
    """A run keeps its own copy, so that its scores are the same wherever and whenever it is read."""

    def __init__(self, time_limit_s: float | None = None, kept_in: Path | None = None) -> None:
        self.time_limit_s = time_limit_s
        self._own = Journal(kept_in) if kept_in else None
        self._known = _read(self._own) if self._own else {}
        self._cache = Journal(cache_folder("optima") / "optima-1.jsonl")
        self._cached: dict[str, Optimum] | None = None
        self._by_identity: dict[int, tuple[Problem, Optimum]] = {}

    def of(self, problem: Problem) -> Optimum:
        if id(problem) not in self._by_identity:
            self._by_identity[id(problem)] = problem, self._find(problem)
        return self._by_identity[id(problem)][1]

    def _find(self, problem: Problem) -> Optimum:
        key = f"{problem.fingerprint()}/{self.time_limit_s}"
        if key in self._known and _holds(problem, self._known[key]):
            return self._known[key]
        optimum = without_search(problem)
        if not optimum.proven and self.time_limit_s != 0:
            optimum = self._search(key, problem, optimum)
            _remember(self._own, key, optimum)
        if not _holds(problem, optimum):
            raise PeakBenchError("the replay refutes the optimum found; please report this workflow")
        self._known[key] = optimum
        return optimum

    def _search(self, key: str, problem: Problem, known: Optimum) -> Optimum:
        if self._cached is None:
            self._cached = _read(self._cache)
        if key not in self._cached or not _holds(problem, self._cached[key]):
            self._cached[key] = improve(problem, known, self.time_limit_s)
            _remember(self._cache, key, self._cached[key])
        return self._cached[key]


def _holds(problem: Problem, optimum: Optimum) -> bool:
    delays = problem.waits(optimum.starts)
    run = replay(problem, delays)
    return min(delays.values()) >= 0 and run.latency == optimum.latency and not any(run.avoidable.values())


def _read(journal: Journal) -> dict[str, Optimum]:
    """Whatever is damaged here can be found again, so it stops nothing."""
    found: dict[str, Any] = {}
    with suppress(InputError, OSError, KeyError, TypeError):
        for line in journal.read():
            found[line["key"]] = Optimum(**line["optimum"])
    return found


def _remember(journal: Journal | None, key: str, optimum: Optimum) -> None:
    if journal:
        with suppress(OSError):  # A read-only folder costs only time.
            journal.path.parent.mkdir(parents=True, exist_ok=True)
            journal.append({"format": 1, "key": key, "optimum": asdict(optimum)})
