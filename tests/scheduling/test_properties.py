"""The schedulers against slow, obvious versions of themselves."""

import random
from itertools import permutations
from operator import le

from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench.evaluation.optima import Optima
from peakbench.scheduling.optimum import without_search
from peakbench.scheduling.policies import PRIORITIES, policy_named
from peakbench.scheduling.ready import ReadySteps
from peakbench.scheduling.solver import search
from peakbench.scoring.replay import replay
from tests.strategies import cases


def replayed(problem, starts):
    delays = {step: start - problem.ready_at(step, starts) for step, start in starts.items()}
    assert min(delays.values()) >= 0
    return replay(problem, delays)


def releases(problem, starts):
    lengths = {step: [problem.durations[step], *problem.windows.values()] for step in starts}
    return {0} | {start + length for step, start in starts.items() for length in lengths[step]}


def fits(problem, starts):
    return all(
        sum(
            min(problem.loads[step].get(name, 0), limit)
            for step, start in starts.items()
            if start <= time < start + problem.held_for(step, name)
        )
        <= limit
        for name, limit in problem.limits.items()
        for time in starts.values()
    )


def brute_force(problem):
    """Some order of placing each step as early as it fits gives an optimal schedule."""
    latencies = []
    for order in permutations(problem.durations):
        if all(set(problem.needs[step]) <= set(order[:place]) for place, step in enumerate(order)):
            starts = {}
            for step in order:
                times = sorted(
                    time for time in releases(problem, starts) if time >= problem.ready_at(step, starts)
                )
                starts[step] = next(time for time in times if fits(problem, starts | {step: time}))
            latencies.append(problem.latency(starts))
    return min(latencies)


def obvious_list_schedule(problem, priority):
    starts, now = {}, 0
    while len(starts) < len(problem.durations):
        ready = [
            step
            for step, needs in problem.needs.items()
            if step not in starts
            and set(needs) <= starts.keys()
            and problem.ready_at(step, starts) <= now
            and fits(problem, starts | {step: now})
        ]
        if ready:
            starts[max(ready, key=priority.get)] = now
        else:
            now = min(time for time in releases(problem, starts) if time > now)
    return starts


@settings(max_examples=150)
@given(cases(most_steps=5, durations=st.integers(0, 4) | st.floats(0.3, 4)))
def test_the_optimum_equals_brute_force(case):
    problem, best = case.problem, brute_force(case.problem)
    optimum = Optima().of(problem)  # As every command finds it.
    run = replayed(problem, optimum.starts)
    assert (run.latency, optimum.latency, optimum.proven) == (best, best, True)
    assert not any(run.avoidable.values())
    assert without_search(problem).lower_bound <= best


@settings(max_examples=60)
@given(cases(most_steps=5, durations=st.integers(1, 4) | st.floats(0.3, 4)))
def test_the_solver_alone_equals_brute_force(case):
    """The list rules and bounds settle most small cases before the solver is asked."""
    starts, bound = search(case.problem, 100_000, 0, None)
    assert case.problem.latency(starts) == bound == brute_force(case.problem)


@settings(max_examples=150)
@given(cases(most_steps=9), st.sampled_from(list(PRIORITIES)))
def test_list_rules_follow_their_definition_and_cause_no_avoidable_overload(case, rule):
    problem = case.problem
    starts = policy_named(rule)(problem)
    assert starts == obvious_list_schedule(problem, PRIORITIES[rule](problem))
    assert not any(replayed(problem, starts).avoidable.values())


@given(cases(most_steps=9), st.integers(1, 3))
def test_a_cap_is_never_exceeded(case, most):
    problem = case.problem
    starts = replayed(problem, policy_named(f"cap-{most}")(problem)).starts
    for time in starts.values():
        assert sum(start <= time < start + problem.durations[step] for step, start in starts.items()) <= most


def test_the_best_step_that_fits_is_found_among_so_many_that_they_share_bands():
    chance = random.Random(0)
    claims = [(chance.randint(0, 3), chance.randint(0, 5000)) for _ in range(1500)]
    ready, waiting = ReadySteps(claims), list(range(len(claims)))
    for rank in waiting:
        ready.add(rank)
    for free in [*chance.sample(claims, len(claims)), (0, 0)]:
        best = next((rank for rank in waiting if all(map(le, claims[rank], free))), None)
        assert ready.take(free) == best
        if best is not None:
            waiting.remove(best)
