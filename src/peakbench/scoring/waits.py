"""What each wait was for, and from when to when, for replays and traces alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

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
    """In plain words, such as "memory". Empty where there was room for it."""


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
        listed(told, len(told)) + ("" if cause else ", although there was room")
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
    """Split a step's delay at the first time when it would have fitted beside the other steps."""
    ready, start = run.problem.ready_at(step, run.starts), run.starts[step]
    fits, blocked = ready, sorted(_starts_without_room(run, step))
    for after, before, _ in blocked:
        if after < fits < before:
            fits = min(before, start)
    if fits > ready:
        lacking = {resource for after, before, resource in blocked if after + 1 < fits and ready < before}
        causes = [cause_in_words(name, run.problem.windows) for name in run.problem.limits if name in lacking]
        yield Wait(step, ready / 1000, fits / 1000, listed(causes))
    if fits < start:
        yield Wait(step, fits / 1000, start / 1000, "")


def _starts_without_room(run: Replay, step: str) -> Iterator[tuple[int, int, str]]:
    """The open ranges of starts at which the step would overload a resource that others hold."""
    for resource, own in run.problem.loads[step].items():
        others = dict(run.holds(resource))
        if others.pop(step, None):
            room = max(run.problem.limits[resource] - own, 0)
            for (start, load), (end, _) in pairwise(load_curve(others)):
                if load > room:
                    yield start - run.problem.held_for(step, resource), end, resource
