"""Serving several clients over Streamable HTTP, with one budget and one set of servers."""

import asyncio
import logging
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

from peakbench.gate.http_access import Access
from peakbench.gate.relay import McpRelay, not_initialized
from peakbench.gate.session import Session
from peakbench.mcp import rpc, stateless
from peakbench.mcp.rpc import VERSIONS, Message, RpcError, decode, encode, part, response

log = logging.getLogger(__name__)
PATH = "/mcp"
_SESSION_HEADER = "mcp-session-id"
_MAX_BODY_BYTES = 2**28
_MAX_UNREAD = 1000
_ABANDONED_AFTER_S = 24 * 3600
_KEEP_ALIVE_S = 15
_STATUS_OF_ERROR = {rpc.UNSUPPORTED_VERSION: 400, rpc.MISSING_CAPABILITY: 400, rpc.METHOD_NOT_FOUND: 404}
"""The statuses that the stateless revision prescribes."""


class _Stream:
    """The messages for one HTTP response."""

    def __init__(self, max_length: int | None = None) -> None:
        self.messages: deque[Message] = deque(maxlen=max_length)
        self.ended = False
        self.changed = asyncio.Event()

    def put(self, message: Message) -> None:
        self.messages.append(message)
        self.changed.set()

    def end(self) -> None:
        self.ended = True
        self.changed.set()

    async def events(self, at_end: Callable[[], None] = lambda: None) -> AsyncIterator[bytes]:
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
    """A client with a session. `unasked` holds the messages that belong to none of its requests."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(24)
        self.unasked = _Stream(_MAX_UNREAD)
        self.session = Session(lambda message: self.unasked.put(message))
        self.seen_at = time.monotonic()
        self.listeners = 0


class HttpFront:
    """The gate as an ASGI application."""

    def __init__(self, relay: McpRelay, access: Access) -> None:
        self._relay, self._access = relay, access
        self._clients: dict[str, _Client] = {}
        self._disconnects: set[asyncio.Future[Any]] = set()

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
            if len(body) > _MAX_BODY_BYTES:
                return _refusal(413, f"A message may have at most {_MAX_BODY_BYTES // 2**20} MB")
        if (sent := decode(bytes(body))) is None:
            return _json(response(None, RpcError(rpc.PARSE_ERROR, "Expected JSON").answer), 400)
        if not client and part(sent).get("method") != "initialize":
            return await self._post_stateless(http, sent)
        client = client or self._add_client()
        answer = await self._exchange(http, client.session, sent)
        answer.headers[_SESSION_HEADER] = client.key
        return answer

    async def _post_stateless(self, http: HttpRequest, sent: Any) -> Response:
        message = part(sent)
        if "id" not in message and http.headers.get("mcp-protocol-version") == stateless.STATELESS_VERSION:
            return Response(status_code=202)  # Without a session, a notification has nothing to act on.
        if not stateless.is_stateless(message):
            return _json(response(message.get("id"), not_initialized(message).answer), 400)
        for name, value in stateless.routing_headers(message).items():
            if http.headers.get(name, value) != value:  # A proxy may have let it through by that header.
                error = RpcError(rpc.HEADER_MISMATCH, f"The header {name} does not match the request")
                return _json(response(message.get("id"), error.answer), 400)
        return await self._exchange(http, Session(label=http.url.query or "without a session"), message)

    async def _exchange(self, http: HttpRequest, session: Session, sent: Any) -> Response:
        """Answer with plain JSON where the answer is all there is, since clients limit the size of events."""
        stream, batch = _Stream(), isinstance(sent, list)
        received = [self._relay.receive(session, one, stream.put) for one in (sent if batch else [sent])]
        if not (requests := [request for request in received if request]):
            return _json(stream.messages[0], 400) if stream.messages else Response(status_code=202)
        served = asyncio.gather(*(request.task for request in requests), return_exceptions=True)
        served.add_done_callback(lambda _: stream.end())

        def cancel(_: object) -> None:  # No stream can be resumed, so the answers could never arrive.
            for request in requests:
                request.cancel({"reason": "The client's connection was lost"})

        self._disconnects.add(disconnect := asyncio.ensure_future(http.receive()))
        disconnect.add_done_callback(self._disconnects.discard)
        disconnect.add_done_callback(cancel)
        with suppress(TimeoutError):
            await asyncio.wait_for(stream.changed.wait(), _KEEP_ALIVE_S)
        if not batch and stream.messages and "method" not in (answer := stream.messages[0]):
            status = _STATUS_OF_ERROR.get(rpc.key_in(part(answer, "error"), "code"), 200)
            return _json(answer, status if session.stateless or not session.name else 200)
        return _events(stream.events())

    def _listen(self, client: _Client) -> Response:
        """Open the stream of unasked messages, in place of an old one that may have died unnoticed."""
        old, client.unasked = client.unasked, _Stream(_MAX_UNREAD)
        client.unasked.messages, old.messages = old.messages, client.unasked.messages
        old.end()
        client.listeners += 1

        def left() -> None:
            client.listeners, client.seen_at = client.listeners - 1, time.monotonic()

        return _events(client.unasked.events(left))

    def _add_client(self) -> _Client:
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
        """Leave signals to the gate, so that it ends its servers in order."""
        yield


@asynccontextmanager
async def serving(app: ASGIApp, listener: socket.socket) -> AsyncIterator[asyncio.Task[None]]:
    """Serve `app` on an open socket for the length of the block."""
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
    """Serve until `stop` is set."""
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
    answer = _json(response(None, RpcError(rpc.INVALID_REQUEST, text).answer), status)
    if status == 401:
        answer.headers["www-authenticate"] = "Bearer"
    return answer
