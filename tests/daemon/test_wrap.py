"""Real servers under `wrap`."""

import asyncio
import os
import signal

import psutil
import pytest
from mcp import StdioServerParameters

from tests.daemon.support import servers_of
from tests.gate.support import data, error_text, eventually
from tests.gate.test_sdk import SERVER, converse
from tests.support import PEAKBENCH


def learn_heavy(wrapper):
    assert data(wrapper.call("heavy", mb=150, seconds=0.1))


def test_lines_pass_byte_for_byte_and_so_does_the_exit_status(machine):
    call = b'{ "id":1, "method":"tools/call","params":{"name":"x","arguments":{"n":1.50,"s":"\\ud83d"}}}\r\n'
    sent = b"not JSON \xff\n\n[1]\n" + b'{"id":[],"method":7}\n' + b"x" * 3_000_000 + b"\n" + call
    done = machine.peakbench("wrap", "--", "sh", "-c", "cat; printf end; exit 5", input=sent, text=False)
    assert (done.stdout == sent + b"end", done.returncode, done.stderr) == (True, 5, b"")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_sdk_gets_the_same_answers_directly_wrapped_and_from_stored_lists(machine, mode):
    command, *args = [*PEAKBENCH, "wrap", "--lazy", "--", SERVER["command"], *SERVER["args"]]
    wrapped = StdioServerParameters(command=command, args=args, env=machine.env)
    direct = asyncio.run(converse(StdioServerParameters(**SERVER), mode=mode))
    assert [asyncio.run(converse(wrapped, mode=mode)) for _ in range(2)] == [direct, direct]


def test_two_clients_share_the_budget_and_a_call_is_refused_in_time_or_dropped_when_cancelled(machine):
    machine.set_budget("memory_mb=250")
    one, two = machine.wrap(), machine.wrap("--max-wait", "1")
    learn_heavy(one)
    holder = one.begin_call("heavy", label="holder", mb=150, until=str(machine.go))
    eventually(lambda: "holder" in machine.labels())
    assert "waited 1 s for" in error_text(two.call("heavy", label="refused"))
    dropped, last = one.begin_call("heavy", label="dropped"), one.begin_call("heavy", label="last")
    machine.until(running=1, waiting=2)
    one.cancel(dropped)
    machine.until(running=1, waiting=1)
    assert "result" in one.ask("ping")
    machine.go.touch()
    assert data(one.answer(holder)) and data(one.answer(last))
    assert machine.labels() == ["", "holder", "last"]


def test_a_lazy_server_starts_on_first_use_with_its_greeting_and_its_roots(machine):
    machine.env["KEEP_ROOTS"] = "1"
    first = machine.wrap("--lazy")
    tools, _ = first.tools(), first.told("roots/list")
    first.process.terminate()
    second = machine.wrap("--lazy")
    assert (second.greeting, second.tools(), servers_of(second)) == (first.greeting, tools, [])
    call = second.begin_call("roots")
    second.send(id=second.told("roots/list")["id"], result={"roots": [{"uri": "file:///project"}]})
    assert data(second.answer(call))["roots"] == [{"uri": "file:///project"}]
    assert data(second.call("heard"))["hello"]["clientInfo"]["name"] == "test"


def test_a_stored_list_that_is_out_of_date_is_announced_when_the_server_starts(machine):
    first = machine.wrap("--lazy")
    first.call("grow")
    first.tools()
    assert first.close() == 0
    second = machine.wrap("--lazy")
    assert "grown" in second.tools()
    second.call("light")
    second.told("notifications/tools/list_changed")
    assert "grown" not in second.tools()


def test_only_a_stateless_server_is_stopped_for_room_and_it_comes_back(machine):
    machine.set_budget("memory_mb=300")
    stateless, stateful = machine.wrap("--stateless"), machine.wrap(name="b")
    pids = [data(one.call("work", mb=100, keep=True))["pid"] for one in (stateless, stateful)]
    assert machine.admit(["true"], "--demand", "memory_mb=150").wait(60) == 0
    assert list(map(psutil.pid_exists, pids)) == [False, True]
    assert data(stateless.call("light"))["pid"] != pids[0]


def test_enforcing_ends_a_server_that_outgrows_the_budget_and_the_next_call_works(machine):
    machine.set_budget("memory_mb=200", "--enforce")
    wrapper = machine.wrap()
    assert "budget of 200 MB" in error_text(wrapper.call("heavy", mb=300, seconds=100))
    assert data(wrapper.call("light"))


def test_calls_go_on_when_the_daemon_dies_and_that_is_said_once(machine):
    machine.set_budget("memory_mb=250")
    wrapper = machine.wrap()
    learn_heavy(wrapper)
    calls = [wrapper.begin_call("heavy", mb=150, until=str(machine.go)) for _ in range(2)]
    machine.until(running=1, waiting=1)
    machine.end_daemon(kill=True)
    machine.go.touch()
    assert all(data(wrapper.answer(call)) for call in calls)
    eventually(lambda: data(wrapper.call("light")) and machine.status()["servers"])
    machine.end_daemon(kill=True)
    assert data(wrapper.call("light"))
    assert wrapper.errors.read_text().count("cannot be reached") == 1


def test_a_killed_wrapper_leaves_no_server_and_no_share(machine):
    wrapper = machine.wrap()
    wrapper.begin_call("work", seconds=600)
    machine.until(running=1, waiting=0)
    (server,) = servers_of(wrapper)
    server.suspend()  # So that it cannot notice that its input has ended.
    wrapper.process.kill()
    eventually(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)
    eventually(lambda: not machine.until(running=0, waiting=0)["servers"])


def test_a_tool_that_proved_light_does_not_wait_for_the_daemon(machine):
    wrapper = machine.wrap()
    for _ in range(30):
        wrapper.call("mirror")
    daemon = machine.until(running=0, waiting=0)["pid"]
    os.kill(daemon, signal.SIGSTOP)
    try:
        assert data(wrapper.call("mirror"))
    finally:
        os.kill(daemon, signal.SIGCONT)
    assert not wrapper.errors.read_text()
