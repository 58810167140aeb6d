"""One run of one server: matching its answers and its progress to the requests that it was sent."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any

from peakbench.gate.links import Link
from peakbench.gate.rpc import CANCELLED, PROGRESS, Message, key_in, notification, part, response
from peakbench.gate.session import ClientRequest
from peakbench.system.process import ServerError


class UpstreamConnection:
    """`listener` gets the server's requests and its other notifications."""

    def __init__(self, link: Link, listener: Callable[["UpstreamConnection", Message], None]) -> None:
        self.link, self._listener = link, listener
        self.serving: dict[int, ClientRequest] = {}
        self.ended = asyncio.create_task(self._read())
        self.when = "at start"
        self._ids = itertools.count(1)
        self._answers: dict[Any, asyncio.Future[Message | None]] = {}
        self._tokens: dict[Any, ClientRequest] = {}

    async def ask(self, method: str, params: Message | None = None) -> Message:
        """A request of our own. Raises ServerError if the server goes first."""
        identifier = next(self._ids)
        try:
            return await self._send(identifier, notification(method, params)) or {}
        finally:
            self._answers.pop(identifier, None)

    async def relay(
        self, request: ClientRequest, message: Message
    ) -> Message | asyncio.Future[Message | None]:
        """The answer; or, if the client cancels first, a future for one that the server may still give."""
        identifier, token = next(self._ids), request.token
        if token is not None:
            if token in self._tokens:  # Another client chose the same.
                token = f"peakbench-{identifier}"
                meta = part(message, "params", "_meta") | {"progressToken": token}
                message = message | {"params": message["params"] | {"_meta": meta}}
            self._tokens[token] = request
        self.serving[identifier] = request
        answer = self._send(identifier, message)
        request.on_cancel = lambda: None if answer.done() else answer.set_result(None)
        try:
            if (given := await answer) is not None:
                return given
        finally:
            del self.serving[identifier]
            self._tokens.pop(token, None)
            self._answers.pop(identifier, None)
        self.link.send(notification(CANCELLED, {**(request.cancellation or {}), "requestId": identifier}))
        late = self._answers[identifier] = asyncio.get_running_loop().create_future()
        late.add_done_callback(lambda _: self._answers.pop(identifier, None))
        return late

    def _send(self, identifier: int, message: Message) -> asyncio.Future[Message | None]:
        if self.ended.done():
            raise self.ended.result()
        answer = self._answers[identifier] = asyncio.get_running_loop().create_future()
        self.link.send(message | {"id": identifier})
        return answer

    async def _dispatch(self) -> None:
        while (message := await self.link.receive()) is not None:
            if isinstance(part(message).get("method"), str):
                self._hear(message)
            elif (answer := self._answers.get(key_in(part(message), "id"))) and not answer.done():
                answer.set_result(message)
                await asyncio.sleep(0)  # So that it reaches the client before whatever follows it.

    async def _read(self) -> ServerError:
        try:
            await self._dispatch()
        except Exception as cause:  # Such as a line without end. Nobody may be left waiting.
            self.when += f", after a message that could not be passed on ({cause!r})"
        error = await self.link.failure(self.when)
        for answer in self._answers.values():
            if not answer.done():
                answer.set_exception(error)
                answer.exception()  # A cancelled call's may have no reader.
        return error

    def _hear(self, message: Message) -> None:
        if message["method"] == PROGRESS:
            if request := self._tokens.get(key_in(part(message, "params"), "progressToken")):
                request.progress(message["params"])
        elif message["method"] == "ping" and "id" in message:
            self.link.send(response(message["id"], {"result": {}}))
        else:
            self._listener(self, message)
