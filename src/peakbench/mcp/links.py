"""What carries messages to a server and back, and the link over a process's pipes."""

import time
from typing import Any, Protocol

from peakbench.mcp.rpc import Message, encode
from peakbench.system.process import ServerError, ServerProcess

FLUSH_S = 1.0


class RequestError(ServerError):
    """One request to a remote server failed. Others may still succeed."""

    def __init__(self, name: str, cause: str, identifier: Any, http_status: int | None = None) -> None:
        super().__init__(name, cause)
        self.identifier, self.http_status = identifier, http_status


class Link(Protocol):
    """A transport to one server: `ProcessLink` here, or `HttpLink`."""

    sent_at: float
    received_at: float
    """When the last message left and arrived, so that no duration includes our own encoding or parsing."""

    def send(self, message: Message, input_schema: Any = None) -> None:
        """Send without waiting. For a tool call, HTTP needs the tool's schema to make its headers."""

    async def receive(self) -> bytes | RequestError | None:
        """Return the next message, or None once the server has gone."""

    async def stop(self) -> None: ...

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        """Stop, and describe the hang (if `timeout_s` is given) or the exit."""


class ProcessLink:
    """A server on stdio."""

    def __init__(self, process: ServerProcess, stateful: bool) -> None:
        self.process = process
        self.sent_at = self.received_at = 0.0
        self._grace_s = FLUSH_S if stateful else 0  # A server that may hold open files gets to close them.

    def send(self, message: Message, input_schema: Any = None) -> None:
        if not self.process.stdin.is_closing():
            line = encode(message) + b"\n"
            self.sent_at = time.perf_counter()
            self.process.stdin.write(line)

    async def receive(self) -> bytes | None:
        line = await self.process.receive()
        self.received_at = time.perf_counter()
        return line

    async def stop(self) -> None:
        await self.process.stop(self._grace_s)

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        return await self.process.failure(when, timeout_s)
