import random

import pytest

from peakbench.core.errors import InputError
from peakbench.execution.prediction import predict
from peakbench.scheduling.policies import policy_named
from tests.execution.executing import job_of, step

STARTING = {"tiny": {"startup_s": 1, "resident": {"memory_mb": 100}}}


def random_steps(chance):
    return {
        f"s{number}": step(
            needs=[f"s{before}" for before in range(number) if chance.random() < 0.2],
            duration_s=chance.choice([0.5, 1, 1, 2.25]),
            demand={
                "cpu": chance.choice([0, 0.5, 1, 3]),
                "memory_mb": chance.randrange(120),
                "api": chance.randrange(3),
            },
        )
        for number in range(chance.randint(1, 10))
    }


@pytest.mark.parametrize("policy", ["asap", "serial", "cap-2", "longest", "critical-path", "pressure"])
def test_without_start_ups_the_dispatcher_starts_each_step_when_the_benchmarked_policy_does(policy):
    chance = random.Random(1)
    for _ in range(60):
        job = job_of(random_steps(chance), policy, "cpu=2,memory_mb=100,api=3/2s")
        starts = {name: round(times[0] * 1000) for name, times in predict(job, cores=100).calls.items()}
        assert starts == policy_named(policy)(job.case.problem)


def test_start_ups_compete_for_the_cores():
    job = job_of({name: step(demand={"memory_mb": 50}) for name in "abcd"}, servers=STARTING)
    found = predict(job, cores=2)
    assert found.calls["a"] == [0, 2, 3]  # Four start-ups of 1 s on two cores, then calls that use none.
    assert found.load["memory_mb"] == [(0, 400), (2, 600), (3, 0)]
    assert found.peak("cpu") is None


def test_a_shared_process_starts_once_and_keeps_its_memory_between_steps():
    servers = {"mind": {**STARTING["tiny"], "remembers": True}, **STARTING}
    steps = {
        "open": step(server="mind", demand={"memory_mb": 70}, retained_mb=30),
        "between": step(needs="open"),
        "save": step(server="mind", needs="between"),
    }
    found = predict(job_of(steps, servers=servers), cores=2)
    assert found.calls["save"] == [4, 4, 5]
    assert found.peak("memory_mb") == 100 + 30 + 100


def test_a_quota_is_held_from_admission_until_its_window_after_the_call():
    steps = {name: step(demand={"api": 1}) for name in "ab"}
    assert predict(job_of(steps, "longest", "api=1/5s", servers=STARTING), 2).calls["b"] == [6, 7, 8]


@pytest.mark.parametrize(
    ("server", "needs", "remembers", "shared"),
    [
        ("mind", "a", None, True),
        ("mind", [], None, False),
        ("mind", "a", False, False),
        ("mind", [], True, True),
        ("tiny", "a", None, False),
    ],
)
def test_a_process_is_shared_only_where_its_memory_may_be_needed(server, needs, remembers, shared):
    steps = {"a": step(server=server), "b": step(server=server, needs=needs)}
    job = job_of(steps, servers={server: {"remembers": remembers}})
    assert (server in job.shared) == bool(job.notes()) == shared


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({"a": step(), "b": step(arguments={"x": "${steps.a.text}"})}, "a step that it does not need"),
        ({"a": step(duration_s=None)}, "`build` measures a draft"),
        ({"a": {"duration_s": 1}}, "needs a server and a tool"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_starts(steps, message):
    with pytest.raises(InputError, match=message):
        job_of(steps)
