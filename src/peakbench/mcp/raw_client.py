"""The one MCP client. It works on plain messages and speaks every revision.

The gate relays through it, and `client.Connection` adds measuring to it. The SDK's client would not do: it
rewrites numbers, drops unknown fields, and its import alone would double the gate's memory.
"""

import asyncio
import itertools
import logging
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

from peakbench.mcp import rpc, stateless
from peakbench.mcp.links import Link, ProcessLink, RequestError
from peakbench.mcp.listings import TOOLS, ListKind, fetch_pages
from peakbench.mcp.rpc import Message, RpcError, key_in, list_in, notification, part, response
from peakbench.system.process import ServerError, ServerProcess
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace

log = logging.getLogger(__name__)
Answer = asyncio.Future[Message]
OWN_HELLO: Message = {
    "protocolVersion": rpc.VERSIONS[-1],
    "capabilities": {},
    "clientInfo": {"name": "peakbench", "version": "1"},
}
_PROBE_WAIT_S, _PROBE_AFTER_PING_S, _PROBED_START_S = 5.0, 0.25, 20.0
_broken_by_probe: set[tuple[str | None, ...]] = set()
"""The servers that did not start with the probe, and so are spared it from then on."""


class RawClient:
    """One run of one server. Call `open` first and `stop` last. A subclass overrides `prepare` and `hear`."""

    exact = False
    """Whether numbers from the server keep their written form."""

    def __init__(self, spec: ServerSpec, workspace: Workspace, memory_limit_mb: float | None = None) -> None:
        self.spec, self._workspace, self._memory_limit_mb = spec, workspace, memory_limit_mb
        self.process: ServerProcess | None = None
        self.greeting: Message = {}
        """The server's result for `initialize`, or that of `server/discover` in the same form."""
        self.stateless = False
        self.startup_s = 0.0
        self.when = "at start"
        """The words that say, in an error, when the server failed."""
        self._ids = itertools.count(1)
        self._answers: dict[Any, Answer] = {}
        self._input_schemas: dict[str, Any] = {}

    async def open(self, hello: Message = OWN_HELLO) -> None:
        """Start the server and agree on a revision, trying first the one in `hello`. Raise ServerError."""
        self.hello, limit_s = hello, self.spec.startup_timeout_s
        launch = (self.spec.command, *self.spec.args, self.spec.url)
        may_probe = not self.spec.handshake and launch not in _broken_by_probe
        if hello["protocolVersion"] == stateless.STATELESS_VERSION and may_probe:
            try:
                await self._start(min(limit_s, _PROBED_START_S), probe_first=True)
            except ServerError as error:
                log.debug("%s; trying again without the probe, which breaks some old servers", error)
                _broken_by_probe.add(launch)
        if not self.greeting:
            await self._start(limit_s, probe_first=False)
        async with self._starting(limit_s):
            await self.prepare()
        self.startup_s, self.when = time.perf_counter() - self._began, "while in use"

    async def prepare(self) -> None:
        """Do what must follow the greeting, within the time allowed for starting."""

    def hear(self, message: Message) -> None:
        """Take a request or notification from the server. By default, refuse the one and ignore the other."""
        if "id" in message:
            self.link.send(response(message["id"], RpcError(rpc.METHOD_NOT_FOUND, "Method not found").answer))

    async def stop(self) -> None:
        await self.link.stop()

    def offers(self, capability: str) -> bool:
        return capability in part(self.greeting, "capabilities")

    async def ask(self, method: str, params: Message | None = None) -> Message:
        """Return the answer to a request: a result or an error. Raise ServerError if none can come."""
        return await self.begin(notification(method, params))[1]

    def begin(self, request: Message) -> tuple[int, Answer]:
        """Send a request under a new id. Cancelling the returned future drops its answer."""
        if self.ended.done():
            raise self.ended.result()
        if self.stateless and not stateless.is_stateless(request):
            request = stateless.with_envelope(request, self.hello)
        identifier = next(self._ids)
        schema = self._input_schemas.get(key_in(part(request, "params"), "name"))
        self.link.send(request | {"id": identifier}, schema if request["method"] == "tools/call" else None)
        return identifier, self._expect(identifier)

    def cancel(self, identifier: int, params: Message | None = None) -> Answer:
        """Ask the server to give up a request. Return a future for the answer that it may still give."""
        self.link.send(notification(rpc.CANCELLED, (params or {}) | {"requestId": identifier}))
        return self._answers.get(identifier) or self._expect(identifier)

    async def fetch_list(self, kind: ListKind) -> Message:
        """Return the answer to a list request, with all its pages joined."""
        answer = await fetch_pages(kind, lambda params: self.ask(kind.method, params))
        if kind is TOOLS:
            tools = list_in(part(answer, "result"), kind.key)
            self._input_schemas = {tool["name"]: tool.get("inputSchema") for tool in tools}
        return answer

    def _expect(self, identifier: int) -> Answer:
        answer = self._answers[identifier] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda _: self._answers.pop(identifier))
        return answer

    async def _start(self, limit_s: float, probe_first: bool) -> None:
        self.link: Link
        if self.spec.remote:
            from peakbench.mcp.http_link import HttpLink  # Its import is slow, and seldom needed.

            self.link = HttpLink(self.spec)
        else:
            self.process = await self._workspace.spawn(self.spec, self._memory_limit_mb)
            self.link = ProcessLink(self.process, self.spec.stateful)
        self.ended = asyncio.create_task(self._read(self.link))
        self._began = time.perf_counter()
        async with self._starting(limit_s):
            self.greeting = (probe_first and await self._discover()) or await self._initialize()

    @asynccontextmanager
    async def _starting(self, limit_s: float) -> AsyncIterator[None]:
        """Stop the server if the block fails or takes too long."""
        try:
            async with asyncio.timeout(limit_s):
                yield
        except TimeoutError:
            raise await self.link.failure(self.when, limit_s) from None
        except BaseException as error:
            await self.link.stop()
            if isinstance(error, RequestError):
                raise ServerError(self.spec.name, f"{error.cause} {self.when}") from None
            raise

    async def _discover(self) -> Message | None:
        """Probe for the stateless revision. A server that answers a later ping first may be ignoring it."""
        probe, ping = (
            self.begin(stateless.with_envelope(notification(method), self.hello))[1]
            for method in (stateless.DISCOVER, "ping")
        )
        await first_of([probe, ping], _PROBE_WAIT_S)
        await first_of([probe], _PROBE_AFTER_PING_S)
        answer = probe.result() if probe.done() and not probe.exception() else {}
        greeting = stateless.greeting_in(part(answer, "result"))
        self.stateless = greeting is not None
        return greeting

    async def _initialize(self) -> Message:
        version = min(self.hello["protocolVersion"], rpc.VERSIONS[-1])
        try:
            answer = await self.ask("initialize", self.hello | {"protocolVersion": version})
        except RequestError as error:
            if error.http_status not in (400, 404) or not (greeting := await self._discover()):
                raise
            return greeting
        if "error" not in answer:
            self.link.send(notification(rpc.INITIALIZED))
            return {"capabilities": {}} | part(answer, "result")
        if greeting := await self._discover():
            return greeting
        raise ServerError(self.spec.name, f"refused to start: {part(answer, 'error').get('message')}")

    async def _read(self, link: Link) -> ServerError:
        try:
            while (received := await link.receive()) is not None:
                if self._dispatch(received):
                    await asyncio.sleep(0)  # So that an answer is passed on before whatever follows it.
        except Exception as cause:  # Such as a line without end. Nobody may be left waiting.
            self.when += f", after a message that could not be passed on ({cause!r})"
        error = await link.failure(self.when)
        for answer in self._answers.values() if link is self.link else ():
            _fail(answer, error)
        return error

    def _dispatch(self, received: bytes | RequestError) -> bool:
        """Act on what the link received, and say whether it answered a request."""
        if isinstance(received, RequestError):
            _fail(self._answers.get(received.identifier), received)
            return False
        message = part(rpc.decode(received, self.exact))
        if message.get("method") == "ping" and "id" in message:
            self.link.send(response(message["id"], {"result": {}}))
        elif isinstance(message.get("method"), str):
            self.hear(message)
        elif (answer := self._answers.get(key_in(message, "id"))) and not answer.done():
            answer.set_result(message)
            return True
        return False


async def first_of(futures: Iterable[asyncio.Future[Any]], timeout_s: float | None = None) -> bool:
    """Wait until one of the futures is done, and say whether that was in time. None is cancelled."""
    return bool((await asyncio.wait(futures, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED))[0])


def _fail(answer: Answer | None, error: ServerError) -> None:
    if answer and not answer.done():
        answer.set_exception(error)
        answer.exception()  # It may have no reader, which asyncio would log.
