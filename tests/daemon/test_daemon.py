"""The daemon's life, what it shows, and what it survives."""

import os
import random
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import httpx2
import psutil
import pytest

from peakbench.daemon import budget, link
from peakbench.gate.recorder import Recorder
from peakbench.system.machine import OwnMachine
from peakbench.traces import read_trace
from peakbench.workflow.capacity import Capacity
from tests.daemon.support import as_json, servers_of
from tests.gate.support import data, eventually
from tests.support import PEAKBENCH


def start_patched_daemon(machine, patch):
    with mock.patch.dict(os.environ, machine.env), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(link.socket_path())
        listener.listen()
        code = f"{patch}\nimport peakbench.daemon.__main__"
        machine.commands.append(subprocess.Popen([sys.executable, "-c", code], stdin=listener))
    return machine.commands[-1]


def test_top_and_budget_start_no_daemon_and_the_budget_lasts(machine):
    machine.set_budget("cpu=3,memory_mb=0.5GB")
    assert "3 cores and 512 MB of memory" in machine.peakbench("budget").stdout
    status = as_json(machine.peakbench("top", "--json"))
    assert (status["pid"], status["capacity"], status["running"]) == (None, {"memory_mb": 512, "cpu": 3}, [])
    wrong = machine.peakbench("budget", "memory=1")
    assert (wrong.returncode, machine.status()["capacity"]["cpu"]) == (2, 3)


def test_clients_that_start_together_get_one_daemon_which_only_their_user_can_reach(machine):
    for _ in range(6):
        machine.run(machine.wrapped())
    eventually(lambda: len(machine.status()["servers"]) == 6)
    with mock.patch.dict(os.environ, machine.env):
        assert Path(link.socket_path()).parent.stat().st_mode & 0o077 == 0
    assert "JOURNAL" not in psutil.Process(machine.status()["pid"]).environ(), "it keeps no client's keys"


def test_the_budget_allows_for_other_programs(monkeypatch):
    monkeypatch.setattr(budget, "own_machine", lambda: OwnMachine(cores=4, memory_mb=8000, free_mb=600))
    limited = budget.Budget(capacity=Capacity.parse("memory_mb=2000"))
    assert limited.in_force(ours_mb=400).limits == {"cpu": 4, "memory_mb": 900}
    assert limited.in_force(ours_mb=4000).limits == {"cpu": 4, "memory_mb": 2000}


def test_top_prometheus_and_the_report_show_what_waits(machine):
    machine.set_budget("memory_mb=300")
    machine.wrap(name="[red]notes")
    commands = [
        machine.admit(machine.hold("x", 20, wait=True), "--demand", "memory_mb=200") for _ in range(2)
    ]
    machine.until(running=1, waiting=1)
    shown = machine.peakbench("top").stdout
    assert re.search(r"Waiting: 1\n.*\n.*python hold.py.* 200 +memory", shown) and "[red]notes" in shown
    serving = subprocess.Popen(
        [*PEAKBENCH, "top", "--prometheus", "0"], env=machine.env, stderr=-1, text=True
    )
    machine.commands.append(serving)
    metrics = httpx2.get(serving.stderr.readline().split()[-1], trust_env=False, timeout=60).text
    assert 'peakbench_calls{state="waiting"} 1.0' in metrics
    machine.go.touch()
    assert [command.wait(60) for command in commands] == [0, 0]
    machine.until(running=0, waiting=0)
    (traces,) = machine.folder.glob("cache/daemon/*/traces")
    assert "waited" in machine.peakbench("report", traces).stdout


def test_traces_stay_bounded_while_a_call_runs_for_good(tmp_path, monkeypatch):
    monkeypatch.setattr("peakbench.gate.recorder._LOAD_EVERY_S", 0)
    recorder = Recorder(capacity := Capacity.parse("cpu=1"))
    recorder.begin_trace(capacity, tmp_path, max_mb=0.002, kept=3)
    recorder.queued("1", "shop", "npm run dev", "agent", None)
    for _ in range(500):
        recorder.load([{"memory_mb": 100}])
    recorder.close()
    assert [path.stat().st_size < 2500 for path in tmp_path.iterdir()] == [True] * 3
    assert {read_trace(path).calls[0].tool for path in tmp_path.iterdir()} == {"npm run dev"}


def test_it_ends_when_it_has_long_had_nobody(machine):
    patch = "from peakbench.daemon import server; server.EXIT_WHEN_UNUSED_S = server._CHECK_EVERY_S = 0.1"
    assert start_patched_daemon(machine, patch).wait(60) == 0


def test_a_wrapper_of_a_later_release_is_served(machine):
    with mock.patch.dict(os.environ, machine.env), closing(link.DaemonLink()) as later:
        later.send("server", name="a", key="k", pid=os.getpid(), is_up=False, stoppable=False, new_field=1)
        later.send("new type")
        later.send("call", id=1, tool="t", input_mb=0, running=False, new_field=1)
        assert later.receive() == [{"type": "start", "id": 1}]


def test_it_works_without_proc_and_without_cgroups(machine):
    machine.set_budget("cpu=8,memory_mb=250")
    start_patched_daemon(
        machine,
        "from peakbench.system import cgroups, process_tree\n"
        "process_tree.HAS_PROC = process_tree._LISTS_CHILDREN = False\n"
        "def absent(path): raise FileNotFoundError(path)\n"
        "process_tree.read_proc, cgroups._text = absent, lambda path: ''\n"
        "from peakbench.daemon import server; server._peer_pid = lambda writer: 0",
    )
    wrapper = machine.wrap()
    wrapper.call("heavy", mb=150, seconds=0.5)
    machine.admit(machine.hold("command", 150, wait=True))
    eventually(lambda: machine.status()["used"]["memory_mb"] > 150)
    call = wrapper.begin_call("heavy")
    machine.until(running=1, waiting=1)
    machine.go.touch()
    assert data(wrapper.answer(call))


@pytest.mark.parametrize(
    ("clients", "calls"),
    [pytest.param(4, 600, marks=pytest.mark.slow), pytest.param(20, 10_000, marks=pytest.mark.full)],
)
def test_random_kills_leave_no_lost_share_no_orphan_and_no_unanswered_client(machine, clients, calls):
    machine.set_budget("cpu=4,memory_mb=600")
    chance, live, victims, servers = random.Random(0), {}, set(), []
    answered, faults = [], []

    def work(number):
        own = random.Random(number)
        while len(answered) < calls and not faults:
            wrapper = live[number] = machine.run(machine.wrapped(name=f"server-{number % 3}"))
            try:
                wrapper.greet()
                servers.extend(servers_of(wrapper))
                while len(answered) < calls:
                    tools = own.choices(["light", "heavy"], [9, 1], k=4)
                    for call in [wrapper.begin_call(tool, mb=20 * (tool == "heavy")) for tool in tools]:
                        answered.append(data(wrapper.answer(call)))
                    wrapper.heard.clear()
            except Exception as error:
                if wrapper not in victims:
                    faults.append(error)

    threads = [threading.Thread(target=work, args=[number]) for number in range(clients)]
    for thread in threads:
        thread.start()
    for kill in range(1, 31):
        eventually(lambda kill=kill: len(answered) > calls * kill // 32 or faults)
        if kill % 6 == 0:
            machine.end_daemon(kill=True)
            continue
        victims.add(victim := live[chance.randrange(clients)])
        if chance.random() < 0.5:
            victim.process.kill()
        else:  # A client that dies closes its end of the pipe.
            with suppress(OSError):
                victim.process.stdin.close()
    for thread in threads:
        thread.join()
    assert not faults
    machine.until(running=0, waiting=0)
    for wrapper in machine.clients:
        with suppress(OSError):
            wrapper.process.stdin.close()
        wrapper.process.wait(60)
    eventually(lambda: not machine.status()["servers"])
    eventually(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in servers))
