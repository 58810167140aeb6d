"""The gate has no end to reach, so its mishaps differ from the other commands'."""

import pytest

from peakbench.traces import read_trace
from tests.gate.support import Bench, tiny
from tests.reliability.mishaps import SEEDS, chance_for, make_room, on_a_small_disk
from tests.servers.support import eventually, marked


@pytest.fixture
def bench(tmp_path):
    yield (bench := Bench(tmp_path))
    bench.close()


def finished(path):
    return {call.arguments["n"] for call in read_trace(path).calls if call.outcome == "ok"}


@pytest.mark.parametrize("seed", SEEDS)
def test_of_two_gates_on_one_folder_a_killed_one_leaves_its_trace_and_no_server(bench, seed):
    traces, mark = bench.folder / "traces", f"--mark={bench.folder}"
    command = bench.command({"a": tiny("--linger", mark)}, "--trace", traces, "--trace-content")
    killed, other = (gate.greet() for gate in [bench.run(command), bench.run(command)])
    calls = [killed.begin_call("echo", n=n) for n in range(200)]
    killed.answer(calls[answered := chance_for("gate", seed).randrange(200)])
    killed.process.kill()
    assert "result" in other.call("echo", n=-1)
    assert other.close() == 0
    eventually(lambda: not marked(mark))
    assert finished(next(traces.glob(f"*-{other.process.pid}.*"))) == {-1}
    assert finished(next(traces.glob(f"*-{killed.process.pid}.*"))) >= set(range(answered))


def test_a_full_disk_ends_the_trace_and_not_the_service(bench):
    (disk := bench.folder / "disk").mkdir()
    bench.env["PEAKBENCH_CACHE"] = str(disk / "cache")
    command = bench.command({"a": tiny()}, "--trace", disk / "traces", "--trace-content")
    gate = bench.run(on_a_small_disk(command, disk, pages=2)).greet()
    assert all("result" in gate.call("echo", n=n) for n in range(60))
    assert gate.close() == 0
    assert "the trace ends here: No space left on device" in gate.errors.read_text()
    make_room(disk)
    (trace,) = disk.glob("traces/*")
    assert trace.read_text().endswith("\n") and 0 < len(finished(trace)) < 60
