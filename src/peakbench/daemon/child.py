"""Runs the user's command as if nothing stood before it: same environment, signals and exit status."""

from __future__ import annotations

import errno
import os
import signal
import sys

from peakbench.daemon.link import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_PR_SET_PDEATHSIG = 1
_FORWARDED = ("SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2")


def become(command: list[str]) -> NoReturn:
    """Replace this process with the command. If that fails, exit as a shell would."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, _original_environment())
    except OSError as error:
        if error.errno == errno.ENOEXEC:  # A script without a first line that names its interpreter.
            become(["/bin/sh", "-c", '"$@"', "sh", *command])
        say(f"{command[0]}: {error.strerror}")
        os._exit(127 if isinstance(error, FileNotFoundError) else 126)


def exit_like(status: int) -> NoReturn:
    """Exit with a child's status. A negative one is the signal that ended it."""
    if status < 0:
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)


class Child:
    """The command as a child process, which gets our signals and, on Linux, dies with us.

    `streams` maps its descriptors to those of ours that it should have in their place.
    """

    def __init__(self, command: list[str], streams: dict[int, int] | None = None) -> None:
        self.status: int | None = None
        parent, self.pid = os.getpid(), os.fork()
        if not self.pid:
            try:
                for theirs, ours in (streams or {}).items():
                    os.dup2(ours, theirs)
                _die_with(parent)
                become(command)
            finally:
                os._exit(126)
        for number in (getattr(signal, name) for name in _FORWARDED):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._forward)

    def poll(self, wait: bool = False) -> int | None:
        """Return its exit status, or None while it runs."""
        if self.status is None and (ended := os.waitpid(self.pid, 0 if wait else os.WNOHANG))[0]:
            self.status = os.waitstatus_to_exitcode(ended[1])
        return self.status

    def kill(self) -> None:
        """Kill it and its descendants, and wait for it."""
        from contextlib import suppress

        import psutil

        if self.poll() is None:
            for process in (root := psutil.Process(self.pid), *root.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()
            self.poll(wait=True)

    def _forward(self, number: int, _frame: object) -> None:
        if self.status is not None:
            exit_like(-number)
        if number not in (signal.SIGINT, signal.SIGQUIT) or not _is_in_foreground():
            os.kill(self.pid, number)


def _is_in_foreground() -> bool:
    """Say whether the terminal sends Ctrl-C to our whole group, so that the child has it already."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _die_with(parent: int) -> None:
    if sys.platform == "linux":
        import ctypes  # Only the child pays for this import.

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _original_environment() -> dict[bytes, bytes]:
    """Return our environment without the LC_CTYPE that Python adds where no locale is set."""
    env = dict(os.environb)
    try:
        with open("/proc/self/environ", "rb") as file:
            given = [item[9:] for item in file.read().split(b"\0") if item.startswith(b"LC_CTYPE=")]
    except OSError:
        return env
    env.pop(b"LC_CTYPE", None)
    return env | ({b"LC_CTYPE": given[0]} if given else {})
