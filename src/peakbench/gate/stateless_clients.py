"""Serving clients of revision 2026-07-28, which cannot be sent requests and hear only what they listen for.

The rest of the gate sends a client questions in the middle of a request. Here each becomes an answer of
`input_required`, and the request stays open inside the gate until the client comes back with the input.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from peakbench.gate.callbacks import Callbacks
from peakbench.gate.session import ClientRequest, Session
from peakbench.mcp import rpc, stateless
from peakbench.mcp.listings import KINDS
from peakbench.mcp.rpc import Message, RpcError, list_in, notification, part, response, with_meta

_STATE_PREFIX = "peakbench:"
_INPUT_WAIT_S = 600
_LOG_LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")


@dataclass(eq=False)
class _OpenRequest:
    """A request that may outlast several of the client's, with the messages that it has yet to send."""

    request: ClientRequest
    outbox: asyncio.Queue[Message]
    question_id: int | None = None
    expiry: asyncio.TimerHandle | None = None

    def answer_question(self, answer: Message) -> None:
        self.request.session.take_answer(response(self.question_id, answer))


class InputRounds:
    """Turns a request's questions into rounds. `start` must serve a request in a task of its own."""

    def __init__(self, start: Callable[[ClientRequest], None]) -> None:
        self._start = start
        self._waiting: dict[str, _OpenRequest] = {}

    async def serve(self, current: ClientRequest) -> Message:
        """Return the answer to one round: the final one, or a request for input."""
        served = self._resume(current)
        if served is None:
            outbox = asyncio.Queue[Message]()
            served = _OpenRequest(ClientRequest(current.session, current.message, outbox.put_nowait), outbox)
            self._start(served.request)
        try:
            while "method" in (message := await served.outbox.get()):
                if "id" in message:
                    return self._ask_for_input(served, message)
                _notify(current, message)
        except asyncio.CancelledError:
            served.request.cancel(current.cancellation or {})
            raise
        return stateless.for_stateless_client(current.method, message)

    def _ask_for_input(self, served: _OpenRequest, question: Message) -> Message:
        state = _STATE_PREFIX + secrets.token_urlsafe(24)
        self._waiting[state], served.question_id = served, question["id"]
        served.expiry = asyncio.get_running_loop().call_later(_INPUT_WAIT_S, self._expire, state)
        asked = {"input": {key: question[key] for key in ("method", "params") if key in question}}
        return {"result": {"resultType": "input_required", "inputRequests": asked, "requestState": state}}

    def _resume(self, current: ClientRequest) -> _OpenRequest | None:
        state = current.params.get("requestState")
        if not (isinstance(state, str) and state.startswith(_STATE_PREFIX)):
            return None  # Any other state is a server's own.
        if not (served := self._waiting.pop(state, None)) or not served.expiry:
            raise RpcError(rpc.INVALID_PARAMS, "This requestState has expired; ask again without it")
        served.expiry.cancel()
        given = part(current.params, "inputResponses").get("input")
        missing = RpcError(rpc.INVALID_PARAMS, "The client gave no input").answer
        served.answer_question(missing if given is None else {"result": given})
        return served

    def _expire(self, state: str) -> None:
        served = self._waiting.pop(state)
        served.request.cancel({"reason": "The client did not come back with the input"})
        served.answer_question(RpcError(rpc.INTERNAL_ERROR, "The client left").answer)


def _notify(current: ClientRequest, message: Message) -> None:
    """Pass on progress and logs, if this round asked for them. Nothing else may go with a request."""
    params, level = part(message, "params"), part(current.params, "_meta").get(stateless.LOG_LEVEL_KEY)
    wanted_levels = _LOG_LEVELS[_LOG_LEVELS.index(level) :] if level in _LOG_LEVELS else ()
    if message["method"] == rpc.PROGRESS and current.token is not None:
        current.progress(params)
    elif message["method"] == "notifications/message" and params.get("level") in wanted_levels:
        current.send(message)


async def listen(
    request: ClientRequest, callbacks: Callbacks, serve: Callable[[ClientRequest], Awaitable[Message]]
) -> None:
    """Serve `subscriptions/listen` until it is cancelled. `serve` answers the subscriptions that it needs."""
    asked, stamp = part(request.params, "notifications"), {stateless.SUBSCRIPTION_KEY: request.message["id"]}
    honoured: Message = {kind.listen_flag: True for kind in KINDS if asked.get(kind.listen_flag)}
    methods = {kind.changed for kind in KINDS if kind.listen_flag in honoured}
    uris: list[str] = []

    def pass_on(message: Message) -> None:
        updated = message["method"] == rpc.RESOURCE_UPDATED and part(message, "params").get("uri") in uris
        if updated or message["method"] in methods:
            request.send(with_meta(message, stamp))

    listener = Session(pass_on, name=request.session.name, stateless=True, roots=request.session.roots)
    callbacks.sessions.append(listener)
    try:
        for uri in list_in(asked, "resourceSubscriptions"):
            subscription = ClientRequest(listener, notification(rpc.SUBSCRIBE, {"uri": uri}), pass_on)
            if "error" not in await serve(subscription):
                uris.append(uri)
        honoured |= {"resourceSubscriptions": uris} if uris else {}
        request.send(notification(stateless.ACKNOWLEDGED, {"notifications": honoured, "_meta": stamp}))
        listener.open()
        await asyncio.Event().wait()
    finally:
        callbacks.forget(listener)
