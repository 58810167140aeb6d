"""The CP-SAT model of a resource-constrained project.

It is written in the text form of cp_model.proto, since `cp_model` imports pandas: 0.5 s and 40 MB a command.
"""

import math
from collections.abc import Iterator

from ortools.sat.python import cp_model_helper as sat

from peakbench.scheduling.policies import asap, claims, path_to_end
from peakbench.scheduling.problem import Problem, Times

WORK_LIMIT = 10.0
"""The default bound on a search, in CP-SAT's deterministic seconds."""
_COARSE_HORIZON = 250


def search(
    problem: Problem, to_beat: int, lower_bound: int, time_limit_s: float | None
) -> tuple[Times | None, int]:
    """A schedule that ends before `to_beat`, if one is found, and the best lower bound proved."""
    # Some optimal schedule starts every step at a sum of durations and windows.
    unit = math.gcd(*problem.durations.values(), *problem.windows.values())
    least, most = -(-lower_bound // unit), to_beat // unit - 1
    if least > most:
        return None, to_beat
    model, solver = sat.CpModelProto(), sat.SolveWrapper()
    if not model.parse_text_format("\n".join(_model(problem, unit, least, most))):
        return None, lower_bound  # A figure is past 64 bits.
    solver.set_parameters(_settings(time_limit_s, fine_grained=most > _COARSE_HORIZON))
    response = solver.solve(model)  # type: ignore[no-untyped-call]
    if response.status == sat.CpSolverStatus.INFEASIBLE:
        return None, to_beat
    if response.status == sat.CpSolverStatus.MODEL_INVALID:  # Figures so large that their products overflow.
        return None, lower_bound
    bound = min(max(least, round(response.best_objective_bound)) * unit, to_beat)
    if response.status == sat.CpSolverStatus.UNKNOWN:
        return None, bound
    *starts, _ = response.solution
    return {step: start * unit for step, start in zip(problem.durations, starts, strict=True)}, bound


def _model(problem: Problem, unit: int, least: int, most: int) -> Iterator[str]:
    """Writes the model. Its variables are each step's start and then the latency, named by their index."""
    heads, tails = asap(problem), path_to_end(problem)
    start = {step: place for place, step in enumerate(problem.durations)}
    latency = len(start)
    for step in start:
        yield f"variables {{domain: {[heads[step] // unit, most - tails[step] // unit]}}}"
    yield f"variables {{domain: {[least, most]}}} objective {{vars: {latency} coeffs: 1}}"
    claimed, place = claims(problem), 0
    for name, limit in problem.limits.items():
        users = {step: claim[name] for step, claim in claimed.items() if name in claim}
        if sum(users.values()) > limit:
            yield from (_span(start[step], problem.held_for(step, name) // unit) for step in users)
            spans = list(range(place, place + len(users)))
            demands = " ".join(f"demands {{offset: {amount}}}" for amount in users.values())
            yield f"constraints {{cumulative {{capacity {{offset: {limit}}} intervals: {spans} {demands}}}}}"
            place += len(users) + 1
    for step in start:
        yield _apart(start[step], latency, tails[step] // unit)
        for before in problem.needs[step]:
            yield _apart(start[before], start[step], problem.durations[before] // unit)


def _span(start: int, length: int) -> str:
    at = f"vars: {start} coeffs: 1"
    span = f"start {{{at}}} end {{{at} offset: {length}}} size {{offset: {length}}}"
    return f"constraints {{interval {{{span}}}}}"


def _apart(earlier: int, later: int, gap: int) -> str:
    return f"constraints {{linear {{vars: {[earlier, later]} coeffs: [-1, 1] domain: {[gap, 2**63 - 1]}}}}}"


def _settings(time_limit_s: float | None, fine_grained: bool) -> sat.SatParameters:
    settings = sat.SatParameters()
    settings.num_workers = 1  # More would make the result depend on timing.
    settings.catch_sigint_signal = False  # Ctrl-C must not pass for a search that ran out.
    # Branching on the order of steps, not their times, pays only where the times are fine-grained.
    settings.use_dynamic_precedence_in_cumulative = fine_grained
    settings.use_dynamic_precedence_in_disjunctive = fine_grained
    settings.linearization_level = 0
    if time_limit_s is None:
        settings.max_deterministic_time = WORK_LIMIT
    else:
        settings.max_time_in_seconds = time_limit_s
    return settings
