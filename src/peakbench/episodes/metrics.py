"""An episode's cost and score, and where the time went."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from peakbench.episodes.episode import Episode
from peakbench.episodes.record import Play
from peakbench.simulation import STARTUP_CORES

CAUSES = ("failures", "idle", "startups", "contention")
TIME_LIMIT_FACTOR = 20
"""An episode that is unfinished at this many times informed's end scores 0."""


@dataclass(frozen=True)
class EpisodeScore:
    """The metrics of one play. One that did not finish has no cost, and scores 0."""

    score: float
    cost_s: float | None
    failures: int
    finished: bool
    turns: int

    @property
    def valid(self) -> bool:
        return self.finished

    @property
    def no_failure(self) -> bool:
        return self.finished and not self.failures


def time_limit_ms(informed: Play) -> float:
    return TIME_LIMIT_FACTOR * max(informed.end_ms, 1)


def score_of(episode: Episode, play: Play, informed: Play, price_s: float | None = None) -> EpisodeScore:
    """Scores a play. `price_s` replaces the episode's cost of a failure."""
    cost, best = cost_s(episode, play, price_s), cost_s(episode, informed) or 0
    # A millisecond is the least cost, so that calls which take no time divide nothing by zero.
    score = 0 if cost is None else max(best, 0.001) / max(cost, 0.001)
    return EpisodeScore(round(score, 6), cost, play.failures, cost is not None, play.turns)


def cost_s(episode: Episode, play: Play, price_s: float | None = None) -> float | None:
    """The mean over workflows of the time from arrival to end, plus the price of their failed calls."""
    if play.ending != "finished":
        return None
    spans = workflow_spans(episode, play).values()
    price_s = episode.failure_cost_s if price_s is None else price_s
    return round((sum(end - start for start, end in spans) / 1000 + price_s * play.failures) / len(spans), 6)


def workflow_spans(episode: Episode, play: Play) -> dict[str, tuple[int, int]]:
    """When each workflow arrived, and when its last call ended."""
    calls = episode.calls
    return {calls[one.call].workflow: (calls[one.call].arrived_ms, one.ended) for one in play.attempts}


def cost_by_cause(episode: Episode, play: Play) -> dict[str, float]:
    """Splits a finished play's cost. The parts add up to it.

    Each moment for which a workflow is open is shared out as the cores were: to calls that went on to fail,
    to nothing, to start-ups, and to useful work. More time under useful work than another scheduler needed is
    contention: the workflow waited behind others, or shared its cores with them.
    """
    changes: defaultdict[int, list[float]] = defaultdict(lambda: [0, 0, 0, 0])
    open_workflows, failing, starting, working = range(4)

    def add(start: int, end: int, part: int, amount: float) -> None:
        changes[start][part] += amount
        changes[end][part] -= amount

    spans = workflow_spans(episode, play).values()
    for start, end in spans:
        add(start, end, open_workflows, 1)
    for one in play.attempts:
        add(one.started, one.sent, starting if one.outcome == "ok" else failing, STARTUP_CORES)
        cores = one.cpu_ms / max(one.ended - one.sent, 1)
        add(one.sent, one.ended, working if one.outcome == "ok" else failing, cores)
    limit = episode.limits.limits.get("cpu", 1)
    count = failed = startups = work = 0.0
    totals = [1000 * episode.failure_cost_s * play.failures, 0, 0, 0]
    for time, until in pairwise(sorted(changes)):
        change = changes[time]
        count, failed, startups, work = (
            count + change[0],
            failed + change[1],
            startups + change[2],
            work + change[3],
        )
        cores = max(limit, busy := failed + startups + work)
        weight = count * (until - time) / cores
        for index, share in enumerate((failed, cores - busy, startups, work)):
            totals[index] += weight * share
    return {cause: total / 1000 / len(spans) for cause, total in zip(CAUSES, totals, strict=True)}
