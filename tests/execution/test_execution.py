"""Real processes. Only orders and lower bounds are asserted of times, so a busy machine does no harm."""

import os

import pytest

from peakbench.core.errors import InputError
from peakbench.system.cgroups import MemoryGroup, NoCgroup
from tests.execution.executing import executed, job_of, step

PAUSE = {"seconds": 0.15}


def starts(account):
    return [event.server for event in account.trace.events if event.event == "started"]


def apart(one, other):
    return one.end_s <= other.start_s or other.end_s <= one.start_s


def test_overlapping_steps_get_processes_of_their_own(tmp_path):
    """Each end of a named pipe blocks its server until the other is opened."""
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    steps = {
        "listen": step("read", {"path": str(pipe)}),
        "speak": step("write", {"path": str(pipe), "text": "hello"}),
        "save": step("write", {"path": "heard", "text": "${steps.listen.data.text}"}, needs="listen"),
    }
    job = job_of(steps, checks=[{"file": "heard", "contains": "hello"}])
    account, calls = executed(tmp_path, job, folder=tmp_path / "kept")
    assert account.passed and len(starts(account)) == 3
    assert calls["save"].start_s >= calls["listen"].end_s
    assert (tmp_path / "kept/heard").read_text() == "hello"
    with pytest.raises(InputError, match="new or empty"):
        executed(tmp_path, job, folder=tmp_path / "kept")


def test_a_list_policy_waits_for_real_completions_and_frees_the_memory(tmp_path):
    heavy = step("keep", {"mb": 60}, duration_s=0.001, demand={"memory_mb": 80})
    job = job_of({"a": heavy, "b": heavy}, "critical-path", "memory_mb=110")
    account, calls = executed(tmp_path, job)
    assert apart(calls["a"], calls["b"]) and calls["b"].waited_for == "memory_mb"
    assert 60 < account.trace.peak("memory_mb") < 110
    assert not account.trace.overflows
    account, _ = executed(tmp_path, job_of({"a": heavy, "b": heavy}, "asap", "memory_mb=110"))
    assert [(one.call, one.needed) for one in account.trace.overflows] == [("b", 160)]


def test_a_delay_counts_from_the_real_end_of_the_last_prerequisite(tmp_path):
    steps = {"a": step("wait", PAUSE, duration_s=0.001), "b": step(needs="a")}
    _, calls = executed(tmp_path, job_of(steps, "delays", delays={"b": 200}))
    assert calls["b"].start_s >= calls["a"].end_s + 0.199


def test_locks_and_quotas_are_honoured(tmp_path):
    steps = {name: step("wait", PAUSE, exclusive="db") for name in "ab"}
    steps |= {name: step(demand={"api": 1}) for name in "cd"}
    _, calls = executed(tmp_path, job_of(steps, "longest", quotas="api=1/0.3s"))
    assert apart(calls["a"], calls["b"]) and calls["b"].waited_for == "lock db"
    assert calls["d"].sent_s >= calls["c"].sent_s + 0.3


def test_steps_that_need_a_servers_memory_take_turns_in_one_process(tmp_path):
    steps = {"open": step(server="mind")} | {
        name: step("wait", PAUSE, server="mind", needs="open") for name in "ab"
    }
    account, calls = executed(tmp_path, job_of(steps))
    assert starts(account) == ["mind"] and apart(calls["a"], calls["b"])
    assert any("take turns in one process" in line for line in account.findings())


def test_a_server_that_cannot_run_twice_runs_its_steps_in_turn(tmp_path):
    steps = {name: step("wait", {"seconds": 1}, server="locking") for name in "ab"}
    account, calls = executed(tmp_path, job_of(steps))
    assert account.passed and apart(calls["a"], calls["b"])
    assert any("ran one at a time: a second process exited" in line for line in account.findings())


def test_a_failure_stops_only_the_steps_that_need_it(tmp_path):
    steps = {
        "dies": step("die"),
        "next": step(needs="dies"),
        "last": step(needs=["next", "fine"]),
        "errs": step("read", {"path": "absent"}),
        "misspelt": step("ecko"),
        "unstarted": step(server="broken"),
        "fine": step(),
    }
    account, calls = executed(tmp_path, job_of(steps, "cap-2"))
    outcomes = [calls[name].outcome for name in steps]
    assert outcomes == ["failed", "refused", "refused", "error", "error", "failed", "ok"]
    assert "out of cheese" in calls["dies"].detail and "did you mean 'echo'" in calls["misspelt"].detail
    assert (account.passed, account.latency_s, account.failed_checks) == (False, None, None)


def test_a_kill_by_the_enforced_limit_is_reported_as_one(tmp_path):
    try:
        MemoryGroup(100).close()
    except NoCgroup as error:
        pytest.skip(f"only where a cgroup can be made: {error}")
    steps = {"big": step("spike", {"mb": 200}), "small": step("spike", {"mb": 5}), "dies": step("die")}
    account, calls = executed(tmp_path, job_of(steps, "serial", "memory_mb=60"), enforce=True)
    assert [calls[name].outcome for name in steps] == ["killed", "ok", "failed"]
    assert account.findings()[0].startswith("big was killed by the memory limit")


@pytest.mark.slow
def test_a_measured_overload_names_the_steps_that_ran_at_its_peak(tmp_path):
    heavy = step("spike", {"mb": 80, "seconds": 1.5})
    steps = {"early": step(), "one": heavy | {"needs": ["early"]}, "other": heavy | {"needs": ["early"]}}
    summary, calls = executed(
        tmp_path, job_of(steps | {"late": step(needs=["one", "other"])}, "asap", "memory_mb=150")
    )
    worst = max(summary.overloads["memory_mb"], key=lambda overload: overload.peak)
    assert (worst.peak, sorted(worst.peak_steps)) == (summary.trace.peak("memory_mb"), ["one", "other"])
    assert calls["early"].end_s < worst.start_s < worst.end_s < calls["late"].end_s
    assert any(said.endswith("while one and other ran.") for said in summary.findings())
