"""Runs a command, and ends everything that it started once the command exits or a pipe closes.

    python -I -S watchdog.py PIPE_FD COMMAND...

The system closes the pipe however its holder dies, so this works after a SIGKILL too. SIGUSR1 ends the tree
with no time to clean up. On Linux the watchdog adopts orphans, so a descendant cannot escape by detaching
itself. It runs once for every server start, which is why it imports so little.
"""

import _signal as signal  # type: ignore[import-not-found]  # `signal` would add the import of `enum`.
import os
import select
import sys
import time

GRACE_S = 0.3
PR_SET_CHILD_SUBREAPER = 36


def reap(statuses: dict[int, int]) -> bool:
    """Collects the children that have ended, and says whether any is left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    except ChildProcessError:
        return False
    return True


def children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else []):  # noqa: PTH208
        try:
            with open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, IndexError):
            continue
    return found


def send(target: int, number: int) -> None:
    try:  # noqa: SIM105
        os.kill(target, number)
    except OSError:
        pass


def end_tree(leader: int, statuses: dict[int, int], grace_s: float) -> None:
    began = time.monotonic()
    asked = {leader}
    send(-leader, signal.SIGTERM if grace_s else signal.SIGKILL)
    while reap(statuses):
        time.sleep(0.002)
        waited = time.monotonic() - began
        for child in children() if waited > 0.02 else []:
            if waited > grace_s or child not in asked:
                asked.add(child)
                send(child, signal.SIGKILL if waited > grace_s else signal.SIGTERM)
        if waited > grace_s:
            send(-leader, signal.SIGKILL)
    if sys.platform != "linux":  # Orphans are not ours there, so only their group is known.
        send(-leader, signal.SIGKILL)


def main(pipe: int, command: list[str]) -> int:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(pipe, False)
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1):
        signal.signal(number, lambda *_: None)
    try:
        ignored = (signal.SIGPIPE, signal.SIGXFSZ)
        leader = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    os.close(0)
    os.close(1)
    events = select.poll()
    events.register(pipe, select.POLLIN)
    events.register(signals, select.POLLIN)
    statuses: dict[int, int] = {}
    received: set[int] = set()
    while leader not in statuses and not received and pipe not in dict(events.poll()):
        received = set(os.read(signals, 64)) - {signal.SIGCHLD}
        reap(statuses)
    end_tree(leader, statuses, 0 if signal.SIGUSR1 in received else GRACE_S)
    return statuses[leader] if statuses[leader] >= 0 else 128 - statuses[leader]


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
