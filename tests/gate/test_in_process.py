"""`peakbench.Gate`, around a program's own tools."""

import asyncio
import inspect
import runpy

import pytest

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.gate.in_process import Gate
from tests.support import ROOT


def most_at_once(gate, calls):
    running, most = set(), 0

    async def call(number, options):
        nonlocal most
        async with gate.admit("tool", **options):
            running.add(number)
            most = max(most, len(running))
            await asyncio.sleep(0.001)
            running.remove(number)

    async def all_of_them():
        await asyncio.gather(*(call(number, options) for number, options in enumerate(calls)))

    asyncio.run(all_of_them())
    return most


def test_demands_and_locks_limit_calls_in_one_loop_after_another():
    gate = Gate("cpu=3,browsers=2")
    assert most_at_once(gate, [{"demand": {"cpu": 1}}] * 1000) == 3
    assert most_at_once(gate, [{"demand": {"browsers": 1}}] * 9) == 2
    assert most_at_once(gate, [{"demand": {}, "exclusive": "file"}] * 9) == 1


def test_an_unknown_tool_goes_first_alone_and_then_by_what_it_cost():
    gate = Gate()
    assert gate.capacity.limits.keys() == {"cpu", "memory_mb"}
    assert 1 < most_at_once(gate, [{}] * 5) <= 4


def test_errors_cancellations_and_refusals_give_everything_back():
    gate, ran = Gate({"cpu": 1}, max_queue=1), []

    @gate.admit("tool", {"cpu": 1})
    async def tool(name: str) -> None:
        ran.append(name)
        await asyncio.sleep(0)
        raise KeyError(name)

    async def scenario():
        tasks = [asyncio.create_task(tool(name)) for name in ("fails", "cancelled", "refused")]
        await asyncio.sleep(0)
        tasks[1].cancel()
        return await asyncio.gather(*tasks, return_exceptions=True)

    for _ in range(2):
        failed, cancelled, refused = asyncio.run(scenario())
        assert isinstance(failed, KeyError) and isinstance(cancelled, asyncio.CancelledError)
        assert isinstance(refused, PeakBenchError) and "try again with fewer" in str(refused)
    assert ran == ["fails", "fails"]
    assert list(inspect.signature(tool).parameters) == ["name"], "frameworks build a schema from it"


@pytest.mark.parametrize("demand", [{"memory": 1}, {"browser": 1}, {"cpu": -1}, {"cpu": float("nan")}])
def test_a_wrong_demand_is_refused(demand):
    with pytest.raises(InputError):
        most_at_once(Gate("browsers=2"), [{"demand": demand}])


def test_closing_refuses_the_calls_that_wait_and_lets_a_running_one_finish():
    async def call(gate):
        async with gate.admit("tool", {"cpu": 1}):
            await asyncio.sleep(0.01)
        return "done"

    async def scenario():
        async with Gate("cpu=1") as gate:
            tasks = [asyncio.create_task(call(gate)) for _ in range(2)]
            await asyncio.sleep(0)
        return await asyncio.gather(*tasks, call(gate), return_exceptions=True)

    assert list(map(str, asyncio.run(scenario()))) == ["done", *["Not started: the gate is closed."] * 2]


def test_the_example_keeps_its_budget(capsys):
    runpy.run_path(str(ROOT / "examples/own_tools.py"), run_name="__main__")
    assert "6 reports, at most 2 at once" in capsys.readouterr().out
