"""The link to a remote server, over Streamable HTTP.

The SDK's transport would not do: it rewrites numbers, refuses half an emoji and hides HTTP statuses.
"""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from typing import Any

import httpx2

from peakbench.mcp.links import FLUSH_S, RequestError
from peakbench.mcp.rpc import CANCELLED, INITIALIZED, Message, decode, encode, notification, part, response
from peakbench.mcp.stateless import is_stateless, routing_headers
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec

log = logging.getLogger(__name__)
_SESSION, _VERSION = "mcp-session-id", "mcp-protocol-version"
_MEDIA = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
_RECONNECT_S = 1.0
_FAULTS = (httpx2.HTTPError, httpx2.InvalidURL, ValueError)


class HttpLink:
    """Sends each request as a POST of its own, so one that fails leaves the others running."""

    def __init__(self, spec: ServerSpec) -> None:
        self.name, self._url, self._headers = spec.name, spec.url or "", _MEDIA | dict(spec.headers)
        self.sent_at = self.received_at = 0.0
        timeout = httpx2.Timeout(spec.startup_timeout_s, read=None)
        self._http = httpx2.AsyncClient(timeout=timeout, limits=httpx2.Limits(max_connections=None))
        self._incoming: asyncio.Queue[bytes | RequestError | None] = asyncio.Queue()
        self._initialize: Message = {}
        self._session: dict[str, str] = {}
        """The headers that the handshake agreed on."""
        self._in_order = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._stateless_requests: dict[Any, asyncio.Task[None]] = {}

    def send(self, message: Message, input_schema: Any = None) -> None:
        method, identifier = message.get("method"), message.get("id")
        self.sent_at = time.perf_counter()
        if is_stateless(message):
            task = self._start(self._request(message, routing_headers(message, input_schema)))
            task.add_done_callback(lambda _: self._stateless_requests.pop(identifier))
            self._stateless_requests[identifier] = task
        elif method == CANCELLED and not self._session:
            if running := self._stateless_requests.get(message["params"]["requestId"]):
                running.cancel()  # Without a session, closing its connection is what cancels a request.
        else:
            self._start(self._request(message) if method and "id" in message else self._notify(message))

    async def receive(self) -> bytes | RequestError | None:
        received = await self._incoming.get()
        self.received_at = time.perf_counter()
        return received

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        session, self._session = self._session, {}
        if _SESSION in session:
            with suppress(*_FAULTS):
                await self._http.delete(self._url, headers=self._headers | session, timeout=FLUSH_S)
        await self._http.aclose()
        self._incoming.put_nowait(None)

    async def failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        await self.stop()
        cause = "closed its connection" if timeout_s is None else f"gave no answer in {timeout_s:g} s"
        return ServerError(self.name, f"{cause} {when}")

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    @asynccontextmanager
    async def _open(self, message: Message | None, headers: dict[str, str]) -> AsyncIterator[httpx2.Response]:
        """POST a message, or GET without one. A redirect is followed only where our headers are safe."""
        verb, body = ("GET", None) if message is None else ("POST", encode(message))
        request = self._http.build_request(verb, self._url, content=body, headers=self._headers | headers)
        reply = await self._http.send(request, stream=True)
        try:
            if (moved := reply.next_request) and moved.method == verb and _same_site(request.url, moved.url):
                await reply.aclose()
                reply = await self._http.send(moved, stream=True)
            yield reply
        finally:
            await reply.aclose()

    async def _notify(self, message: Message) -> None:
        async with self._in_order:
            await self._post_notice(message)

    async def _post_notice(self, message: Message) -> None:
        with suppress(*_FAULTS):  # The next request will meet the same fault, and report it.
            async with self._open(message, self._session):
                if message.get("method") == INITIALIZED:
                    self._start(self._listen(self._session))

    async def _request(self, message: Message, routing: dict[str, str] | None = None) -> None:
        async with self._in_order:  # A request must not overtake an earlier notification.
            session = self._session
        try:
            if not await self._exchange(message, routing or session, self._incoming.put_nowait):
                await self._renew(session)
                await self._exchange(message, self._session, self._incoming.put_nowait, may_renew=False)
        except RequestError as error:
            error.identifier = message["id"]
            self._incoming.put_nowait(error)
        except Exception as error:  # Only its type is told, since its text may hold a key from the URL.
            cause = f"could not be reached ({type(error).__name__})"
            self._incoming.put_nowait(RequestError(self.name, cause, message["id"]))

    async def _renew(self, ended: dict[str, str]) -> None:
        async with self._in_order:
            if self._session is ended:
                log.info("server %r ended its session; beginning another", self.name)
                await self._exchange(self._initialize, {}, lambda _: None)
                await self._post_notice(notification(INITIALIZED))

    async def _exchange(
        self,
        request: Message,
        headers: dict[str, str],
        deliver: Callable[[bytes], None],
        may_renew: bool = True,
    ) -> bool:
        """Deliver a request's answer. Return False if the session is unknown, so that it never ran."""
        async with self._open(request, headers) as reply:
            if not reply.is_success:
                body, status = await reply.aread(), reply.status_code
                expired = status == 404 or (status == 400 and b"session" in body.lower())
                if expired and may_renew and _SESSION in headers:
                    return False
                if status not in (400, 404) or not (error := part(decode(body), "error")).get("message"):
                    raise RequestError(self.name, _refusal(reply), request["id"], status)
                deliver(encode(response(request["id"], {"error": error})))
                return True
            session = {_SESSION: reply.headers[_SESSION]} if _SESSION in reply.headers else {}
            async with aclosing(self._read(reply, headers | session)) as lines:
                async for line in lines:
                    message = part(decode(line, exact=False))
                    answered = "method" not in message and message.get("id") == request["id"]
                    if answered and request["method"] == "initialize" and (result := part(message, "result")):
                        self._initialize = request
                        self._session = session | {_VERSION: str(result.get("protocolVersion"))}
                    deliver(line)
                    if answered:
                        return True
        raise RequestError(self.name, "ended its reply without an MCP answer", request["id"])

    async def _read(self, reply: httpx2.Response, session: dict[str, str]) -> AsyncGenerator[bytes, None]:
        """Yield a reply's messages. A stream whose events have ids is resumed when it ends."""
        if not reply.headers.get("content-type", "").lower().startswith("text/event-stream"):
            yield await reply.aread()
            return
        last_id, wait_s = "", _RECONNECT_S
        async with AsyncExitStack() as resumed:
            while True:
                with suppress(httpx2.TransportError):
                    async for event in httpx2.EventSource(reply, max_event_size=None):
                        last_id, wait_s = event.id or last_id, event.retry / 1000 if event.retry else wait_s
                        if event.data:
                            yield event.data.encode()
                await resumed.aclose()
                if not last_id:
                    return
                await asyncio.sleep(wait_s)
                again = self._open(None, session | {"last-event-id": last_id})
                if not (reply := await resumed.enter_async_context(again)).is_success:
                    return

    async def _listen(self, session: dict[str, str]) -> None:
        """Receive what belongs to no request, for as long as the session lasts and the server offers it."""
        while self._session is session:
            with suppress(*_FAULTS):
                async with self._open(None, session) as reply:
                    if not reply.is_success:
                        return
                    async for line in self._read(reply, session):
                        self._incoming.put_nowait(line)
            await asyncio.sleep(_RECONNECT_S)


def _same_site(old: httpx2.URL, new: httpx2.URL) -> bool:
    return (old.host, old.port) == (new.host, new.port) and new.scheme in (old.scheme, "https")


def _refusal(reply: httpx2.Response) -> str:
    cause = f"answered HTTP {reply.status_code} {httpx2.codes.get_reason_phrase(reply.status_code)}".strip()
    if wait := reply.headers.get("retry-after"):
        return f"{cause} (try again after {wait}{' s' if wait.isdigit() else ''})"
    return f"{cause} (check the key in its headers)" if reply.status_code in (401, 403) else cause
