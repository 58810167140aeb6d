"""A server's process tree, which never outlives us, and the lines that pass to and from it."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from peakbench.core.errors import PeakBenchError

LONGEST_LINE_BYTES = 2**29
STDERR_KEPT_BYTES = 4000
_KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py")))


class ServerError(PeakBenchError):
    """A server could not start, died or hung."""

    def __init__(self, name: str, cause: str, status: int | None = None, stderr: str = "") -> None:
        shown = "".join(f"\n    {line}" for line in stderr.strip().splitlines()[-12:])
        super().__init__(f"server {name!r} {cause}" + (f"; its stderr ends:{shown}" if shown else ""))
        self.name, self.cause, self.status, self.stderr = name, cause, status, stderr


def run_to_end(command: Sequence[str], env: Mapping[str, str], cwd: Path) -> tuple[int, str]:
    """The status and the output of a program that, like a server, never outlives us."""
    theirs, ours = os.pipe()
    with os.fdopen(theirs), os.fdopen(ours, "w") as lifeline:
        child = subprocess.Popen(
            [*_KEEPER, str(theirs), *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
            cwd=cwd,
            pass_fds=[theirs],
            start_new_session=True,
        )
        try:
            output = child.communicate()[0]
        finally:
            lifeline.close()
            child.wait()
    return child.returncode, output.decode(errors="replace")


class ServerProcess:
    """`pid` is the keeper's. It and the next `wrappers` - 1 generations are ours, not the server's."""

    def __init__(self, name: str, child: asyncio.subprocess.Process, lifeline: int, wrappers: int) -> None:
        assert child.stdin and child.stdout and child.stderr
        self.name, self.pid, self.wrappers = name, child.pid, wrappers
        self.stdin, self.stdout = child.stdin, child.stdout
        self._child = child
        self._lifeline: int | None = lifeline
        self._stderr = b""
        self._ended = asyncio.create_task(self._watch(child.stderr))

    @classmethod
    async def start(
        cls, name: str, command: Sequence[str], env: Mapping[str, str], cwd: Path, wrappers: int = 0
    ) -> "ServerProcess":
        theirs, ours = os.pipe()
        pipe = asyncio.subprocess.PIPE
        try:
            child = await asyncio.create_subprocess_exec(
                *(*_KEEPER, str(theirs), *command),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=env,
                cwd=cwd,
                pass_fds=[theirs],
                start_new_session=True,  # So Ctrl-C reaches only us, and we end the tree in order.
                limit=LONGEST_LINE_BYTES,
            )
        except BaseException as error:
            os.close(ours)
            if isinstance(error, OSError | ValueError):
                raise ServerError(name, f"could not start: {error}") from None
            raise
        finally:
            os.close(theirs)
        return cls(name, child, ours, wrappers + 1)

    @property
    def status(self) -> int | None:
        """The exit status, as a shell gives it: 128 + N after signal N."""
        return self._child.returncode

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    async def send(self, line: bytes) -> None:
        """Raises ConnectionError if the server has gone."""
        self.stdin.write(line + b"\n")
        await self.stdin.drain()

    async def receive(self) -> bytes | None:
        """The next line that may be a JSON-RPC message, or None at the end. A banner is skipped."""
        while line := await self.stdout.readline():
            # A banner may lack its newline, and so share a line with the first message.
            if (start := line.find(b'{"' if not line.startswith(b"{") else b"{")) >= 0 and b"jsonrpc" in line:
                return line[start:]
        return None

    async def wait(self) -> int:
        """Returns the status once the whole tree has gone."""
        return await asyncio.shield(self._ended)

    async def stop(self, grace_s: float = 0) -> None:
        """Closes its input, gives it `grace_s` to exit by itself, and then ends the tree."""
        try:
            self.stdin.close()
            if grace_s:
                await asyncio.wait([self._ended], timeout=grace_s)
        finally:
            self._cut_lifeline()
        await asyncio.wait([self._ended], timeout=10)  # Only a process stuck in the kernel takes long.

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        """Ends the tree, and describes the hang (if `timeout_s` is given) or the exit."""
        if timeout_s is None:
            await asyncio.wait([self._ended], timeout=1)
        status = self.status
        await self.stop()
        if status is not None:
            cause = f"exited with status {status}{_signal_name(status)}"
        else:
            cause = "closed its connection" if timeout_s is None else f"gave no answer in {timeout_s:g} s"
        return ServerError(self.name, f"{cause} {when}", status, self.stderr)

    def _cut_lifeline(self) -> None:
        if self._lifeline is not None:
            os.close(self._lifeline)
            self._lifeline = None

    async def _watch(self, stderr: asyncio.StreamReader) -> int:
        try:
            while chunk := await stderr.read(2**16):
                self._stderr = (self._stderr + chunk)[-STDERR_KEPT_BYTES:]
            return await self._child.wait()
        finally:
            self._cut_lifeline()


def _signal_name(status: int) -> str:
    with suppress(ValueError):
        return f" ({signal.Signals(status - 128).name})"
    return ""
