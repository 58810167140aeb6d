"""A budget of its own for one test, with the real daemon, wrappers and commands."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import psutil

from peakbench.daemon.status import read_status
from tests.gate.support import Bench, eventually, full
from tests.support import PEAKBENCH

HOLD = """
import os, sys, time
label, mb, until = sys.argv[1:]
def note(event):
    with open(os.environ["JOURNAL"], "a") as journal:
        journal.write(f'["{event}", "{label}", {time.monotonic()}, {os.getpid()}]\\n')
note("start")
block = b"x" * (int(mb) * 2**20)
time.sleep(0.15)
while until and not os.path.exists(until):
    time.sleep(0.02)
note("end")
"""


class Machine(Bench):
    def __init__(self, folder):
        super().__init__(folder)
        self.commands, self.go = [], folder / "go"
        (folder / "hold.py").write_text(HOLD)

    def peakbench(self, *words, **options):
        given = {"env": self.env, "cwd": self.folder, "capture_output": True, "text": True, "timeout": 120}
        return subprocess.run([*PEAKBENCH, *map(str, words)], check=False, **given | options)

    def status(self):
        with mock.patch.dict(os.environ, self.env):
            return read_status()

    def set_budget(self, *words):
        assert self.peakbench("budget", *words).returncode == 0

    def wrapped(self, *options, name="a"):
        server = full(name)
        return [*PEAKBENCH, "wrap", "--name", name, *options, "--", server["command"], *server["args"]]

    def wrap(self, *options, name="a"):
        return self.run(self.wrapped(*options, name=name)).greet()

    def hold(self, label, mb, wait=False):
        """The words of a command that holds memory briefly, or until `go` exists."""
        return [sys.executable, "-S", str(self.folder / "hold.py"), label, str(mb), str(self.go) * wait]

    def admit(self, words, *options):
        command = [*PEAKBENCH, "admit", *options, "--", *words]
        self.commands.append(subprocess.Popen(command, env=self.env, cwd=self.folder, stderr=-1, text=True))
        return self.commands[-1]

    def until(self, running, waiting):
        def reached():
            status = self.status()
            return (len(status["running"]), len(status["waiting"])) == (running, waiting) and status

        return eventually(reached)

    def end_daemon(self, kill=False):
        if pid := self.status()["pid"]:
            with suppress(psutil.NoSuchProcess):
                daemon = psutil.Process(pid)
                daemon.kill() if kill else daemon.terminate()
                eventually(lambda: daemon.status() == psutil.STATUS_ZOMBIE)

    def stored_text(self):
        return "".join(path.read_text() for path in self.folder.glob("cache/daemon/**/*") if path.is_file())

    def close(self):
        for command in self.commands:
            command.kill()
            command.communicate()
        super().close()
        self.end_daemon()
        for log in self.folder.glob("cache/daemon/*/log"):
            assert "Traceback" not in log.read_text(), log.read_text()


def servers_of(wrapper):
    return psutil.Process(wrapper.process.pid).children()


def shell_program():
    return str(Path(sys.executable).with_name("peakbench-shell"))


def as_json(done):
    return json.loads(done.stdout)
