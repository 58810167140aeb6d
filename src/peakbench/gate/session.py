"""One client of the gate, and its open requests."""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from peakbench.gate.rpc import PROGRESS, Message, key_in, notification, part

Send = Callable[[Message], None]
_WAITING_NOTE_EVERY_S = 1.0
_LEAST_PROGRESS = 1e-6


@dataclass(eq=False)
class Session:
    outlet: Send
    """Takes what belongs to no request of the client's."""
    name: str = ""
    hello: Message | None = None
    """What it sent with `initialize`."""
    requests: dict[Any, "ClientRequest"] = field(default_factory=dict)
    questions: dict[int, "ServerRequest"] = field(default_factory=dict)
    question_ids: "itertools.count[int]" = field(default_factory=itertools.count)
    _early: list[Message] | None = field(default_factory=list)

    def send(self, message: Message) -> None:
        """Servers start before the client has finished its handshake, and may not address it until then."""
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
        return not known or feature in part(self.hello, "capabilities")


@dataclass(eq=False)
class ServerRequest:
    """A server's request to a client."""

    reply: Send
    identifier: Any
    """As the server knows it."""
    token: Any = None


@dataclass(eq=False)
class ClientRequest:
    session: Session
    message: Message
    send: Send
    """Takes its answer, and whatever belongs with it."""
    task: asyncio.Task[None] | None = None
    cancellation: Message | None = None
    on_cancel: Callable[[], object] | None = None
    """Set once it is admitted: from then on its task must run to the end, to give back what it holds."""
    _floor: float = 0
    _notes: asyncio.TimerHandle | None = None

    @property
    def params(self) -> Message:
        return part(self.message, "params")

    @property
    def token(self) -> Any:
        return key_in(part(self.params, "_meta"), "progressToken")

    def cancel(self, params: Message) -> None:
        if self.cancellation is None:
            self.cancellation = params
            self.stop_waiting_notes()
            if self.on_cancel:
                self.on_cancel()
            elif self.task:
                self.task.cancel()

    def send_waiting_notes(self, text: Callable[[], str]) -> None:
        """Progress keeps a client from giving up. It must rise, so ours stays below any real step."""

        def note() -> None:
            self.progress({"progress": self._floor + _LEAST_PROGRESS, "message": text()})
            self._floor += _LEAST_PROGRESS
            self.send_waiting_notes(text)

        if self.token is not None:
            delay_s = _WAITING_NOTE_EVERY_S * (1 if self._floor else 0.25)
            self._notes = asyncio.get_running_loop().call_later(delay_s, note)

    def stop_waiting_notes(self) -> None:
        if self._notes:
            self._notes.cancel()

    def progress(self, params: Message) -> None:
        done = params.get("progress")
        if self._floor and isinstance(done, int | float) and done <= self._floor:
            self._floor += _LEAST_PROGRESS
            params = params | {"progress": self._floor}
        self.send(notification(PROGRESS, params | {"progressToken": self.token}))
