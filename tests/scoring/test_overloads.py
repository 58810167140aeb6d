"""What is said of overloads and waits, against sums made here from the workflow and the delays alone."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import peakbench
from peakbench.core.units import thousandths
from peakbench.evaluation.results import Results
from peakbench.report.explanation import explain_schedule
from peakbench.scoring.machines import given_case
from peakbench.scoring.overloads import describe_overload
from peakbench.scoring.replay import replay
from peakbench.scoring.waits import describe_delays, replayed_waits
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from tests.strategies import cases

SENTENCE = re.compile(
    r"From (?P<start>\S+) s to (?P<end>\S+) s, .+ was over .+? of (?P<limit>\S+) .+, by up to "
    r"(?P<excess>\S+) \S+: at (?P<at>\S+) s, (?P<who>.+) (together|alone) (took|had used) (?P<peak>\S+) "
)
DELAYS = st.lists(st.integers(0, 3), min_size=6, max_size=6)


def starts_of(case, delays):
    steps = case.workflow.steps

    @cache
    def start(name):
        ends = [start(before) + thousandths(steps[before].duration_s) for before in steps[name].needs]
        return max(ends, default=0) + delays.get(name, 0)

    return {name: start(name) for name in steps}


def held_at(case, starts, resource, time):
    """What each step holds at one millisecond."""
    window_s = case.capacity.windows_s.get(resource)
    return {
        name: thousandths(load)
        for name, step in case.workflow.steps.items()
        if starts[name] <= time < starts[name] + thousandths(window_s or step.duration_s)
        and (load := case.workflow.load(name).get(resource))
    }


def check_sentences(case, delays):
    """Check the sentence of every overload, and return them."""
    starts, sentences = starts_of(case, delays), []
    for overload in replay(case.problem, delays).overloads():
        sentences.append(describe_overload(overload))
        said = SENTENCE.match(sentences[-1])
        start, end, at, limit, excess, peak = (
            thousandths(float(said[name].replace(",", "")))
            for name in ("start", "end", "at", "limit", "excess", "peak")
        )
        rounding = 50 if overload.resource.endswith("_mb") else 5
        capacity = thousandths(case.capacity.limits[overload.resource])
        together = held_at(case, starts, overload.resource, at)
        assert sorted(re.split(", | and ", said["who"])) == sorted(together)
        assert sum(together.values()) == pytest.approx(peak, abs=rounding)
        assert (limit, excess) == pytest.approx((capacity, sum(together.values()) - capacity), abs=rounding)
        assert excess > 0 and start <= at < end and "_mb" not in sentences[-1]
        times = [start - 1, end, start, end - 1, *(time for time in starts.values() if start < time < end)]
        before, after, *inside = (sum(held_at(case, starts, overload.resource, t).values()) for t in times)
        assert max(before, after) <= capacity < min(inside) and max(inside) == sum(together.values())
    return sentences


def replayed(steps, capacity, **delays):
    return replay(given_case(Workflow(steps=steps), Capacity.parse(capacity)).problem, delays)


def step(duration_s, *needs, **demand):
    return {"duration_s": duration_s, "needs": needs, "demand": demand}


@pytest.mark.slow
def test_in_the_default_run_the_steps_named_run_together_and_add_up(tmp_path):
    results = Results.load(peakbench.run(out=tmp_path).folders)
    checked = 0
    for row in results.rows:
        if getattr(row, "case", None) and row.score.cva:
            sentences = check_sentences(row.case, row.delays)
            assert sentences and set(sentences) <= set(explain_schedule(results, row))
            checked += len(sentences)
    print(f"{checked} overloads")
    assert checked > 2000


@settings(max_examples=150)
@given(cases(), DELAYS)
def test_in_any_schedule_the_steps_named_run_together_and_add_up(case, seconds):
    delays = {name: 1000 * delay for name, delay in zip(case.workflow.steps, seconds, strict=False)}
    assert bool(check_sentences(case, delays)) == any(replay(case.problem, delays).excess.values())


@settings(max_examples=150)
@given(cases(), DELAYS)
def test_a_wait_has_a_cause_only_while_the_load_left_no_room(case, seconds):
    delays = {name: 1000 * delay for name, delay in zip(case.workflow.steps, seconds, strict=False)}
    run, starts = replay(case.problem, delays), starts_of(case, delays)

    def fits(name, start):
        for resource, limit in case.capacity.limits.items():
            length_s = case.capacity.windows_s.get(resource, case.workflow.steps[name].duration_s)
            for time in range(start, start + thousandths(length_s), 1000):
                held = held_at(case, starts | {name: start}, resource, time)
                if name in held and len(held) > 1 and sum(held.values()) > 1000 * limit:
                    return False
        return True

    def is_full(name, time):
        for resource, limit in case.capacity.limits.items():
            held = held_at(case, starts | {name: time}, resource, time)
            if name in held and len(held) > 1 and sum(held.values()) > 1000 * limit:
                return True
        return False

    for name, delay in delays.items():
        waits = list(replayed_waits(run, name))
        assert sum(wait.end_s - wait.start_s for wait in waits) == delay / 1000
        for wait in waits:
            times = range(thousandths(wait.start_s), thousandths(wait.end_s), 1000)
            if wait.cause:
                assert all(is_full(name, time) and not fits(name, time) for time in times)
            elif wait is waits[0] and fits(name, starts[name]):
                assert not is_full(name, times[0])


def test_steps_that_ended_before_the_peak_are_not_named():
    steps = {
        "long": step(3, memory_mb=700),
        "early": step(2, memory_mb=400),
        "late": step(1, "early", memory_mb=600),
    }
    (overload,) = replayed(steps, "memory_mb=1000").overloads()
    assert overload.steps == ("long", "early", "late")
    assert describe_overload(overload) == (
        "From 0 s to 3 s, memory was over the capacity of 1,000 MB, by up to 300 MB: "
        "at 2 s, long and late together took 1,300 MB."
    )


def test_a_quota_is_named_with_its_window():
    run = replayed({"a": step(1, api=1), "b": step(1, "a", api=1)}, "api=1/10s")
    assert list(map(describe_overload, run.overloads())) == [
        "From 1 s to 10 s, api was over its quota of 1 unit in 10 s, by up to 1 unit: "
        "at 1 s, a and b together had used 2 units within that window."
    ]


def test_a_tiny_excess_does_not_read_as_nothing():
    (overload,) = replayed({"a": step(1, memory_mb=400.004)}, "memory_mb=400").overloads()
    assert "by up to 0.004 MB" in describe_overload(overload)
    assert describe_overload(overload).endswith("no schedule avoids that.")


def test_each_wait_is_told_with_its_times_and_cause():
    steps = {"a": step(2, cpu=1, api=1), "b": step(1, cpu=1), "c": step(1, api=1)}
    assert describe_delays(replayed(steps, "cpu=1,api=1/5s", b=3000, c=5000)) == (
        "b waited for CPU from 0 s to 2 s; c waited for the quota of api from 0 s to 5 s; "
        "b waited from 2 s to 3 s, by the scheduler's choice"
    )


def test_a_scheduler_that_ignores_a_quota_did_not_wait_for_it():
    steps = {name: step(1, api=1) for name in "abc"}
    assert describe_delays(replayed(steps, "api=2/5s", b=1000, c=2000)) == (
        "b waited from 0 s to 1 s and c from 0 s to 2 s, by the scheduler's choice"
    )
