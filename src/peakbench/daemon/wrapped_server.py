"""The server behind `wrap`: started on demand, brought to where its client left it, and stopped again."""

from __future__ import annotations

import os
import time

from peakbench.daemon.child import Child
from peakbench.daemon.lines import LinePipe
from peakbench.daemon.stored_lists import GREETINGS, LISTS, StoredLists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from peakbench.daemon.link import Message

LISTEN = "subscriptions/listen"
_ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
_OWN_ID = "peakbench-wrap-"
_ROOTS_ASKED_WITHIN_S, _ROOTS_ANSWERED_WITHIN_S, _ROOTS_APPLIED_WITHIN_S = 1.0, 10.0, 0.05
_EXIT_WITHIN_S = 1.0


class WrappedServer:
    """Stands between the client's lines and a process that may not be running. `client` gets the answers."""

    def __init__(self, command: list[str], client: LinePipe, lists: StoredLists | None) -> None:
        self._command, self._client, self._lists = command, client, lists
        self.child: Child | None = None
        self.pipe: LinePipe | None = None
        self.started_at = 0.0
        self.open: dict[object, Message] = {}
        """By id, the client's requests that have no answer yet, without their arguments."""
        self.holds_state = False
        """Whether the client will come back to a subscription or a request for input."""
        self.backlog: list[bytes] = []
        self.hold_until = 0.0
        """Until then, lines wait in the backlog while the process is brought up to date."""
        self._opening: dict[str, Message] = {}
        """What the client said that a new process must hear again."""
        self._shown: list[tuple[Message, Message]] = []
        """The list requests that were answered from the store, each with that answer."""
        self._own: dict[object, tuple[Message, Message | None]] = {}
        self._roots_question: object = None
        self._repeated_listen = False

    def start(self) -> None:
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        self.child = Child(self._command, {0: their_input, 1: their_output})
        os.close(their_input)
        os.close(their_output)
        os.set_blocking(our_input, False)
        self.pipe, self.started_at = LinePipe(our_input, our_output), time.monotonic()
        if greeting := next((self._opening[name] for name in GREETINGS if name in self._opening), None):
            self.hold_until = float("inf")
            self._ask(greeting)

    def close_input(self) -> None:
        if self.pipe and self.pipe.output >= 0:
            os.close(self.pipe.output)
            self.pipe.output = -1

    def stop(self) -> None:
        """End the process, by closing its input if that is enough, and forget what it was asked."""
        assert self.child and self.pipe
        self.close_input()
        deadline = time.monotonic() + _EXIT_WITHIN_S
        while self.child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
        if self.child.poll() is None:
            self.child.kill()
        os.close(self.pipe.source)
        self.child = self.pipe = None
        self.open, self._own, self.backlog, self.hold_until = {}, {}, [], 0.0

    def take(self, line: bytes, message: Message) -> None:
        """Pass on a line of the client's, or answer it if that spares a start."""
        method, params = message.get("method", ""), message.get("params") or {}
        wanted = params.get("notifications")
        is_for_lists = (
            method == LISTEN and isinstance(wanted, dict) and not wanted.get("resourceSubscriptions")
        )
        if self.pipe or not self._answer_while_stopped(message, is_for_lists):
            if not self.pipe:
                self.start()
            if method and "id" in message and not is_for_lists:
                self.open[message["id"]] = message if method in (*GREETINGS, *LISTS) else {"method": method}
            self.holds_state |= method == "resources/subscribe" or (method == LISTEN and not is_for_lists)
            self._write(line, message)
        if is_for_lists or method in (*GREETINGS, "notifications/initialized", "logging/setLevel"):
            self._opening[method] = message
        elif method == "notifications/cancelled":
            self.open = {key: one for key, one in self.open.items() if key != params.get("requestId")}

    def hear(self, line: bytes, message: Message) -> None:
        """Pass on a line of the server's, unless it answers a request of our own."""
        method, identifier = message.get("method"), message.get("id")
        if not method and identifier in self._own:
            self._take_own_answer(*self._own.pop(identifier), message)
            return
        if method == _ACKNOWLEDGED and self._repeated_listen:
            self._repeated_listen = False
            return
        self._client.write(line)
        if method == "roots/list" and self._lists:
            self._lists.note_roots()
            self._roots_question = identifier
            self.hold_until = self.hold_until and time.monotonic() + _ROOTS_ANSWERED_WITHIN_S
        elif not method and (request := self.open.pop(identifier, None)):
            result = message.get("result")
            self.holds_state |= isinstance(result, dict) and result.get("resultType") == "input_required"
            if self._lists and request["method"] in (*GREETINGS, *LISTS):
                self._lists.keep(request, message)

    def send_backlog(self) -> None:
        """Send the lines that were held back, once their time has come."""
        if self.pipe and self.hold_until and time.monotonic() >= self.hold_until:
            self.pipe.write(b"".join(self.backlog))
            self.backlog, self.hold_until = [], 0.0

    def _write(self, line: bytes, message: Message) -> None:
        assert self.pipe
        is_response = "id" in message and "method" not in message
        if self.hold_until and not is_response:
            self.backlog.append(line)
            return
        self.pipe.write(line)
        if self.hold_until and message["id"] == self._roots_question:
            self.hold_until = time.monotonic() + _ROOTS_APPLIED_WITHIN_S

    def _answer_while_stopped(self, message: Message, is_for_lists: bool) -> bool:
        method = message.get("method")
        if not method or "id" not in message:
            return bool(message)  # A notification or a late response concerns no later process.
        if is_for_lists:
            meta = {"io.modelcontextprotocol/subscriptionId": message["id"]}
            params = {"notifications": message["params"]["notifications"], "_meta": meta}
            self._client.send({"method": _ACKNOWLEDGED, "params": params})
            return True
        answer: Message | None = {"result": {}} if method in ("ping", "logging/setLevel") else None
        if self._lists and method in (*GREETINGS, *LISTS):
            answer = self._lists.answer_to(message)
            if answer and method in LISTS:
                self._shown = [one for one in self._shown if one[0]["method"] != method] + [(message, answer)]
        if answer:
            self._client.send({"id": message["id"]} | answer)
        return bool(answer)

    def _ask(self, request: Message, shown: Message | None = None) -> None:
        assert self.pipe
        self._own[identifier := f"{_OWN_ID}{request['method']}"] = request, shown
        self.pipe.send(request | {"id": identifier})

    def _take_own_answer(self, request: Message, shown: Message | None, response: Message) -> None:
        """After the greeting, repeat the rest of the opening. After a list, tell the client of a change."""
        assert self.pipe
        method = request["method"]
        if self._lists and method in (*GREETINGS, *LISTS):
            self._lists.keep(request, response)
        if method in GREETINGS:
            for name, message in self._opening.items():
                if name == "logging/setLevel":
                    self._ask(message)
                elif name not in GREETINGS:
                    self.pipe.send(message)
            for listed, answer in self._shown:
                self._ask(listed, answer)
            self._shown, self._repeated_listen = [], LISTEN in self._opening
            needs_roots = method == "initialize" and self._lists and self._lists.uses_roots
            self.hold_until = time.monotonic() + (_ROOTS_ASKED_WITHIN_S if needs_roots else 0)
        elif shown and response.get("result") != shown.get("result"):
            changed: Message = {"method": f"notifications/{method.partition('/')[0]}/list_changed"}
            if listen := self._opening.get(LISTEN):
                changed["params"] = {"_meta": {"io.modelcontextprotocol/subscriptionId": listen["id"]}}
            self._client.send(changed)
