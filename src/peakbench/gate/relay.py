"""The gate as an MCP server, apart from any transport: what it does with each message from a client."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from peakbench.gate.callbacks import Callbacks
from peakbench.gate.forwarding import forward
from peakbench.gate.routing import Directory, ambiguous_uri
from peakbench.gate.session import ClientRequest, Send, Session
from peakbench.gate.stateless_clients import InputRounds, listen
from peakbench.gate.upstream import UpstreamServer
from peakbench.mcp import rpc, stateless
from peakbench.mcp.listings import KINDS, PROMPTS, TOOLS
from peakbench.mcp.rpc import Message, RpcError, key_in, list_in, part, response

log = logging.getLogger(__name__)
Handler = Callable[[ClientRequest], Awaitable[Message]]
_LISTS = {kind.method: kind for kind in KINDS}


class McpRelay:
    """Answers clients. A transport hands each message to `receive`, and calls `leave` when a client goes."""

    def __init__(self, directory: Directory, callbacks: Callbacks) -> None:
        self._directory, self._callbacks, self._servers = directory, callbacks, directory.servers
        self._rounds = InputRounds(lambda request: self._start(request, self._answer))
        self._client_numbers = itertools.count(1)
        self._tasks: set[asyncio.Task[None]] = set()

    def receive(self, session: Session, message: Any, send: Send) -> ClientRequest | None:
        """Act on one message. A request is served in a task, and answered through `send`."""
        if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
            code = rpc.PARSE_ERROR if message is None else rpc.INVALID_REQUEST
            send(response(None, RpcError(code, "Expected a JSON-RPC message").answer))
        elif "method" not in message:
            session.take_answer(message)
        elif "id" not in message:
            self._notified(session, message)
        elif (identifier := key_in(message, "id")) is None or identifier in session.requests:
            send(response(identifier, RpcError(rpc.INVALID_REQUEST, "This id is invalid or in use").answer))
        else:
            request = session.requests[identifier] = ClientRequest(session, message, send)
            is_stateless = stateless.is_stateless(message) and (session.stateless or not session.hello)
            self._start(request, self._answer_stateless if is_stateless else self._answer)
            request.task.add_done_callback(lambda _: session.requests.pop(identifier))
            return request
        return None

    def leave(self, session: Session) -> None:
        for request in session.requests.values():
            request.cancel({"reason": "The client left"})
        self._callbacks.forget(session)
        for server in self._servers:
            server.release(session)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        closing = [server.close() for server in self._servers]
        await asyncio.gather(*self._tasks, *closing, return_exceptions=True)

    def _notified(self, session: Session, message: Message) -> None:
        method, params = message["method"], part(message, "params")
        if method == rpc.INITIALIZED:
            session.open()
        elif method == rpc.CANCELLED:
            if request := session.requests.get(key_in(params, "requestId")):
                request.cancel(params)
        elif method == rpc.PROGRESS:
            for question in session.questions.values():
                token = part(question.message, "params", "_meta").get("progressToken")
                if token is not None and token == params.get("progressToken"):
                    question.reply(message)
        elif method == rpc.ROOTS_CHANGED and not session.is_direct:
            session.roots = None
        else:
            for server in self._servers:
                if (connection := server.main.connection) and not connection.stateless:
                    connection.link.send(message)

    def _start(self, request: ClientRequest, handler: Handler) -> None:
        async def serve() -> None:
            request.send(response(request.message["id"], await _answer_or_error(handler, request)))

        request.task = asyncio.create_task(serve())
        request.task.add_done_callback(self._tasks.discard)
        self._tasks.add(request.task)

    async def _answer_stateless(self, request: ClientRequest) -> Message:
        hello = stateless.hello_in(request.message)
        if (asked := hello["protocolVersion"]) != stateless.STATELESS_VERSION:
            versions = {"supported": [stateless.STATELESS_VERSION, *rpc.VERSIONS], "requested": asked}
            raise RpcError(rpc.UNSUPPORTED_VERSION, "Unsupported protocol version", versions)
        request.session.stateless = True
        if hello != request.session.hello:
            self._introduce(request.session, hello)
        if request.method == stateless.LISTEN:
            await listen(request, self._callbacks, lambda inner: _answer_or_error(self._answer, inner))
        return await self._rounds.serve(request)

    async def _answer(self, request: ClientRequest) -> Message:
        method, params, session = request.method, request.params, request.session
        if method == "initialize":
            version = asked if (asked := params.get("protocolVersion")) in rpc.VERSIONS else rpc.VERSIONS[-1]
            session.stateless = False
            self._callbacks.sessions += [] if session in self._callbacks.sessions else [session]
            self._introduce(session, params | {"protocolVersion": version})
            return {"result": await self._directory.greeting(version)}
        if method == "ping":
            return {"result": {}}
        if not session.name:
            raise not_initialized(request.message)
        if method in ("tools/call", "prompts/get"):
            kind = TOOLS if method == "tools/call" else PROMPTS
            server, name = await self._directory.owner(kind, _text(params, "name"), request)
            return await forward(server, request, params | {"name": name}, *([name] if kind is TOOLS else []))
        if method in _LISTS:
            return await self._directory.listing(_LISTS[method], request)
        if method == "resources/read":
            return await self._read_resource(request, _text(params, "uri"))
        if method in (rpc.SUBSCRIBE, rpc.UNSUBSCRIBE):
            return await self._subscribe(request, _text(params, "uri"))
        if method == "completion/complete":
            return await self._complete(request, part(params, "ref"))
        if method == "logging/setLevel":
            for server in self._servers:
                server.log_level = params.get("level")
                for connection in filter(None, (one.connection for one in server.instances)):
                    connection.set_log_level(server.log_level)
            return {"result": {}}
        if method == stateless.DISCOVER and session.stateless:
            greeting = await self._directory.greeting(stateless.STATELESS_VERSION)
            return {"result": stateless.discovery_of(greeting)}
        if self._directory.only and method != stateless.DISCOVER:
            return await forward(self._directory.only, request, params)
        raise RpcError(rpc.METHOD_NOT_FOUND, "Method not found")

    def _introduce(self, session: Session, hello: Message) -> None:
        label = session.label = session.label or str(next(self._client_numbers))
        session.hello, session.name = hello, f"{part(hello, 'clientInfo').get('name', 'client')} {label}"
        for server in self._servers:
            server.introduce(hello)

    async def _read_resource(self, request: ClientRequest, uri: str) -> Message:
        """Read from the one server that has the resource. If several have, refuse to choose."""
        answer = _not_found(uri)
        own_uri, groups = await self._directory.holders(uri)
        for group in groups:
            found: dict[UpstreamServer, Message] = {}
            for server in group:
                answer = await forward(server, request, request.params | {"uri": own_uri})
                if "error" not in answer:
                    found[server] = answer
            if len(found) > 1:
                raise ambiguous_uri(uri, found)
            for answer in found.values():
                for content in map(part, list_in(part(answer, "result"), "contents")):
                    content |= {"uri": uri} if content.get("uri") == own_uri else {}
                return answer
        return answer

    async def _subscribe(self, request: ClientRequest, uri: str) -> Message:
        """Start or end a subscription. The server's own lasts while any client wants it."""
        answer = _not_found(uri)
        own_uri, groups = await self._directory.holders(uri)
        for server in itertools.chain(*groups):
            subscribers = self._callbacks.subscribers[server].setdefault(own_uri, {})
            if request.method == rpc.UNSUBSCRIBE:
                subscribers.pop(request.session, None)
                if subscribers:
                    return {"result": {}}
            if "error" not in (answer := await forward(server, request, request.params | {"uri": own_uri})):
                if request.method == rpc.SUBSCRIBE:
                    subscribers[request.session] = uri.removesuffix(own_uri)
                break
        return answer

    async def _complete(self, request: ClientRequest, reference: Message) -> Message:
        if "name" in reference:
            server, name = await self._directory.owner(PROMPTS, _text(reference, "name"), request)
            return await forward(server, request, request.params | {"ref": reference | {"name": name}})
        own_uri, groups = await self._directory.holders(_text(reference, "uri"))
        for server in itertools.chain(*groups):
            return await forward(server, request, request.params | {"ref": reference | {"uri": own_uri}})
        raise RpcError(rpc.INVALID_PARAMS, f"Unknown resource: {reference['uri']}")


def not_initialized(message: Message) -> RpcError:
    """Return the error for a request that has neither a session nor the stateless revision's envelope."""
    code = rpc.METHOD_NOT_FOUND if message.get("method") == stateless.DISCOVER else rpc.INVALID_REQUEST
    return RpcError(code, f"Begin with initialize, or name the revision in _meta as {stateless.VERSION_KEY}")


async def _answer_or_error(handler: Handler, request: ClientRequest) -> Message:
    try:
        return await handler(request)
    except RpcError as error:
        return error.answer
    except Exception as error:  # A client must never be left waiting.
        log.exception("%s failed", request.method)
        return RpcError(rpc.INTERNAL_ERROR, f"The gate failed: {error!r}").answer


def _not_found(uri: str) -> Message:
    return RpcError(rpc.RESOURCE_NOT_FOUND, "Resource not found", {"uri": uri}).answer


def _text(params: Message, name: str) -> str:
    if not (value := params.get(name)) or not isinstance(value, str):
        raise RpcError(rpc.INVALID_PARAMS, f"Expected text in {name!r}")
    return value
