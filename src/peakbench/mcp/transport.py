"""How the SDK's client reaches a server: over a process of ours, or over Streamable HTTP."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.shared.message import SessionMessage

from peakbench.system.process import ServerProcess
from peakbench.system.server_spec import ServerSpec


class Pipes:
    """Notes when a request left and an answer came, so that our own parsing is no part of a duration."""

    def __init__(self, process: ServerProcess) -> None:
        self._process = process
        self.asked_at = self.answered_at = 0.0

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage](0)
        outgoing, collect = anyio.create_memory_object_stream[SessionMessage](0)
        async with deliver, incoming, outgoing, collect, anyio.create_task_group() as tasks:
            tasks.start_soon(self._read, deliver)
            tasks.start_soon(self._write, collect, deliver)
            yield incoming, outgoing
            tasks.cancel_scope.cancel()

    async def _read(self, deliver: ObjectSendStream[SessionMessage]) -> None:
        async with deliver:
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError, ValueError):
                while line := await self._process.receive():
                    arrived_at = time.perf_counter()
                    if (message := _parse(line)) is not None:
                        if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
                            self.answered_at = arrived_at
                        await deliver.send(SessionMessage(message))

    async def _write(
        self, collect: ObjectReceiveStream[SessionMessage], deliver: ObjectSendStream[SessionMessage]
    ) -> None:
        async for item in collect:
            line = item.message.model_dump_json(by_alias=True, exclude_unset=True).encode()
            if isinstance(item.message, types.JSONRPCRequest):
                self.asked_at = time.perf_counter()
            try:
                await self._process.send(line)
            except ConnectionError:
                await deliver.aclose()


def _parse(line: bytes) -> types.JSONRPCMessage | None:
    """Unlike pydantic's parser, the standard one takes the half emoji that cut-off text may end in."""
    try:
        data = json.loads(line.decode(errors="replace"))
        return types.jsonrpc_message_adapter.validate_python(data, by_name=False)
    except (ValueError, RecursionError):
        return None


@asynccontextmanager
async def http_streams(spec: ServerSpec) -> AsyncIterator[Any]:
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    timeout = httpx2.Timeout(spec.startup_timeout_s, read=None)  # Each call has a limit of its own.
    async with (
        httpx2.AsyncClient(headers=dict(spec.headers), timeout=timeout) as http,
        streamable_http_client(spec.url or "", http_client=http, max_sse_event_size=None) as streams,
    ):
        yield streams
