"""Real calls that outgrow their prediction: kills, `--enforce`, learning, and what the model is told."""

import sys

import pytest

from peakbench.system.cgroups import MemoryGroup, NoCgroup
from tests.gate.support import data, error_text, eventually, full

WITHOUT_CGROUPS = """
from peakbench.cli.main import main
from peakbench.system.cgroups import MemoryGroup
MemoryGroup.if_possible = lambda limit_mb: None
main()
"""


@pytest.fixture
def group_of_400_mb():
    try:
        group = MemoryGroup(400)
    except NoCgroup as error:
        pytest.skip(str(error))
    with group:
        yield group


def last_text(answer):
    return answer["result"]["content"][-1]["text"]


@pytest.mark.slow
def test_of_six_bursts_of_two_unprofiled_heavy_tools_at_most_one_is_killed(group_of_400_mb, bench):
    gate = bench.run([*group_of_400_mb.prefix, *bench.command({"a": full()})]).greet()
    killed = 0
    for _ in range(6):
        calls = [gate.begin_call(tool, mb=220, seconds=0.3) for tool in ("heavy", "work")]
        failed = [answer for answer in map(gate.answer, calls) if answer["result"].get("isError")]
        assert all("for lack of memory" in error_text(answer) for answer in failed)
        killed += bool(failed)
    assert killed <= 1


def test_after_a_runaway_call_is_killed_a_small_job_runs_even_after_a_restart(group_of_400_mb, bench):
    command = [*group_of_400_mb.prefix, *bench.command({"a": full()})]
    gate = bench.run(command).greet()
    assert "killed this call for lack of memory" in error_text(gate.call("work", mb=900))
    assert "a/work: The system killed this call" in gate.errors.read_text()
    assert data(gate.call("work", mb=10))
    gate.close()
    assert data(bench.run(command).greet().call("work", mb=10))


@pytest.mark.parametrize("by", ["cgroup", "signal"])
def test_enforcing_ends_a_call_that_outgrows_the_budget_and_spares_other_servers(bench, by):
    command = bench.command({"a": full("a"), "b": full("b")}, "--capacity", "memory_mb=200", "--enforce")
    if by == "signal":
        command = [sys.executable, "-c", WITHOUT_CGROUPS, *command[command.index("gate") :]]
    gate = bench.run(command).greet()
    innocent = gate.begin_call("b__light", until=str(go := bench.folder / "go"))
    eventually(bench.labels)
    told = error_text(gate.call("a__heavy", mb=400, seconds=100))
    assert "This call was ended" in told and "budget of 200 MB" in told
    go.touch()
    assert data(gate.answer(innocent)) and data(gate.call("a__heavy", mb=10))


def test_without_enforcing_a_call_over_the_budget_finishes_and_is_told_so(bench):
    gate = bench.gate({"a": full()}, "--capacity", "memory_mb=100")
    answer = gate.call("heavy", mb=150, seconds=0.1)
    assert data(answer)
    for told in (last_text(answer), gate.errors.read_text()):
        assert "over the memory budget of 100 MB" in told


def test_a_budget_below_the_idle_servers_is_told_once(bench):
    gate = bench.gate({"a": full()}, "--capacity", "memory_mb=1")
    for told in (last_text(gate.call("light")), gate.errors.read_text()):
        assert "The idle servers take" in told and "--capacity" in told
    assert len(gate.call("light")["result"]["content"]) == 1


def test_twenty_different_waiting_tools_run_together_before_and_after_a_restart(bench):
    tools = [f"wait_{number}" for number in range(20)]
    for run in range(2):
        gate = bench.gate({"a": full()}, "--capacity", "cpu=2,memory_mb=1000")
        calls = [gate.begin_call(tool, until=str(go := bench.folder / f"go-{run}")) for tool in tools]
        eventually(lambda run=run: len(bench.labels()) == 20 * (run + 1))
        go.touch()
        assert all(data(gate.answer(call)) for call in calls)
        gate.close()
    starts = [at for event, _, at, _ in bench.events() if event == "start"]
    assert starts[39] - starts[20] < starts[19] - starts[0], (
        "what it learned spares it the first run's caution"
    )


def test_what_the_first_release_learned_is_still_used(bench):
    gate = bench.gate({"a": full()}, "--capacity", "memory_mb=1000", "--describe-costs")
    gate.call("heavy")
    gate.close()
    (stored,) = bench.folder.glob("cache/gate/costs-*")
    stored.write_text('{"format": 1, "resident": {"memory_mb": 9}, "tools": {"heavy": {"memory_mb": 330}}}')
    gate = bench.gate({"a": full()}, "--capacity", "memory_mb=1000", "--describe-costs")
    assert "330 MB of memory" in gate.tools()["heavy"]["description"]
