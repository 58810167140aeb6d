"""Where a harness runs: in a network of its own, in which one port leads to the gate and the relay."""

import asyncio
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from peakbench.core.errors import PeakBenchError
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.system.process import ServerProcess
from peakbench.system.sandbox import NetworkNamespace
from peakbench.workspace.workspace import INHERITED

OUTPUT_KEPT_BYTES = 20_000
_BACKLOG = 2048
# A socket belongs for life to the network in which it was made, whichever process then holds it.
_HAND_OUT = """import socket
made = socket.socket()
socket.send_fds(socket.socket(fileno=0), [b"."], [made.fileno()])
"""


@dataclass(frozen=True)
class HarnessExit:
    status: int | None
    """None if it was killed."""
    stdout: str
    stderr: str


class HarnessSandbox:
    """Without `sandboxed` it is this machine as it is, but for a HOME and a temporary folder."""

    def __init__(self, folder: Path, sandboxed: bool, hidden: Sequence[Path] = ()) -> None:
        self.home, self.state, self._tmp = folder / "home", folder / "state", folder / "tmp"
        self._sandboxed, self._hidden = sandboxed, hidden
        self._network: NetworkNamespace | None = None

    def __enter__(self) -> Self:
        for folder in (self.home, self.state, self._tmp):
            folder.mkdir()
        with ExitStack() as stack:
            if self._sandboxed:
                self._network = NetworkNamespace()
                stack.callback(self._network.close)
            self.listener = stack.enter_context(
                _socket_in(self._network) if self._network else socket.socket()
            )
            self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.listener.bind(("127.0.0.1", 0))
            self.listener.listen(_BACKLOG)
            self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    async def run(self, harness: Harness, given: HarnessInput, kill: asyncio.Event) -> HarnessExit:
        """Until it exits, or `kill` is set. Either way, nothing that it started is left."""
        words, own = harness.prepare(given)
        env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        env |= {"LANG": "C.UTF-8", "TMPDIR": "/tmp" if self._network else str(self._tmp), **own}
        if self._network:
            writable = [given.workspace, self.home, self.state]
            confined = self._network.confine(
                given.workspace, writable, harness.readable, self._tmp, self._hidden
            )
            words = [*confined, *words]
        process = await ServerProcess.start(harness.name, words, env, given.workspace)
        process.stdin.close()
        output = asyncio.create_task(_tail(process.stdout))
        either = [asyncio.create_task(process.wait()), asyncio.create_task(kill.wait())]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            status = process.status
        finally:
            if process.status is None:
                _kill_below(process.pid)
            for task in either:
                task.cancel()
            await process.stop()
        return HarnessExit(status, await output, process.stderr)


def _socket_in(network: NetworkNamespace) -> socket.socket:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        command = [*network.enter(), sys.executable, "-I", "-S", "-c", _HAND_OUT]
        done = subprocess.run(command, stdin=theirs.fileno(), capture_output=True, text=True, check=False)
        if done.returncode:
            raise PeakBenchError(f"cannot listen inside the sandbox: {done.stderr.strip()}")
        made = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
    made.set_inheritable(False)
    return made


def _kill_below(keeper: int) -> None:
    """As a crash or a power cut would: with no chance to save anything first."""
    with suppress(psutil.Error):
        for process in psutil.Process(keeper).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


async def _tail(stream: asyncio.StreamReader) -> str:
    kept = b""
    while chunk := await stream.read(2**16):
        kept = (kept + chunk)[-OUTPUT_KEPT_BYTES:]
    return kept.decode(errors="replace")
