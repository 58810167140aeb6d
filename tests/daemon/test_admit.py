"""Real commands under `admit`."""

import shlex
import signal
import subprocess
import sys

import pytest

from tests.daemon.support import shell_program
from tests.gate.support import eventually
from tests.support import PEAKBENCH

HEAVY = ("--demand", "memory_mb=200")


@pytest.mark.parametrize("enforce", [(), ("--enforce",)], ids=["exec", "child"])
def test_input_output_environment_signals_and_status_are_the_commands_own(machine, enforce):
    machine.set_budget("memory_mb=500", *enforce)
    env = {name: machine.env[name] for name in ("PATH", "PEAKBENCH_CACHE")}  # With no locale.
    script = "cat; env; grep SigIgn /proc/self/status; echo error >&2; exit 7"
    direct = subprocess.run(
        ["sh", "-c", script], input="é\n", env=env, cwd=machine.folder, capture_output=True, text=True
    )
    admitted = machine.peakbench("admit", "--", "sh", "-c", script, input="é\n", env=env)
    assert (admitted.stdout, admitted.stderr, admitted.returncode) == (direct.stdout, "error\n", 7)
    command = machine.admit(machine.hold("endless", 0, wait=True))
    eventually(machine.labels)
    command.terminate()
    assert command.wait(60) == -signal.SIGTERM
    assert machine.peakbench("admit", "--", "no-such-program").returncode == 127
    machine.until(running=0, waiting=0)


@pytest.mark.slow
def test_a_heavy_command_waits_and_says_why_while_light_ones_pass(machine):
    machine.set_budget("memory_mb=300")
    holder = machine.admit(machine.hold("first", 0, wait=True), *HEAVY)
    eventually(machine.labels)
    second = machine.admit(machine.hold("second", 0), *HEAVY)
    assert machine.until(running=1, waiting=1)["waiting"][0]["reason"] == "memory"
    assert machine.peakbench("admit", "--", "sh", "-c", "ls | wc -l").returncode == 0
    assert "waiting for memory" in second.stderr.readline()
    assert machine.labels() == ["first"]
    holder.kill()  # Its share comes back.
    assert second.wait(60) == 0


def test_a_kind_is_learned_and_remembered_and_no_argument_is_stored(machine):
    machine.set_budget("cpu=8,memory_mb=400")
    machine.admit(machine.hold("secret", 150)).wait(60)
    machine.until(running=0, waiting=0)
    machine.end_daemon()
    commands = [machine.admit(machine.hold("secret", 150, wait=True)) for _ in range(4)]
    status = machine.until(running=2, waiting=2)
    assert {(one["tool"], one["expected_mb"] // 50) for one in status["running"]} == {("python hold.py", 3)}
    machine.go.touch()
    assert [command.wait(60) for command in commands] == [0] * 4
    assert "hold.py" in machine.stored_text() and "secret" not in machine.stored_text()


def test_nested_commands_are_charged_once_and_one_of_them_always_runs(machine):
    machine.set_budget("memory_mb=300")
    inner = shlex.join([*PEAKBENCH, "admit", *HEAVY, "--", *machine.hold("inner", 100, wait=True)])
    (machine.folder / "build.sh").write_text(f"{inner} &\n{inner} &\nwait\n")
    outer = machine.admit(["sh", "build.sh"], "--demand", "memory_mb=5000")
    machine.until(running=2, waiting=1)
    eventually(lambda: machine.status()["used"]["memory_mb"] > 100)
    assert machine.status()["used"]["memory_mb"] < 150
    machine.go.touch()
    assert outer.wait(60) == 0
    assert machine.most_at_once() == 1


def test_the_ends_of_a_pipeline_do_not_wait_for_each_other(machine):
    machine.set_budget("memory_mb=300")
    admit = shlex.join([*PEAKBENCH, "admit", *HEAVY, "--"])
    pipeline = f"{admit} seq 1000000 | {admit} wc -l"
    assert subprocess.check_output(pipeline, shell=True, env=machine.env, timeout=25).split() == [b"1000000"]


def test_a_script_without_a_first_line_runs_as_it_would_in_a_shell(machine):
    (script := machine.folder / "script").write_text('echo "$1"')
    script.chmod(0o700)
    assert machine.peakbench("admit", "--", "./script", "a b").stdout == "a b\n"


def test_enforcing_ends_only_the_command_that_outgrows_the_budget(machine):
    machine.set_budget("cpu=8,memory_mb=200", "--enforce")
    small = machine.admit(machine.hold("small", 1, wait=True), "--demand", "memory_mb=20")
    large = machine.admit(machine.hold("large", 300, wait=True), "--demand", "memory_mb=20")
    assert large.wait(60) == -signal.SIGKILL
    assert "outgrew the memory budget of 200 MB" in large.stderr.read()
    machine.go.touch()
    assert small.wait(60) == 0


def test_a_changed_budget_holds_at_once_and_a_dead_daemon_strands_nobody(machine):
    machine.set_budget("memory_mb=300")
    commands = [machine.admit(machine.hold("any", 0, wait=True), *HEAVY) for _ in range(3)]
    machine.until(running=1, waiting=2)
    machine.set_budget("memory_mb=500")
    machine.until(running=2, waiting=1)
    machine.end_daemon(kill=True)
    eventually(lambda: len(machine.labels()) == 3)
    machine.go.touch()
    assert [command.wait(60) for command in commands] == [0] * 3


def test_where_the_daemon_cannot_start_the_command_runs_and_that_is_said_once(machine):
    (machine.folder / "cache").write_text("a file where the folder should be")
    done = machine.peakbench("admit", "--", "echo", "ran")
    assert (done.stdout, done.stderr.count("cannot be reached"), done.returncode) == ("ran\n", 1, 0)
    (machine.folder / "cache").unlink()


@pytest.mark.parametrize(("demand", "cause"), [("memory=1", "memory_mb"), ("seats=1", "no resource 'seats'")])
def test_a_wrong_demand_is_an_error(machine, demand, cause):
    done = machine.peakbench("admit", "--demand", demand, "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_the_shell_program_serves_claude_code_make_and_a_link_named_bash(machine):
    (machine.folder / "Makefile").write_text(f"SHELL := {shell_program()}\nall:\n\t@{sys.executable} -V\n")
    (link := machine.folder / "bash").symlink_to(shell_program())
    (machine.folder / "script.sh").write_text("echo $0")
    options = {"env": machine.env, "cwd": machine.folder, "text": True}
    assert (
        subprocess.check_output([shell_program(), "eval 'echo one' && echo two"], **options) == "one\ntwo\n"
    )
    assert subprocess.check_output([link, "script.sh"], **options) == "script.sh\n"
    assert subprocess.check_output(["make"], **options).startswith("Python 3")
    machine.until(running=0, waiting=0)
    assert all(f'"tool":"{kind}"' in machine.stored_text() for kind in ("echo", "script.sh", "python"))
