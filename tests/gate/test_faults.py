"""Servers that misbehave, a gate that is killed, and input that is wrong."""

import json
import os
import signal
import uuid

import psutil
import pytest

from tests.gate.support import data, error_text, eventually, full, tiny
from tests.support import peakbench


def text(answer):
    return json.loads(answer["result"]["content"][0]["text"])


def test_broken_servers_are_named_and_the_others_go_on(bench):
    gate = bench.gate(
        {
            "noisy": tiny("--banner"),
            "quits": tiny("--exit"),
            "hangs": tiny("--hang") | {"startup_timeout_sec": 0.5},
            "absent": {"command": "no-such-program"},
        }
    )
    assert "echo" in gate.tools()
    assert text(gate.call("echo", a=1)) == {"a": 1}
    told = gate.call("theirs")["error"]["message"]
    for shown in (told, gate.errors.read_text()):
        assert "'quits' exited with status 7 at start" in shown and "out of cheese" in shown
        assert "'hangs' gave no answer in 0.5 s" in shown
        assert "'absent' exited with status 127" in shown
    assert "out of cheese" in error_text(gate.call("die"))
    assert text(gate.call("echo", a=2)) == {"a": 2}


def test_a_crash_fails_only_the_call_that_was_running(bench):
    gate = bench.gate({"a": tiny()}, demands={"die": {}, "echo": {}}, overlaps_calls=False)
    crash, waiting = gate.begin_call("die"), gate.begin_call("echo", a=1)
    assert "exited with status 7" in error_text(gate.answer(crash))
    assert text(gate.answer(waiting)) == {"a": 1}


@pytest.mark.slow
def test_a_server_that_freezes_is_reported_and_restarted_when_its_call_is_cancelled(bench):
    gate = bench.gate({"a": full()})
    frozen = data(gate.call("light"))["pid"]
    call = gate.begin_call("work", seconds=600)
    eventually(lambda: len(bench.labels()) == 2)
    os.kill(frozen, signal.SIGSTOP)
    gate.cancel(call)
    retried = gate.call("work")
    assert data(retried)["pid"] != frozen and not psutil.pid_exists(frozen)
    for told in (retried["result"]["content"][-1]["text"], gate.errors.read_text()):
        assert "'a' answered nothing" in told and "restarted" in told


@pytest.mark.parametrize("method", ["prompts/list", "resources/templates/list"])
def test_a_server_that_never_answers_an_optional_list_keeps_its_tools(bench, method):
    gate = bench.gate({"a": full("a") | {"env": {"NEVER_ANSWER": method}}, "b": full("b")})
    assert "a__light" in gate.tools()
    assert data(gate.call("a__light"))["server"] == "a"
    assert f"has not answered {method}" in gate.errors.read_text()


def test_a_broken_server_is_not_shown_as_empty(bench):
    gate = bench.gate({"quits": tiny("--exit")})
    assert "out of cheese" in gate.greeting["error"]["message"]
    assert "out of cheese" in gate.ask("tools/list")["error"]["message"]


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_server_outlives_the_gate(bench, ending):
    gate = bench.gate({"a": tiny(stateful=False)})
    gate.call("detach", mark=uuid.uuid4().hex)
    gate.begin_call("wait", seconds=600)
    tree = psutil.Process(gate.process.pid).children(recursive=True)
    assert len(tree) >= 3
    gate.process.send_signal(ending) if ending else gate.process.stdin.close()
    assert gate.process.wait(60) == (-9 if ending == signal.SIGKILL else 0)

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(gone, tree)))


def test_servers_get_the_environment_but_not_each_others_keys(bench):
    bench.env |= {"DISPLAY": ":7", "A_KEY": "secret", "PEAKBENCH_GATE_TOKEN": "secret"}
    gate = bench.gate({"a": tiny() | {"env": {"KEY": "${A_KEY}"}}, "b": tiny()})
    own, other = (text(gate.call(f"{name}__surroundings"))["env"] for name in "ab")
    assert (own["KEY"], other["DISPLAY"]) == ("secret", ":7")
    assert "secret" not in other.values()


def test_a_gate_that_lists_itself_does_not_multiply(bench):
    command = bench.command({})
    gate = bench.gate({"itself": {"command": command[0], "args": command[1:]}})
    assert "lists the gate itself" in gate.greeting["error"]["message"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--capacity", "memory=100"], "did you mean 'memory_mb'?"),
        (["--http", "0.0.0.0:0"], "put a secret in PEAKBENCH_GATE_TOKEN"),
        (["--http", "web"], "expected PORT or HOST:PORT"),
    ],
)
def test_wrong_options_are_refused(bench, options, cause):
    assert cause in peakbench(*bench.command({"a": full()}, *options)[3:], status=2, input="").stderr
