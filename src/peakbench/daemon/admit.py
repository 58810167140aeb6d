"""`peakbench admit`: runs a command when the daemon says that it fits."""

from __future__ import annotations

import os
import select
import signal
import stat
import sys

from peakbench.daemon.child import Child, become, exit_like
from peakbench.daemon.link import DaemonLink, say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_SAY_WHY_AFTER_S = 3
_ATTEMPTS = 3


def admit(command: list[str], demand: str = "") -> NoReturn:
    """Wait for the command's turn, and become the command. The daemon then follows it by its process id."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            link = DaemonLink()
            about = {"folder": os.getcwd(), "pid": os.getpid(), "reads": _pipe(0), "writes": _pipe(1)}
            link.send("command", words=command, demand=demand, **about)
            stays = _wait_for_turn(link)
        except OSError as error:
            if attempt == _ATTEMPTS or not isinstance(error, ConnectionError):  # Else start another daemon.
                say(f"the daemon cannot be reached ({error}), so this command runs outside the budget")
                break
        else:
            if stays:
                _supervise(command, link)
            break
    become(command)


def shell() -> NoReturn:
    """`peakbench-shell`: admits one shell string, given alone or after a shell's own options such as -c."""
    own, arguments = os.environ.get("SHELL", ""), sys.argv[1:]
    is_usable = os.path.basename(own) == "zsh" and os.path.basename(sys.argv[0]) != "bash"
    program = own if is_usable else "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"
    is_one_string = len(arguments) == 1 and os.path.basename(sys.argv[0]) != "bash"
    admit([program, "-c", *arguments] if is_one_string else [program, *arguments])


def _pipe(descriptor: int) -> int | None:
    """Return the number by which the system knows a pipe, or None if the descriptor is anything else."""
    try:
        return found.st_ino if stat.S_ISFIFO((found := os.fstat(descriptor)).st_mode) else None
    except OSError:
        return None


def _wait_for_turn(link: DaemonLink) -> bool:
    """Return when the command may start, with whether to stay as its parent, to end it or to report."""
    has_said_why = False
    while True:
        for message in link.receive():
            if message["type"] == "start":
                return bool(message.get("enforce") or message.get("report"))
            if message["type"] == "error":
                say(f"error: {message['text']}")
                sys.exit(2)
            if message["type"] == "waiting" and message["waited_s"] >= _SAY_WHY_AFTER_S and not has_said_why:
                has_said_why = True
                say(f"waiting for {message['reason']}; `peakbench top` shows what is running")


def _supervise(command: list[str], link: DaemonLink) -> NoReturn:
    """Run the command as a child, since only its own ancestor may end it or learn its exit status."""
    child, watched = Child(command), [link]
    while (status := child.poll()) is None:
        try:
            for message in link.receive() if select.select(watched, [], [], 0.02)[0] else ():
                if message["type"] == "kill":
                    child.kill()
                    say(message["text"])
        except OSError:
            watched = []
            say("the daemon has ended, so this command goes on outside the budget")
    try:  # noqa: SIM105
        link.send("exit", status=status)
    except OSError:
        pass
    exit_like(status)
