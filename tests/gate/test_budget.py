"""Real calls on real servers, under a budget. The servers' own journal says what ran when."""

import psutil

from peakbench.traces import read_trace
from tests.gate.support import data, error_text, eventually, full

DEMANDS = {"heavy": {"memory_mb": 120}, "light": {"memory_mb": 1}}
ROOM_FOR_ONE = ("--capacity", "memory_mb=200")


def only_trace(bench):
    (path,) = (bench.folder / "traces").iterdir()
    return read_trace(path)


def test_light_calls_pass_waiting_ones_report_progress_and_a_cancelled_one_never_starts(bench):
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, "--trace", bench.folder / "traces", demands=DEMANDS)
    first = gate.begin_call("heavy", label="first", until=str(go := bench.folder / "go"))
    dropped, last = gate.begin_call("heavy", label="dropped"), gate.begin_call("heavy", label="secret")
    gate.wait_for(lambda message: message.get("params", {}).get("message") == "Waiting for memory_mb")
    gate.call("light", label="light")
    gate.cancel(dropped)
    gate.ask("ping")
    go.touch()
    assert data(gate.answer(first)) == data(gate.answer(last))
    assert gate.close() == 0
    assert bench.labels() == ["first", "light", "secret"]
    assert dropped not in [message.get("id") for message in gate.heard]
    trace = only_trace(bench)
    assert [(call.outcome, call.start_s is None, call.waited_for) for call in trace.calls] == [
        ("ok", False, ""),
        ("cancelled", True, "memory_mb"),
        ("ok", False, "memory_mb"),
        ("ok", False, ""),
    ]
    assert 1 < trace.peak("memory_mb") < 50
    assert "secret" not in next((bench.folder / "traces").iterdir()).read_text()


def test_a_warm_server_is_stopped_for_room_only_if_it_may_be(bench):
    servers = {"a": full("a", stateful=False), "b": full("b"), "c": full("c")}
    gate = bench.gate(servers, *ROOM_FOR_ONE, demands=DEMANDS)
    first = data(gate.call("a__heavy", mb=100, keep=True))["pid"]
    gate.call("b__light")
    assert psutil.pid_exists(first)
    keeper = data(gate.call("b__heavy", mb=100, keep=True))["pid"]
    assert not psutil.pid_exists(first)
    gate.call("c__heavy")
    assert data(gate.call("a__light"))["pid"] != first
    assert data(gate.call("b__light"))["pid"] == keeper


def test_a_call_too_big_for_the_budget_runs_alone_and_one_too_big_for_the_machine_is_refused(bench):
    demands = {"heavy": {"memory_mb": 300}, "light": {"memory_mb": 0}, "work": {"memory_mb": 10**8}}
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, demands=demands)
    calls = [gate.begin_call(tool, label=tool, seconds=0.05) for tool in ("light", "heavy", "light") * 2]
    assert all(data(gate.answer(call)) for call in calls)
    assert bench.most_at_once(lambda label: 10 if label == "heavy" else 1) == 10
    assert "Waiting will not help" in error_text(gate.call("work"))


def test_quotas_and_locks_hold_across_servers(bench):
    servers = {name: full(name, exclusive={"ed*": "file"}) for name in "ab"}
    demands = {"work": {"api": 1}, "edit": {}}
    gate = bench.gate(servers, "--capacity", "api=2/0.2s", demands=demands)
    for call in [gate.begin_call(f"{name}__edit", seconds=0.02) for name in "abab"]:
        gate.answer(call)
    assert bench.most_at_once() == 1
    bench.journal.write_text("")
    for call in [gate.begin_call(f"{name}__work") for name in "ababab"]:
        gate.answer(call)
    starts = sorted(at for event, _, at, _ in bench.events() if event == "start")
    assert all(later - earlier >= 0.199 for earlier, later in zip(starts, starts[2:], strict=False))


def test_the_queue_and_the_wait_are_bounded(bench):
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, "--max-queue", 1, "--max-wait", 0.3, demands=DEMANDS)
    _, waiting, extra = (gate.begin_call("heavy", until=str(bench.folder / "never")) for _ in range(3))
    assert "1 calls are waiting already" in error_text(gate.answer(extra))
    assert "waited 0.3 s for memory_mb" in error_text(gate.answer(waiting))


def test_a_cancelled_call_holds_its_share_while_its_server_works_on(bench):
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, demands=DEMANDS)
    go, never = bench.folder / "go", bench.folder / "never"
    stubborn = gate.begin_call("heavy", label="stubborn", until=str(go), obey=False)
    eventually(bench.labels)
    gate.cancel(stubborn)
    obedient = gate.begin_call("heavy", label="obedient", until=str(never))
    gate.wait_for(lambda message: message.get("params", {}).get("progress", 0) > 2.5e-6)
    assert bench.labels() == ["stubborn"]
    go.touch()
    eventually(lambda: "obedient" in bench.labels())
    gate.cancel(obedient)
    gate.call("heavy", label="next")
    assert bench.labels("cancelled") == ["obedient"]
    assert not {stubborn, obedient} & {message.get("id") for message in gate.heard}


def test_progress_still_rises_after_a_wait(bench):
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, demands=DEMANDS | {"steps": DEMANDS["heavy"]})
    gate.ask("tools/list")
    gate.begin("tools/call", name="heavy", arguments={"until": str(go := bench.folder / "go")})
    call = gate.begin_call("steps")
    gate.told("notifications/progress")
    go.touch()
    gate.answer(call)
    done = [message["params"]["progress"] for message in gate.heard if "method" in message]
    assert done == sorted(set(done))
    assert done[-2:] == [1, 2]


def test_without_profiles_it_is_cautious_learns_and_remembers(bench):
    gate = bench.gate({"a": full()}, "--capacity", "memory_mb=150", "--describe-costs")
    assert gate.tools()["heavy"]["description"] == "Does heavy.\n\nCost: not yet measured."
    for call in [gate.begin_call("heavy", mb=80, seconds=0.02) for _ in range(3)]:
        gate.answer(call)
    assert bench.most_at_once() == 1
    gate.close()

    again = bench.gate({"a": full()}, "--capacity", "memory_mb=300", "--describe-costs")
    cost = again.tools()["heavy"]["description"]
    assert 78 <= int(cost.partition(" MB of memory (budget 300)")[0].split()[-1]) <= 85
    assert not psutil.Process(again.process.pid).children(), "servers start on demand"
    for _ in range(4):
        again.begin_call("heavy", until=str(bench.folder / "never"))
    eventually(lambda: len(bench.labels()) == 3 + 3)
    again.wait_for(lambda message: message.get("params", {}).get("message") == "Waiting for memory_mb")
    assert len(bench.labels()) == 3 + 3


def test_watching_holds_nothing_back_and_notes_what_overflows(bench):
    options = ("--watch", "--trace", bench.folder / "traces", "--trace-content")
    gate = bench.gate({"a": full()}, *ROOM_FOR_ONE, *options, demands=DEMANDS)
    calls = [gate.begin_call("heavy", until=str(bench.folder / "go")) for _ in range(2)]
    eventually(lambda: len(bench.labels()) == 2)
    (bench.folder / "go").touch()
    answers = [gate.answer(call) for call in calls]
    gate.close()
    trace = only_trace(bench)
    (overflow,) = trace.overflows
    assert (overflow.call, overflow.resource, overflow.capacity) == (trace.calls[1].id, "memory_mb", 200)
    assert 240 < overflow.needed < 280
    assert [call.result for call in trace.calls] == [answer["result"] for answer in answers]
    assert "watched 2 calls: 1 over memory_mb" in gate.errors.read_text()
