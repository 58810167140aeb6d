"""`peakbench wrap`: passes an MCP server's lines through, and holds each tool call until it fits."""

from __future__ import annotations

import itertools
import os
import select
import signal
import time

from peakbench.core.input_size import input_mb
from peakbench.daemon.child import exit_like
from peakbench.daemon.lines import LinePipe, parse
from peakbench.daemon.link import MAX_SILENCE_S, DaemonLink, checksum, say
from peakbench.daemon.stored_lists import StoredLists
from peakbench.daemon.wrapped_server import WrappedServer
from peakbench.gate import notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from peakbench.daemon.link import Message

MAX_WAIT_S = 50.0
"""Clients give up on a call after about 60 s, so a later refusal would reach nobody."""
_STOP_WHEN_IDLE_S = 300
_RECONNECT_AFTER_S = 2
_MAX_LIGHT_CALLS = 8


class _ToolCall:
    """A call from its arrival to its answer. `line` is empty once it has been passed on."""

    def __init__(self, line: bytes, message: Message) -> None:
        params = message.get("params") or {}
        self.line, self.id, self.tool = line, message["id"], str(params.get("name"))[:200]
        self.input_mb = input_mb(params.get("arguments"), "")
        self.arrived_at, self.reason = time.monotonic(), "its turn"


class Wrapper:
    """Relays between the client on standard input and output, the server and the daemon, in one thread."""

    def __init__(
        self, command: list[str], name: str, lazy: bool, stateless: bool, max_wait_s: float = MAX_WAIT_S
    ) -> None:
        self._name, self._key = name or os.path.basename(command[0]), checksum([name, command])
        self._lazy, self._stateless, self._max_wait_s = lazy, stateless, max_wait_s
        self._client = LinePipe(0, 1)
        self._server = WrappedServer(
            command, self._client, StoredLists(command) if lazy or stateless else None
        )
        self._calls: dict[int, _ToolCall] = {}
        self._numbers = itertools.count(1)
        self._light_up_to_mb: dict[str, float] = {}
        """The tools whose calls need not wait for the daemon, each up to an input of this size."""
        self._link: DaemonLink | None = None
        self._heard_at = self._used_at = time.monotonic()
        self._connect_at = 0.0
        self._is_up = self._must_stop = self._has_said_alone = False

    def run(self) -> NoReturn:
        """Relay until the server exits, and then exit as it did."""
        woken, waking = os.pipe()
        os.set_blocking(waking, False)
        signal.set_wakeup_fd(waking, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        self._connect()
        if not self._lazy:
            self._server.start()
        while True:
            pipes = [pipe for pipe in (self._client, self._server.pipe) if pipe]
            sources = [woken, *(pipe.source for pipe in pipes if not pipe.has_ended)]
            sources += [self._link.fileno()] if self._link else []
            outputs = [pipe.output for pipe in pipes if pipe.unsent and pipe.output >= 0]
            readable, writable, _ = select.select(sources, outputs, [], self._next_wake_s())
            for pipe in pipes:
                if pipe.output in writable:
                    pipe.flush()
            if self._client.source in readable:
                for line in self._client.read():
                    self._from_client(line)
            if pipes[-1] is not self._client and pipes[-1].source in readable:
                self._from_server(pipes[-1].read())
            if self._link and self._link.fileno() in readable:
                self._from_daemon(self._link)
            if woken in readable and os.read(woken, 4096):
                self._check_for_exit()
            self._keep_time()

    def _from_client(self, line: bytes) -> None:
        message = parse(line)
        if message.get("method") == "tools/call" and "id" in message:
            call = self._calls[number := next(self._numbers)] = _ToolCall(line, message)
            is_light = call.input_mb < self._light_up_to_mb.get(call.tool, 0) and not self._must_stop
            if is_light and self._is_up and len(self._calls) <= _MAX_LIGHT_CALLS:
                self._pass_on(call, message)
            self._announce(number) if self._link else self._connect()
            return
        if message.get("method") == "notifications/cancelled":
            number = self._number_of((message.get("params") or {}).get("requestId"))
            if number and self._end(number, "cancelled").line:
                return  # The server never heard of that call.
        self._server.take(line, message)

    def _from_server(self, lines: list[bytes]) -> None:
        for line in lines:
            self._server.hear(line, message := parse(line))
            if "id" not in message or "method" in message:
                continue
            if not self._is_up:
                self._is_up = True
                self._tell("up", startup_s=time.monotonic() - self._server.started_at)
            if (number := self._number_of(message["id"])) and not self._calls[number].line:
                result = found if isinstance(found := message.get("result"), dict) else {"isError": True}
                is_unfinished = result.get("resultType") == "input_required"
                self._end(
                    number, "error" if result.get("isError") else "unfinished" if is_unfinished else "ok"
                )

    def _from_daemon(self, link: DaemonLink) -> None:
        try:
            messages, self._heard_at = link.receive(), time.monotonic()
        except OSError as error:
            self._lose_daemon(error)
            return
        for message in messages:
            kind, call = message["type"], self._calls.get(message.get("id", 0))
            if kind == "start" and call:
                self._pass_on(call)
            elif kind == "waiting" and call:
                call.reason = message["reason"]
            elif kind == "light":
                self._light_up_to_mb[message["tool"]] = message["up_to_mb"]
            elif kind == "stop":
                self._must_stop = True
            elif kind == "kill" and self._server.child:
                self._server.child.kill()
                self._after_kill(message["text"])

    def _pass_on(self, call: _ToolCall, message: Message | None = None) -> None:
        if line := call.line:
            call.line = b""
            self._server.take(line, message or {"method": "tools/call", "id": call.id})

    def _end(self, number: int, outcome: str, failure: str = "") -> _ToolCall:
        """Give back a call's share. With `failure`, answer it too, with an error that the model can read."""
        call, self._used_at = self._calls.pop(number), time.monotonic()
        if failure:
            content = [{"type": "text", "text": failure}]
            result = {"content": content, "isError": True, "resultType": "complete"}
            self._client.send({"id": call.id, "result": result})
        self._tell("end", id=number, outcome=outcome)
        return call

    def _number_of(self, identifier: object) -> int:
        return next((number for number, call in self._calls.items() if call.id == identifier), 0)

    def _check_for_exit(self) -> None:
        child, pipe = self._server.child, self._server.pipe
        if not child or not pipe or (status := child.poll()) is None:
            return
        while not pipe.has_ended and select.select([pipe.source], [], [], 0)[0]:
            self._from_server(pipe.read())
        if status in (-signal.SIGKILL, 128 + signal.SIGKILL) and self._server.open:
            self._after_kill(notices.SERVER_KILLED)
            if self._stateless:
                return
        self._exit(status)

    def _after_kill(self, text: str) -> None:
        """Answer all that the killed server had been asked. The next request starts it afresh."""
        say(f"{self._name}: {text}")
        for number in [number for number, call in self._calls.items() if not call.line]:
            self._server.open.pop(self._end(number, "killed", text).id, None)
        for identifier in self._server.open:
            self._client.send({"id": identifier, "error": {"code": -32603, "message": text}})
        self._stop_server()

    def _stop_server(self) -> None:
        if self._server.child:
            self._server.stop()
        self._is_up = self._must_stop = False
        self._tell("down")

    def _exit(self, status: int) -> NoReturn:
        os.set_blocking(self._client.output, True)
        while self._client.unsent:
            self._client.flush()
        exit_like(status)

    def _next_wake_s(self) -> float | None:
        if self._server.hold_until or any(call.line for call in self._calls.values()):
            return 0.02 if self._server.hold_until else 0.25
        return _STOP_WHEN_IDLE_S / 10 if self._stateless and self._server.child else None

    def _keep_time(self) -> None:
        """Do what is due: refuse calls that waited too long, stop an idle server, follow a client's exit."""
        now, server = time.monotonic(), self._server
        server.send_backlog()
        waiting = {number: call for number, call in self._calls.items() if call.line}
        for number, call in waiting.items():
            if now > call.arrived_at + self._max_wait_s:
                self._end(number, "refused", notices.waited_too_long(self._max_wait_s, call.reason))
        if waiting and now > max(self._heard_at, next(iter(waiting.values())).arrived_at) + MAX_SILENCE_S:
            self._connect_at = now + 6 * MAX_SILENCE_S
            self._lose_daemon(TimeoutError("it does not answer"))
        is_unused = self._stateless and server.child and now > self._used_at + _STOP_WHEN_IDLE_S
        if self._must_stop and server.holds_state:
            self._stateless = self._must_stop = False
            self._tell("stateful")
        elif (self._must_stop or is_unused) and not server.open and not server.holds_state:
            self._stop_server()
        if self._client.has_ended and not waiting and not server.backlog:
            if not server.pipe:
                self._exit(0)
            if not server.pipe.unsent:
                server.close_input()

    def _connect(self) -> None:
        """Tell a daemon of the server and its open calls. If there is none to tell, let the calls go."""
        try:
            if time.monotonic() >= self._connect_at:
                self._connect_at, self._heard_at = time.monotonic() + _RECONNECT_AFTER_S, time.monotonic()
                self._link = DaemonLink()
        except OSError as error:
            self._say_alone(error)
        about = {"name": self._name, "key": self._key, "pid": os.getpid(), "is_up": self._is_up}
        self._tell("server", **about, stoppable=self._stateless)
        for number, call in list(self._calls.items()):
            self._announce(number) if self._link else self._pass_on(call)

    def _announce(self, number: int) -> None:
        call = self._calls[number]
        self._tell("call", id=number, tool=call.tool, input_mb=call.input_mb, running=not call.line)

    def _tell(self, kind: str, **fields: object) -> None:
        try:
            if self._link:
                self._link.send(kind, **fields)
        except OSError as error:
            self._lose_daemon(error)

    def _lose_daemon(self, error: OSError) -> None:
        if self._link:
            self._link.close()
        self._link, self._light_up_to_mb, self._must_stop = None, {}, False
        self._say_alone(error)
        self._connect()

    def _say_alone(self, error: OSError) -> None:
        if not self._has_said_alone:
            self._has_said_alone = True
            say(
                f"the daemon cannot be reached ({error}); calls to {self._name} go on while another is sought"
            )
