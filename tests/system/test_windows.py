"""Commands that need no meter work without what Windows lacks. Its absence is simulated."""

import shutil
import subprocess
import sys

import pytest

from tests.compatibility.samples import RELEASES

WITHOUT_POSIX = """
import asyncio, os, runpy, signal, sys, time
import filelock, psutil, uuid  # Libraries choose their own way by the platform.
for module, names in [
    (os, "sysconf sched_getaffinity getuid killpg fork O_NOFOLLOW"),
    (signal, "SIGKILL SIGUSR1 SIGHUP SIGPIPE SIGCHLD"),
    (time, "clock_gettime"),
]:
    for name in names.split():
        delattr(module, name)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd"]))
runpy.run_module("peakbench", run_name="__main__")
"""


@pytest.mark.slow
@pytest.mark.parametrize("words", ["report run live traces --html page.html", "compare live"])
def test_reports_need_nothing_of_posix(tmp_path, words):
    copy = shutil.copytree(RELEASES / "0.1.0", tmp_path / "copy")
    command = [sys.executable, "-c", WITHOUT_POSIX, *words.split()]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "reference" in done.stdout, done.stderr
