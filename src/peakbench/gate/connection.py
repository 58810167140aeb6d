"""Relaying clients' requests to one run of one server, whichever revision each of them speaks."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from peakbench.gate.session import ClientRequest
from peakbench.mcp import rpc, stateless
from peakbench.mcp.listings import KINDS
from peakbench.mcp.raw_client import Answer, RawClient, first_of
from peakbench.mcp.rpc import Message, key_in, notification, part, with_meta
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace

_ROOTS_ASKED_WITHIN_S, _ROOTS_ANSWERED_WITHIN_S, _ROOTS_APPLIED_WITHIN_S = 0.5, 10.0, 0.05


class UpstreamConnection(RawClient):
    """The gate's client of one server. Its owner sets `on_greeting`, and `on_message` for what is unasked."""

    exact = True
    on_message: Callable[[Message], None]
    on_greeting: Callable[[], Awaitable[None]]

    def __init__(self, spec: ServerSpec, workspace: Workspace, memory_limit_mb: float | None) -> None:
        super().__init__(spec, workspace, memory_limit_mb)
        self.serving: dict[int, ClientRequest] = {}
        """The open requests that no client has cancelled, oldest first."""
        self.log_level: Any = None
        self.roots_asked, self._roots_answered = asyncio.Event(), asyncio.Event()
        self._roots_question: Any = None
        self._tokens: dict[Any, ClientRequest] = {}
        self._subscriptions: dict[str, int] = {}
        self._acknowledgements: dict[Any, Answer] = {}

    async def prepare(self) -> None:
        changing = [
            kind for kind in KINDS if part(self.greeting, "capabilities", kind.capability).get("listChanged")
        ]
        if self.stateless and changing:
            self._listen({kind.listen_flag: True for kind in changing})
        await self.on_greeting()

    async def relay(self, request: ClientRequest, message: Message) -> Message:
        """Send `message` for a client's request, and return the answer in the client's revision."""
        if not self.stateless:
            return await self._exchange(request, stateless.without_envelope(message))
        if request.method in (rpc.SUBSCRIBE, rpc.UNSUBSCRIBE):
            return await self._subscribe(message["params"]["uri"], request.method == rpc.SUBSCRIBE)
        if request.session.stateless:
            return await self._exchange(request, message)
        message = stateless.with_envelope(message, request.session.hello, self.log_level)
        answer = await stateless.supplying_input(message, partial(self._exchange, request), request.ask)
        return stateless.for_handshake_client(answer)

    def reply(self, response: Message) -> None:
        """Answer a request of the server's."""
        self.link.send(response)
        if self.roots_asked.is_set() and response.get("id") == self._roots_question:
            self._roots_answered.set()

    def set_log_level(self, level: Any) -> None:
        self.log_level = level
        if level and self.offers("logging") and not self.stateless and not self.ended.done():
            self.begin(notification("logging/setLevel", {"level": level}))

    async def wait_for_roots(self) -> None:
        """Wait until the server has asked for its roots, has got them, and has had time to apply them."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.roots_asked.wait(), _ROOTS_ASKED_WITHIN_S)
            await asyncio.wait_for(self._roots_answered.wait(), _ROOTS_ANSWERED_WITHIN_S)
            await asyncio.sleep(_ROOTS_APPLIED_WITHIN_S)

    def announce_new_roots(self) -> None:
        self.roots_asked.clear()
        self._roots_answered.clear()
        self.link.send(notification(rpc.ROOTS_CHANGED))

    def hear(self, message: Message) -> None:
        method, params = message["method"], part(message, "params")
        if method == rpc.PROGRESS:
            if request := self._tokens.get(key_in(params, "progressToken")):
                request.progress(params)
            return
        subscription = part(params, "_meta").pop(stateless.SUBSCRIPTION_KEY, None)
        if method == stateless.ACKNOWLEDGED:
            if acknowledged := self._acknowledgements.pop(subscription, None):
                acknowledged.set_result({"result": {}})
            return
        if method == rpc.ROOTS:
            self._roots_question = message.get("id")
            self.roots_asked.set()
        self.on_message(message)

    async def _exchange(self, request: ClientRequest, message: Message) -> Message:
        if (token := request.token) in self._tokens:  # Another client chose the same.
            message = with_meta(message, {"progressToken": (token := f"peakbench-{id(request)}")})
        identifier, answer = self.begin(message)
        self.serving[identifier] = request
        if token is not None:
            self._tokens[token] = request
        try:
            return await answer
        except asyncio.CancelledError:
            if answer.cancelled() and not self.ended.done():
                request.late_answer = self.cancel(identifier, request.cancellation)
            raise
        finally:
            del self.serving[identifier]
            self._tokens.pop(token, None)

    def _listen(self, wanted: Message) -> tuple[int, Answer]:
        """Open a stream of notifications. Its request is answered only when it ends."""
        return self.begin(notification(stateless.LISTEN, {"notifications": wanted}))

    async def _subscribe(self, uri: str, wanted: bool) -> Message:
        """Start or end a subscription to a resource, which in the stateless revision is a stream."""
        if wanted and uri not in self._subscriptions:
            identifier, ended = self._listen({"resourceSubscriptions": [uri]})
            acknowledged = self._acknowledgements[identifier] = asyncio.get_running_loop().create_future()
            await first_of([acknowledged, ended])
            if ended.done():
                return ended.result()
            self._subscriptions[uri] = identifier
        elif not wanted and uri in self._subscriptions:
            self.cancel(self._subscriptions.pop(uri)).cancel()
        return {"result": {}}
