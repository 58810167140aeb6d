"""Carrying messages to a server and back: over its process's pipes, or over Streamable HTTP."""

import asyncio
from typing import Any, Protocol

from peakbench.core.errors import first_fault
from peakbench.gate.rpc import Message, decode, encode, part
from peakbench.system.process import ServerError, ServerProcess
from peakbench.system.server_spec import ServerSpec

_FLUSH_S = 1.0


class Link(Protocol):
    def send(self, message: Message) -> None: ...

    async def receive(self) -> Any:
        """None once the server has gone."""

    async def stop(self) -> None: ...

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError: ...


class ProcessLink:
    def __init__(self, process: ServerProcess, stateful: bool) -> None:
        self.process, self._grace_s = process, _FLUSH_S if stateful else 0

    def send(self, message: Message) -> None:
        if not self.process.stdin.is_closing():
            self.process.stdin.write(encode(message) + b"\n")

    async def receive(self) -> Any:
        while line := await self.process.receive():
            if (message := decode(line)) is not None:
                return message
        return None

    async def stop(self) -> None:
        await self.process.stop(self._grace_s)

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        return await self.process.failure(when, timeout_s)


class RemoteLink:
    """Uses the SDK's transport, which is imported only where a server is remote."""

    def __init__(self, spec: ServerSpec) -> None:
        self._spec = spec
        self._outgoing: asyncio.Queue[Message] = asyncio.Queue()
        self._incoming: asyncio.Queue[Message | None] = asyncio.Queue()
        self._headers: dict[str, str] = {}
        self._cause = "closed its connection"
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(lambda _: self._incoming.put_nowait(None))

    def send(self, message: Message) -> None:
        self._outgoing.put_nowait(message)

    async def receive(self) -> Any:
        return await self._incoming.get()

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task], timeout=_FLUSH_S)

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        await self.stop()
        cause = self._cause if timeout_s is None else f"gave no answer in {timeout_s:g} s"
        return ServerError(self._spec.name, f"{cause} {when}")

    async def _run(self) -> None:
        from peakbench.mcp.transport import http_streams

        try:
            async with http_streams(self._spec) as (incoming, outgoing), asyncio.TaskGroup() as tasks:
                writer = tasks.create_task(self._write(outgoing))
                await self._read(incoming)
                writer.cancel()
        except Exception as error:
            # Only its type, since its text may hold the URL's key.
            self._cause = f"could not be reached ({type(first_fault(error)).__name__})"

    async def _read(self, incoming: Any) -> None:
        from mcp.shared.exceptions import SessionNotFoundError

        async for item in incoming:
            if isinstance(item, Exception):
                continue
            if getattr(item.metadata, "error_type", None) is SessionNotFoundError:
                self._cause = "ended its session"
                return
            message = item.message.model_dump(mode="json", by_alias=True, exclude_unset=True)
            if not self._headers and (version := part(message, "result").get("protocolVersion")):
                self._headers = {"mcp-protocol-version": str(version)}
            self._incoming.put_nowait(message)

    async def _write(self, outgoing: Any) -> None:
        from mcp.shared.message import ClientMessageMetadata, SessionMessage
        from mcp.types import jsonrpc_message_adapter

        while message := await self._outgoing.get():
            parsed = jsonrpc_message_adapter.validate_python(message, by_name=False)
            await outgoing.send(SessionMessage(parsed, ClientMessageMetadata(headers=self._headers)))
