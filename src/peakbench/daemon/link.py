"""A client's connection to the daemon, which it starts if there is none.

Each message is a line of JSON with a `type`. Both sides skip the types and fields that they do not know, and
no message ever changes its meaning, so the wrappers and the daemon of different releases work together.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

MAX_SILENCE_S = 10.0
"""The daemon writes to a waiting client every second. One that is silent for this long counts as gone."""
TRIAL_SOCKET = "PEAKBENCH_TRIAL_SOCKET"
"""Set within a live trial, which takes the daemon's place."""


def state_folder() -> str:
    """Return the folder of this host's budget, costs and traces. It ignores XDG_*, which clients strip."""
    cache = os.environ.get("PEAKBENCH_CACHE") or "~/.cache/peakbench"
    return os.path.join(os.path.realpath(os.path.expanduser(cache)), "daemon", os.uname().nodename)


def checksum(value: object) -> str:
    """Return a short name for JSON data. hashlib would add 2 MB to every wrapper."""
    data = json.dumps(value, sort_keys=True).encode()
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def socket_path() -> str:
    """Return the daemon's address, in a private folder of /tmp: a cache's path may be too long, or shared."""
    folder = f"/tmp/.peakbench-{os.getuid()}"
    os.makedirs(folder, 0o700, exist_ok=True)
    if (found := os.lstat(folder)).st_uid != os.getuid() or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private to you")
    return f"{folder}/{checksum(state_folder())}"


def say(text: str) -> None:
    """Write a line to standard error, if that is still open."""
    try:  # noqa: SIM105
        os.write(2, f"peakbench: {text}\n".encode(errors="replace"))
    except OSError:
        pass


class DaemonLink:
    """An open connection. Every method raises OSError if the daemon cannot be reached or has gone."""

    def __init__(self, may_start: bool = True) -> None:
        self._unread = b""
        if in_trial := os.environ.get(TRIAL_SOCKET):
            self._socket = _connect(in_trial)
            return
        path = socket_path()
        try:
            self._socket = _connect(path)
        except (FileNotFoundError, ConnectionRefusedError):
            if not may_start:
                raise
            self._socket = _start_daemon(path)

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, kind: str, **fields: object) -> None:
        self._socket.sendall(json.dumps({"type": kind, **fields}).encode() + b"\n")

    def receive(self) -> list[Message]:
        """Wait for data, and return the messages that it completes."""
        if not (data := self._socket.recv(2**16)):
            raise ConnectionResetError("it has ended")
        *lines, self._unread = (self._unread + data).split(b"\n")
        return [json.loads(line) for line in lines]

    def close(self) -> None:
        self._socket.close()


def _connect(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(MAX_SILENCE_S)
    try:
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    return connection


def _start_daemon(path: str) -> socket.socket:
    """Make the socket and hand it to a new daemon, so that clients can connect while it loads."""
    import fcntl

    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            return _connect(path)  # Another client may have been first.
        except FileNotFoundError:
            pass
        except ConnectionRefusedError:
            os.unlink(path)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(path)
            listener.listen(1024)
            if child := os.fork():
                os.waitpid(child, 0)
                return _connect(path)
            try:
                _become_daemon(listener)
            finally:
                os._exit(0)


def _become_daemon(listener: socket.socket) -> None:
    """Leave the client's session and process tree, with none of its files or keys, and run the daemon."""
    os.setsid()
    if os.fork():
        return
    os.dup2(listener.fileno(), 0)
    os.set_inheritable(0, True)
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
        os.set_inheritable(output, True)
    os.closerange(3, 4096)
    env = {name: os.environ[name] for name in ("HOME", "PYTHONPATH") if name in os.environ}
    env["PEAKBENCH_CACHE"] = os.path.dirname(os.path.dirname(state_folder()))
    os.chdir("/")
    os.execve(sys.executable, [sys.executable, "-m", "peakbench.daemon"], env)
