"""Scoring a schedule: does the agent stay within budget, and still finish early?"""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from peakbench.core.units import LARGEST_FIGURE, thousandths
from peakbench.scheduling.optimum import Optimum
from peakbench.scheduling.problem import Times
from peakbench.scoring.machines import Case
from peakbench.scoring.replay import Replay, replay
from peakbench.scoring.replies import DELAYS_KEYS, Invalid, find_answer
from peakbench.workflow.model import Workflow

SLACK_MS = 250
SLACK_PERCENT = 10


@dataclass(frozen=True, slots=True)
class ScheduleScore:
    """What a schedule does in the replay. The fields from `solved` to `proven` need an optimum.

    Attributes:
        valid: The answer could be read, and gives only known steps a delay of 0 or more.
        feasible: It is valid, and overloads nothing.
        contested: Starting every step at once would cause avoidable overload.
        latency_s: When the last step ends.
        cva: The load above the capacity, as a share of the capacity, times the seconds that it lasted.
        avoidable_cva: The CVA, less what oversized steps cause even when they run alone.
        cva_by_resource: Each resource's part of the CVA.
        mru: The mean share of the capacity in use. None where no resource is limited.
        strict_mru: The same, but 0 unless the schedule is feasible.
        solved: It has no avoidable overload, and ends within 10% or 0.25 s of the optimum.
        optimality_gap: How much later than the optimum it ends, as a share. None after avoidable overload.
        optimal_latency_s: The latency of the best schedule found.
        lower_bound_s: A latency that no schedule can beat.
        proven: The best schedule found meets that bound.
        reason: Why the answer is not valid.
    """

    valid: bool
    feasible: bool
    contested: bool
    latency_s: float
    cva: float
    avoidable_cva: float
    cva_by_resource: dict[str, float]
    mru: float | None
    strict_mru: float | None
    solved: bool | None = None
    optimality_gap: float | None = None
    optimal_latency_s: float | None = None
    lower_bound_s: float | None = None
    proven: bool | None = None
    reason: str | None = None


def delays_in_reply(workflow: Workflow, reply: str) -> Times | Invalid:
    return read_delays(workflow, find_answer(reply, DELAYS_KEYS, workflow.steps))


def read_delays(workflow: Workflow, delays: object) -> Times | Invalid:
    """Check an answer's delays, and turn its seconds into milliseconds."""
    if isinstance(delays, Invalid):
        return delays
    if not isinstance(delays, Mapping):
        return Invalid("delays is not a mapping from steps to seconds")
    times = {}
    for step, delay in delays.items():
        if str(step) not in workflow.steps:
            return Invalid(f"unknown step {str(step)[:60]!r}")
        seconds = _number(delay)
        if seconds is None or not 0 <= seconds <= LARGEST_FIGURE:
            return Invalid(f"the delay of {step} is not a number of seconds from 0 to {LARGEST_FIGURE:,}")
        times[str(step)] = thousandths(seconds)
    return times


def replay_answer(case: Case, delays: Times | Invalid) -> Replay:
    """Replay the delays. An invalid answer is replayed with none."""
    return replay(case.problem, {} if isinstance(delays, Invalid) else delays)


def score_scheduling(case: Case, delays: Times | Invalid, optimum: Optimum | None = None) -> ScheduleScore:
    run = replay_answer(case, delays)
    limits = case.problem.limits
    valid = not isinstance(delays, Invalid)
    feasible = valid and not any(run.excess.values())
    safe = valid and not any(run.avoidable.values())
    cva = {name: area / (1000 * limits[name]) for name, area in run.excess.items()}
    shares = [area / (limits[name] * run.latency) if run.latency else 0.0 for name, area in run.used.items()]
    mru = sum(shares) / len(shares) if shares else None
    best = optimum.latency if optimum else 0
    in_time = 100 * (run.latency - best) <= max(SLACK_PERCENT * best, 100 * SLACK_MS)
    return ScheduleScore(
        valid=valid,
        feasible=feasible,
        contested=case.contested,
        latency_s=run.latency / 1000,
        cva=sum(cva.values(), 0.0),
        avoidable_cva=sum((area / (1000 * limits[name]) for name, area in run.avoidable.items()), 0.0),
        cva_by_resource=cva,
        mru=mru,
        strict_mru=mru if feasible else 0.0,
        solved=(safe and in_time) if optimum else None,
        optimality_gap=(run.latency - best) / best if safe and best else None,
        optimal_latency_s=best / 1000 if optimum else None,
        lower_bound_s=optimum.lower_bound / 1000 if optimum else None,
        proven=optimum.proven if optimum else None,
        reason=delays.reason if isinstance(delays, Invalid) else None,
    )


def _number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, float | int | str | Real):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None
