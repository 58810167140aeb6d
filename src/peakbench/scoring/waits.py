"""What each wait was for, and from when to when, for replays and traces alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from peakbench.scoring.overloads import MAX_NAMED_STEPS, load_curve
from peakbench.scoring.replay import Replay
from peakbench.workflow.wording import counted, listed, resource_name, seconds


@dataclass(frozen=True)
class Wait:
    """A stretch of time in which a step or call was ready, and had not started."""

    name: str
    start_s: float
    end_s: float
    cause: str
    """In plain words, such as "memory". Empty where the wait was the scheduler's choice."""


def cause_in_words(cause: str, quotas: Collection[str]) -> str:
    """Name the resource, quota or lock that held a call back."""
    return f"the quota of {cause}" if cause in quotas else resource_name(cause)


def describe_waits(waits: Iterable[Wait], unlisted: int = 0) -> str:
    """Tell waits in one sentence, without its full stop: "a waited for memory from 0 s to 2 s"."""
    by_cause = defaultdict(list)
    for wait in sorted(waits, key=lambda wait: (wait.start_s, wait.end_s)):
        verb = "" if wait.cause in by_cause else f" waited for {wait.cause}" if wait.cause else " waited"
        by_cause[wait.cause].append(
            f"{wait.name}{verb} from {seconds(wait.start_s)} to {seconds(wait.end_s)}"
        )
    clauses = [
        listed(told, len(told)) + ("" if cause else ", by the scheduler's choice")
        for cause, told in by_cause.items()
    ]
    if unlisted:
        clauses.append(f"not listed: {counted(unlisted, 'shorter wait')}")
    return "; ".join(clauses)


def describe_delays(run: Replay) -> str:
    """Tell what a schedule's longest delays were for. It is empty where nothing was delayed."""
    delays = {step: delay for step, delay in run.problem.waits(run.starts).items() if delay}
    longest = sorted(delays, key=lambda step: -delays[step])[:MAX_NAMED_STEPS]
    waits = [wait for step in longest for wait in replayed_waits(run, step)]
    return describe_waits(waits, len(delays) - len(longest))


def replayed_waits(run: Replay, step: str) -> Iterator[Wait]:
    """Split a step's delay by cause. A resource is one only while the other steps left no room in it.

    It is none if the step started before room came, or had already passed up a start at which it fitted.
    """
    ready, start = run.problem.ready_at(step, run.starts), run.starts[step]
    fits, full = ready, list(_stretches_without_room(run, step))
    for after, before in sorted((begin - run.problem.held_for(step, name), end) for begin, end, name in full):
        if after < fits < before:
            fits = before
    awaited = [(begin, end, name) for begin, end, name in full if begin < fits and ready < end <= start]

    def cause(span: tuple[int, int]) -> str:
        lacking = [name for begin, end, name in awaited if begin <= span[0] < end]
        return listed([cause_in_words(name, run.problem.windows) for name in lacking]) if lacking else ""

    times = {ready, start, *(max(time, ready) for begin, end, _ in awaited for time in (begin, end))}
    for words, group in groupby(pairwise(sorted(times)), cause):
        spans = list(group)
        yield Wait(step, spans[0][0] / 1000, spans[-1][1] / 1000, words)


def _stretches_without_room(run: Replay, step: str) -> Iterator[tuple[int, int, str]]:
    """Each unbroken stretch in which the other steps held too much of a resource for this one to join."""
    for resource, own in run.problem.loads[step].items():
        others = dict(run.holds(resource))
        if others.pop(step, None):
            room, since = max(run.problem.limits[resource] - own, 0), None
            for time, load in load_curve(others):
                if since is None and load > room:
                    since = time
                elif since is not None and load <= room:
                    yield since, time, resource
                    since = None
