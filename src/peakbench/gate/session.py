"""One client of the gate, with its open requests and the questions that it has yet to answer."""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from peakbench.mcp.rpc import INTERNAL_ERROR, PROGRESS, Message, RpcError, key_in, notification, part
from peakbench.mcp.stateless import MAY_ASK_FOR_INPUT

Send = Callable[[Message], None]
_WAITING_NOTE_EVERY_S = 1.0
_MIN_PROGRESS = 1e-6
_question_ids = itertools.count()


@dataclass(eq=False)
class ServerQuestion:
    """A request to a client, such as a server's for sampling. `reply` takes the client's response."""

    message: Message
    reply: Send
    asker: object = None


@dataclass(eq=False)
class Session:
    """A client's connection. Over HTTP, each request of the stateless revision has a session of its own."""

    outlet: Send = lambda _: None
    """Takes the messages that belong to no request of the client's."""
    on_stdio: bool = False
    label: str = ""
    """What tells it from other clients of the same name. Without one, it gets a number."""
    name: str = ""
    hello: Message = field(default_factory=dict)
    """What it says of itself, in the form of `initialize`'s parameters."""
    stateless: bool = False
    roots: list[Any] | None = None
    """As it last gave them to the gate."""
    requests: dict[Any, "ClientRequest"] = field(default_factory=dict)
    questions: dict[int, ServerQuestion] = field(default_factory=dict)
    _early: list[Message] | None = field(default_factory=list)

    @property
    def is_direct(self) -> bool:
        """Whether it is the gate's only client and can be asked at any time, as on a direct connection."""
        return self.on_stdio and not self.stateless

    def send(self, message: Message) -> None:
        """Send a message, or keep it until `open`: servers start before the client's handshake has ended."""
        if self._early is None:
            self.outlet(message)
        else:
            self._early.append(message)

    def open(self) -> None:
        early, self._early = self._early or [], None
        for message in early:
            self.outlet(message)

    def supports(self, method: str) -> bool:
        feature = method.partition("/")[0]
        known = feature in ("roots", "sampling", "elicitation")
        return feature in part(self.hello, "capabilities") if known else not self.stateless

    def put_question(self, question: ServerQuestion, send: Send) -> None:
        """Send a question under an id of the gate's own."""
        self.questions[identifier := next(_question_ids)] = question
        send(question.message | {"id": identifier})

    def take_answer(self, answer: Message) -> None:
        if question := self.questions.pop(key_in(answer, "id"), None):
            question.reply(answer | {"id": question.message.get("id")})


@dataclass(eq=False)
class ClientRequest:
    """A request that is being served. `send` takes its answer, and whatever belongs with it."""

    session: Session
    message: Message
    send: Send
    task: asyncio.Task[None] = field(init=False)
    cancellation: Message | None = None
    late_answer: asyncio.Future[Message] | None = None
    """After a cancellation, the answer that its server may still give."""
    _progress: float = 0
    _notes: asyncio.TimerHandle | None = None

    @property
    def method(self) -> str:
        return str(self.message["method"])

    @property
    def params(self) -> Message:
        return part(self.message, "params")

    @property
    def token(self) -> Any:
        return key_in(part(self.params, "_meta"), "progressToken")

    def cancel(self, params: Message) -> None:
        if self.cancellation is None:
            self.cancellation = params
            self.task.cancel()

    def can_carry(self, method: str) -> bool:
        """Say whether the client can be asked this while the request is open."""
        may_be_asked = not self.session.stateless or self.method in MAY_ASK_FOR_INPUT
        return may_be_asked and self.session.supports(method)

    async def ask(self, question: Message) -> Message:
        """Ask the client, and return its result. Raise RpcError if it gives none."""
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()

        def take(answer: Message) -> None:
            if not reply.done():
                reply.set_result(answer)

        self.session.put_question(ServerQuestion({"jsonrpc": "2.0"} | question, take), self.send)
        if error := part(await reply, "error"):
            refused = f"The client refused {question.get('method')}"
            raise RpcError(INTERNAL_ERROR, f"{refused}: {error.get('message')}")
        return part(reply.result(), "result")

    def send_waiting_notes(self, text: Callable[[], str]) -> None:
        """Send progress until stopped, so that the client does not give up. It stays below any real step."""

        def note() -> None:
            self.progress({"progress": self._progress + _MIN_PROGRESS, "message": text()})
            self._progress += _MIN_PROGRESS
            self.send_waiting_notes(text)

        if self.token is not None:
            delay_s = _WAITING_NOTE_EVERY_S * (1 if self._progress else 0.25)
            self._notes = asyncio.get_running_loop().call_later(delay_s, note)

    def stop_waiting_notes(self) -> None:
        if self._notes:
            self._notes.cancel()

    def progress(self, params: Message) -> None:
        """Pass on progress, raised above the gate's own notes if need be, since it must never fall."""
        done = params.get("progress")
        if self._progress and isinstance(done, int | float) and done <= self._progress:
            self._progress += _MIN_PROGRESS
            params = params | {"progress": self._progress}
        self.send(notification(PROGRESS, params | {"progressToken": self.token}))
