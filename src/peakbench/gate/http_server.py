"""Serving several clients over Streamable HTTP, with one budget and one set of servers."""

import asyncio
import secrets
import socket
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import uvicorn
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from peakbench.gate.cache import log
from peakbench.gate.http_access import Access
from peakbench.gate.relay import McpRelay, not_initialized
from peakbench.gate.rpc import (
    INVALID_REQUEST,
    PARSE_ERROR,
    VERSIONS,
    Message,
    RpcError,
    decode,
    encode,
    part,
    response,
)
from peakbench.gate.session import Session

PATH = "/mcp"
_SESSION_HEADER = "mcp-session-id"
_LARGEST_BODY_BYTES = 2**28
_UNREAD_KEPT = 1000
_ABANDONED_AFTER_S = 24 * 3600
_KEEP_ALIVE_S = 15


class _Stream:
    """The messages for one HTTP response."""

    def __init__(self, most: int | None = None) -> None:
        self.messages: deque[Message] = deque(maxlen=most)
        self.ended = False
        self.changed = asyncio.Event()

    def put(self, message: Message) -> None:
        self.messages.append(message)
        self.changed.set()

    def end(self) -> None:
        self.ended = True
        self.changed.set()

    async def events(self, at_end: Callable[[], None]) -> AsyncIterator[bytes]:
        try:
            while self.messages or not self.ended:
                if self.messages:
                    yield b"event: message\ndata: " + encode(self.messages.popleft()) + b"\n\n"
                    continue
                self.changed.clear()
                try:
                    await asyncio.wait_for(self.changed.wait(), _KEEP_ALIVE_S)
                except TimeoutError:
                    yield b":\n\n"
        finally:
            at_end()


class _Client:
    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(24)
        self.unasked = _Stream(_UNREAD_KEPT)
        self.session = Session(lambda message: self.unasked.put(message))
        self.seen_at = time.monotonic()
        self.listeners = 0


class HttpFront:
    """An ASGI application."""

    def __init__(self, relay: McpRelay, access: Access) -> None:
        self._relay, self._access = relay, access
        self._clients: dict[str, _Client] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            answer = await self._answer(HttpRequest(scope, receive))
            await answer(scope, receive, send)

    def close(self) -> None:
        for client in list(self._clients.values()):
            self._drop(client)

    async def _answer(self, http: HttpRequest) -> Response:
        if objection := self._access.objection(http.headers):
            return _refusal(*objection)
        if http.scope["path"].rstrip("/") != PATH:
            return _refusal(404, f"The gate is at {PATH}")
        client = self._clients.get(key := http.headers.get(_SESSION_HEADER, ""))
        if key and not client:
            return _refusal(404, "This session has ended; begin again with initialize")
        if client:
            if http.headers.get("mcp-protocol-version", VERSIONS[-1]) not in VERSIONS:
                return _refusal(400, f"MCP-Protocol-Version must be one of {', '.join(VERSIONS)}")
            client.seen_at = time.monotonic()
        if http.method == "POST":
            return await self._post(http, client)
        if client and http.method == "GET":
            return self._listen(client)
        if client and http.method == "DELETE":
            self._drop(client)
            return Response()
        return _refusal(405, "Begin with a POST of initialize")

    async def _post(self, http: HttpRequest, client: _Client | None) -> Response:
        if not http.headers.get("content-type", "").lower().startswith("application/json"):
            return _refusal(415, "Expected application/json")
        body = bytearray()
        async for chunk in http.stream():
            body += chunk
            if len(body) > _LARGEST_BODY_BYTES:
                return _refusal(413, f"A message may have at most {_LARGEST_BODY_BYTES // 2**20} MB")
        if (sent := decode(bytes(body))) is None:
            return _json(response(None, RpcError(PARSE_ERROR, "Expected JSON").answer), 400)
        if not client and part(sent).get("method") != "initialize":
            return _json(response(part(sent).get("id"), not_initialized(part(sent)).answer), 400)
        client = client or self._welcome()
        answer = await self._exchange(http, client.session, sent)
        answer.headers[_SESSION_HEADER] = client.key
        return answer

    async def _exchange(self, http: HttpRequest, session: Session, sent: Any) -> Response:
        """Plain JSON where the answer is all there is: clients limit the size of events only."""
        stream, batch = _Stream(), isinstance(sent, list)
        received = [
            self._relay.receive(session, message, stream.put) for message in (sent if batch else [sent])
        ]
        requests = [request for request in received if request]
        if not requests:
            return _json(stream.messages[0], 400) if stream.messages else Response(status_code=202)
        served = asyncio.gather(*(one.task for one in requests if one.task), return_exceptions=True)
        served.add_done_callback(lambda _: stream.end())

        def abandon() -> None:
            """A lost connection is no cancel, but a call whose answer cannot arrive need not start."""
            for request in requests:
                if request.on_cancel is None and not served.done():
                    request.cancel({})

        disconnect = asyncio.ensure_future(http.receive())
        disconnect.add_done_callback(lambda done: None if done.cancelled() else abandon())
        with suppress(TimeoutError):
            await asyncio.wait_for(stream.changed.wait(), _KEEP_ALIVE_S)
        disconnect.cancel()
        if not batch and stream.messages and "method" not in stream.messages[0]:
            return _json(stream.messages[0])
        return _events(stream.events(abandon))

    def _listen(self, client: _Client) -> Response:
        """A new listener replaces the old, whose connection may have died unnoticed."""
        old, client.unasked = client.unasked, _Stream(_UNREAD_KEPT)
        client.unasked.messages, old.messages = old.messages, client.unasked.messages
        old.end()
        client.listeners += 1

        def left() -> None:
            client.listeners, client.seen_at = client.listeners - 1, time.monotonic()

        return _events(client.unasked.events(left))

    def _welcome(self) -> _Client:
        for client in list(self._clients.values()):
            if not client.listeners and time.monotonic() - client.seen_at > _ABANDONED_AFTER_S:
                self._drop(client)
        client = _Client()
        self._clients[client.key] = client
        return client

    def _drop(self, client: _Client) -> None:
        del self._clients[client.key]
        client.unasked.end()
        self._relay.leave(client.session)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The gate handles them, so that it ends its servers in order."""
        yield


@asynccontextmanager
async def serving(app: ASGIApp, listener: socket.socket) -> AsyncIterator[asyncio.Task[None]]:
    options: dict[str, Any] = {"lifespan": "off", "ws": "none", "interface": "asgi3", "proxy_headers": False}
    options |= {"log_config": None, "log_level": "critical", "timeout_graceful_shutdown": 1}
    server = _Server(uvicorn.Config(app, timeout_keep_alive=120, **options))
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield task
    finally:
        server.should_exit = True
        await task


async def serve_http(relay: McpRelay, access: Access, stop: asyncio.Event) -> None:
    front = HttpFront(relay, access)
    with access.listen() as listener:
        host = f"[{access.host}]" if ":" in access.host else access.host
        log.info("listening at http://%s:%d%s", host, listener.getsockname()[1], PATH)
        async with serving(front, listener) as task:
            task.add_done_callback(lambda _: stop.set())
            await stop.wait()
            front.close()


def _json(message: Message, status: int = 200) -> Response:
    return Response(encode(message), status, media_type="application/json")


def _events(events: AsyncIterator[bytes]) -> Response:
    return StreamingResponse(events, headers={"cache-control": "no-cache"}, media_type="text/event-stream")


def _refusal(status: int, text: str) -> Response:
    answer = _json(response(None, RpcError(INVALID_REQUEST, text).answer), status)
    if status == 401:
        answer.headers["www-authenticate"] = "Bearer"
    return answer
