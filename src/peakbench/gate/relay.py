"""The gate as an MCP server, apart from any transport: what it does with each message from a client."""

import asyncio
import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from peakbench.gate import rpc
from peakbench.gate.admission_queue import AdmissionQueue
from peakbench.gate.cache import log
from peakbench.gate.callbacks import Callbacks
from peakbench.gate.forwarding import ask_server, call_tool
from peakbench.gate.listings import KINDS, PROMPTS, TOOLS
from peakbench.gate.routing import Directory, spoken_version
from peakbench.gate.rpc import Message, RpcError, key_in, part, response
from peakbench.gate.session import ClientRequest, Send, Session
from peakbench.gate.upstream import UpstreamServer
from peakbench.system.process import ServerError

_LISTS = {kind.method: kind for kind in KINDS}
_BY_URI = ("resources/read", "resources/subscribe", "resources/unsubscribe")
_STATELESS_VERSION = "io.modelcontextprotocol/protocolVersion"


class McpRelay:
    def __init__(self, turnstile: AdmissionQueue, directory: Directory, callbacks: Callbacks) -> None:
        self._turnstile, self._directory, self._callbacks = turnstile, directory, callbacks
        self._upstreams = directory.upstreams
        self._numbers = itertools.count(1)
        self._tasks: set[asyncio.Task[None]] = set()

    def receive(self, session: Session, message: Any, send: Send) -> ClientRequest | None:
        """Acts on one message. A request is served in a task, and answered through `send`."""
        if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
            code = rpc.PARSE_ERROR if message is None else rpc.INVALID_REQUEST
            send(response(None, RpcError(code, "Expected a JSON-RPC message").answer))
        elif "method" not in message:
            if question := session.questions.pop(key_in(message, "id"), None):
                question.reply(message | {"id": question.identifier})
        elif "id" not in message:
            self._notified(session, message)
        elif (identifier := key_in(message, "id")) is None or identifier in session.requests:
            send(
                response(
                    identifier, RpcError(rpc.INVALID_REQUEST, "This id is not valid, or is in use").answer
                )
            )
        else:
            request = session.requests[identifier] = ClientRequest(session, message, send)
            request.task = asyncio.create_task(self._serve(request))
            request.task.add_done_callback(lambda _: session.requests.pop(identifier))
            request.task.add_done_callback(self._tasks.discard)
            self._tasks.add(request.task)
            return request
        return None

    def leave(self, session: Session) -> None:
        for request in list(session.requests.values()):
            request.cancel({"reason": "The client left"})
        self._callbacks.forget(session)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(upstream.close() for upstream in self._upstreams))

    def _notified(self, session: Session, message: Message) -> None:
        method, params = message["method"], part(message, "params")
        if method == "notifications/initialized":
            session.open()
        elif method == rpc.CANCELLED:
            if request := session.requests.get(key_in(params, "requestId")):
                request.cancel(params)
        elif method == rpc.PROGRESS:
            for question in session.questions.values():
                if question.token == params.get("progressToken"):
                    question.reply(message)
        else:
            for upstream in self._upstreams:
                if upstream.connection:
                    upstream.connection.link.send(message)

    async def _serve(self, request: ClientRequest) -> None:
        try:
            answer = await self._answer(request)
        except RpcError as error:
            answer = error.answer
        except Exception as error:  # A client must never be left waiting.
            log.exception("%s failed", request.message["method"])
            answer = RpcError(rpc.INTERNAL_ERROR, f"The gate failed: {error!r}").answer
        if answer and request.cancellation is None:
            request.send(response(request.message["id"], answer))

    async def _answer(self, request: ClientRequest) -> Message | None:
        method, params = request.message["method"], request.params
        if method == "initialize":
            return {"result": await self._greet(request.session, params)}
        if method == "ping":
            return {"result": {}}
        if request.session.hello is None:
            raise not_initialized(request.message)
        if method == "tools/call":
            upstream, tool = await self._directory.owner(TOOLS, _text(params, "name"))
            await call_tool(self._turnstile, upstream, request, tool)
            return None
        if method in _LISTS:
            return await self._directory.listing(_LISTS[method])
        if method == "prompts/get":
            upstream, name = await self._directory.owner(PROMPTS, _text(params, "name"))
            return await ask_server(self._turnstile, upstream, request, params | {"name": name})
        if method in _BY_URI:
            return await self._resource(request, _text(params, "uri"))
        if method == "completion/complete":
            return await self._complete(request, part(params, "ref"))
        if method == "logging/setLevel":
            return await self._set_log_level(params)
        if self._directory.only and method != "server/discover":
            return await ask_server(self._turnstile, self._directory.only, request, params)
        raise RpcError(rpc.METHOD_NOT_FOUND, "Method not found")

    async def _greet(self, session: Session, hello: Message) -> Message:
        """Servers are shared, so one that starts is told of every ability that some client has shown."""
        if session.hello is None:
            session.name = f"{part(hello, 'clientInfo').get('name', 'client')} {next(self._numbers)}"
            self._callbacks.sessions.append(session)
        session.hello = hello
        version = spoken_version(hello.get("protocolVersion"))
        able = {name: value for name, value in part(hello, "capabilities").items() if name != "tasks"}
        for upstream in self._upstreams:
            earlier = upstream.hello or hello | {"protocolVersion": version}
            upstream.hello = earlier | {"capabilities": able | part(upstream.hello, "capabilities")}
            upstream.survey()
        return await self._directory.greeting(version)

    async def _resource(self, request: ClientRequest, uri: str) -> Message:
        method = request.message["method"]
        answer = RpcError(rpc.RESOURCE_NOT_FOUND, "Resource not found", {"uri": uri}).answer
        for upstream in await self._directory.holders(uri):
            subscribers = self._callbacks.subscribers[upstream]
            if method == "resources/unsubscribe" and uri in subscribers:
                subscribers[uri].discard(request.session)
                if subscribers[uri]:
                    return {"result": {}}
            answer = await ask_server(self._turnstile, upstream, request, request.params)
            if "error" not in answer:
                if method == "resources/subscribe":
                    subscribers[uri].add(request.session)
                    upstream.host.account.restartable = False  # A subscription is state.
                break
        return answer

    async def _complete(self, request: ClientRequest, reference: Message) -> Message:
        holders: Sequence[UpstreamServer]
        if "name" in reference:
            upstream, name = await self._directory.owner(PROMPTS, _text(reference, "name"))
            holders, reference = [upstream], reference | {"name": name}
        elif not (holders := await self._directory.holders(_text(reference, "uri"))):
            raise RpcError(rpc.INVALID_PARAMS, f"Unknown resource: {reference['uri']}")
        return await ask_server(self._turnstile, holders[0], request, request.params | {"ref": reference})

    async def _set_log_level(self, params: Message) -> Message:
        async def tell(upstream: UpstreamServer) -> None:
            upstream.log_level = params
            if upstream.connection and upstream.offer and upstream.offer.has("logging"):
                with suppress(ServerError, TimeoutError):  # A busy server will read it in its own time.
                    await asyncio.wait_for(upstream.connection.ask("logging/setLevel", params), 1)

        await asyncio.gather(*map(tell, self._upstreams))
        return {"result": {}}


def not_initialized(message: Message) -> RpcError:
    """A client of the stateless revision takes the first as its cue to begin with `initialize`."""
    if message.get("method") == "server/discover":
        return RpcError(rpc.METHOD_NOT_FOUND, "Method not found")
    if asked := part(message, "params", "_meta").get(_STATELESS_VERSION):
        versions = {"supported": rpc.VERSIONS, "requested": asked}
        return RpcError(
            rpc.UNSUPPORTED_VERSION, "Unsupported protocol version: begin with initialize", versions
        )
    return RpcError(rpc.INVALID_REQUEST, "Begin with initialize")


def _text(params: Message, name: str) -> str:
    if not (value := params.get(name)) or not isinstance(value, str):
        raise RpcError(rpc.INVALID_PARAMS, f"Expected text in {name!r}")
    return value
