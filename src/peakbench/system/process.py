"""A server's process tree, which never outlives us, and the lines that pass to and from it."""

import asyncio
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from peakbench.core.errors import PeakBenchError
from peakbench.system.cgroups import MemoryGroup, memory_kills

log = logging.getLogger(__name__)

KILLED_STATUS = 128 + 9  # After SIGKILL.
MAX_LINE_BYTES = 2**29
STDERR_KEPT_BYTES = 4000
_WATCHDOG = (sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py")))


class ServerError(PeakBenchError):
    """A server could not start, died or hung."""

    def __init__(self, name: str, cause: str, status: int | None = None, stderr: str = "") -> None:
        shown = "".join(f"\n    {line}" for line in stderr.strip().splitlines()[-12:])
        super().__init__(f"server {name!r} {cause}" + (f"; its stderr ends:{shown}" if shown else ""))
        self.name, self.cause, self.status, self.stderr = name, cause, status, stderr


def run_to_end(command: Sequence[str], env: Mapping[str, str], cwd: Path) -> tuple[int, str]:
    """The status and the output of a program that, like a server, never outlives us."""
    theirs, ours = os.pipe()
    with os.fdopen(theirs), os.fdopen(ours, "w") as watchdog_pipe:
        child = subprocess.Popen(
            [*_WATCHDOG, str(theirs), *command],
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
            watchdog_pipe.close()
            child.wait()
    return child.returncode, output.decode(errors="replace")


class ServerProcess:
    """A running server. `pid` is its watchdog's: the first `wrappers` generations of the tree are ours."""

    def __init__(
        self,
        name: str,
        child: asyncio.subprocess.Process,
        watchdog_pipe: int,
        wrappers: int,
        group: MemoryGroup | None,
    ) -> None:
        assert child.stdin and child.stdout and child.stderr
        self.name, self.pid, self.wrappers, self.group = name, child.pid, wrappers, group
        self.stdin, self.stdout = child.stdin, child.stdout
        self._child = child
        self._watchdog_pipe: int | None = watchdog_pipe
        self._stderr = b""
        self._kills_at_start = 0 if group else memory_kills()
        self._kills_at_end: int | None = None
        self._ended = asyncio.create_task(self._watch(child.stderr))

    @classmethod
    async def start(
        cls,
        name: str,
        command: Sequence[str],
        env: Mapping[str, str],
        cwd: Path,
        wrappers: int = 0,
        memory_limit_mb: float | None = None,
    ) -> "ServerProcess":
        """Starts the command under a watchdog.

        The kernel holds it to `memory_limit_mb` only where a cgroup can be made. Elsewhere `group` is None,
        and the caller must watch its size and call `kill`.
        """
        group = MemoryGroup.if_possible(memory_limit_mb) if memory_limit_mb else None
        theirs, ours = os.pipe()
        pipe = asyncio.subprocess.PIPE
        try:
            child = await asyncio.create_subprocess_exec(
                *(*_WATCHDOG, str(theirs), *(group.prefix if group else ()), *command),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=env,
                cwd=cwd,
                pass_fds=[theirs],
                start_new_session=True,  # So Ctrl-C reaches only us, and we end the tree in order.
                limit=MAX_LINE_BYTES,
            )
        except BaseException as error:
            os.close(ours)
            if group:
                group.close()
            if isinstance(error, OSError | ValueError):
                raise ServerError(name, f"could not start: {error}") from None
            raise
        finally:
            os.close(theirs)
        log.debug("started the server %r as process %d", name, child.pid)
        return cls(name, child, ours, wrappers + 1, group)

    @property
    def status(self) -> int | None:
        """The exit status, as a shell gives it: 128 + N after signal N."""
        return self._child.returncode

    @property
    def memory_kills(self) -> int:
        """The kernel's kills for lack of memory while it ran: in its `group`, or without one, in ours."""
        if self._kills_at_end is not None:
            return self._kills_at_end
        return self.group.kills if self.group else memory_kills() - self._kills_at_start

    @property
    def killed_for_memory(self) -> bool:
        return self.status == KILLED_STATUS and self.memory_kills > 0

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    async def send(self, line: bytes) -> None:
        """Writes a line to the server. Raises ConnectionError if it has gone."""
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
            self._close_watchdog_pipe()
        await asyncio.wait([self._ended], timeout=10)  # Only a process stuck in the kernel takes long.

    def kill(self) -> None:
        """Has the watchdog end the whole tree at once, with SIGKILL. `wait` tells when it has gone."""
        if self.status is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGUSR1)

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        """Ends the tree, and describes the hang (if `timeout_s` is given) or the exit."""
        if timeout_s is None:
            await asyncio.wait([self._ended], timeout=1)
        status = self.status
        await self.stop()
        if status is not None:
            cause = f"exited with status {status}{_signal_name(status)}"
            when += ": the system killed it for lack of memory" if self.killed_for_memory else ""
        else:
            cause = "closed its connection" if timeout_s is None else f"gave no answer in {timeout_s:g} s"
        return ServerError(self.name, f"{cause} {when}", status, self.stderr)

    def _close_watchdog_pipe(self) -> None:
        if self._watchdog_pipe is not None:
            os.close(self._watchdog_pipe)
            self._watchdog_pipe = None

    async def _watch(self, stderr: asyncio.StreamReader) -> int:
        try:
            while chunk := await stderr.read(2**16):
                self._stderr = (self._stderr + chunk)[-STDERR_KEPT_BYTES:]
            return await self._child.wait()
        finally:
            self._close_watchdog_pipe()
            self._kills_at_end = self.memory_kills
            if self.group:
                self.group.close()
            log.debug("the server %r ended with status %s", self.name, self.status)


def _signal_name(status: int) -> str:
    with suppress(ValueError):
        return f" ({signal.Signals(status - 128).name})"
    return ""
