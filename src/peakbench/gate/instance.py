"""One instance of a server behind the gate: started when it is needed, stopped when room is, or if frozen."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any

from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.session import Session
from peakbench.mcp.listings import TOOLS
from peakbench.mcp.raw_client import Answer, first_of
from peakbench.mcp.rpc import notification, part
from peakbench.system.meter import why_unmetered
from peakbench.system.process import ServerError

if TYPE_CHECKING:
    from peakbench.gate.upstream import UpstreamServer

log = logging.getLogger(__name__)
FROZEN_AFTER_S, FROZEN_WHILE_BUSY_AFTER_S = 10.0, 30.0
_RESERVED_S = 3600


class ServerInstance:
    """Runs one process, or one remote session, at a time. A server has an instance for each set of roots."""

    def __init__(self, server: "UpstreamServer") -> None:
        self.server, self._queue, spec = server, server.queue, server.spec
        self.host = self._queue.add(server.costs, not spec.stateful and not spec.remote, server.folder)
        self.host.stop = self.stop
        self.connection: UpstreamConnection | None = None
        self.roots: list[Any] | None = None
        """The roots that the gate gives it when it asks. None while it belongs to no particular clients."""
        self.users: set[Session] = set()
        self.notice = ""
        """What the model must be told with the next result."""
        self._reserved_until = 0.0
        self._started: asyncio.Future[UpstreamConnection | ServerError] | None = None
        self._run_task: asyncio.Task[None] | None = None
        self._holds: set[asyncio.Task[None]] = set()
        self._stopping = asyncio.Event()

    async def ready(self) -> UpstreamConnection:
        """Start it if need be. The caller must hold an admitted call, which is what pays for its memory."""
        if self._holds:
            await asyncio.wait(self._holds)
        if self.connection and not self.connection.ended.done():
            return self.connection
        if self._started is None or self._started.done():
            self._started = asyncio.get_running_loop().create_future()
            self._run_task = asyncio.create_task(self._run(self._started, self._run_task))
        if isinstance(outcome := await asyncio.shield(self._started), ServerError):
            raise outcome
        if self._holds:
            await asyncio.wait(self._holds)
        return outcome

    def stop(self) -> None:
        self.connection = None
        self._stopping.set()

    async def close(self) -> None:
        for task in (*self._holds, *([self._run_task] if self._started and not self._started.done() else [])):
            assert task
            task.cancel()
        self.stop()
        if self._run_task:
            await asyncio.wait([self._run_task])

    def is_free_for(self, session: Session) -> bool:
        """Say whether no other client depends on the roots that it has."""
        return not self.host.calls and self.users <= {session} and time.monotonic() > self._reserved_until

    def assign(self, session: Session, roots: list[Any]) -> None:
        """Give it a client's roots. What it has learned under another client's is not kept."""
        if self.connection and self.roots not in (None, roots):
            if session in self.users and part(session.hello, "capabilities", "roots").get("listChanged"):
                self.connection.announce_new_roots()
                self._hold_calls(self.connection.wait_for_roots())
            else:
                self.stop()
        self.roots = roots
        if session.stateless and not session.on_stdio:  # Such a client never says that it leaves.
            self._reserved_until = time.monotonic() + _RESERVED_S
        else:
            self.users.add(session)

    def check_after_cancel(self, connection: UpstreamConnection, late_answer: Answer) -> None:
        """Hold new calls back until the server shows that it is alive, and stop it if it does not."""
        if connection is self.connection and not connection.ended.done():
            # A server need not answer a ping, but every one has answered this list before.
            probes = [connection.begin(notification(method))[1] for method in ("ping", TOOLS.method)]
            self._hold_calls(self._stop_if_frozen(connection, [late_answer, *probes]))

    async def _stop_if_frozen(self, connection: UpstreamConnection, signs_of_life: list[Answer]) -> None:
        silent_since = time.monotonic()
        while not await first_of(signs_of_life, 0.1) and connection is self.connection:
            now, quiet_since = time.monotonic(), max(silent_since, self.host.worked_at)
            if connection.serving:  # A call that nobody cancelled is never ended.
                silent_since = now
            elif now > quiet_since + FROZEN_AFTER_S or now > silent_since + FROZEN_WHILE_BUSY_AFTER_S:
                cause = f"answered nothing for {now - silent_since:.0f} s after its calls were cancelled"
                stderr = connection.process.stderr if connection.process else ""
                self.server.report(ServerError(self.server.name, f"{cause}, and is restarted", stderr=stderr))
                self.notice = f"The server {self.server.name!r} {cause}, so it was restarted, with no state."
                self.stop()
        for answer in signs_of_life[1:]:
            answer.cancel()

    def _hold_calls(self, until: Coroutine[Any, Any, None]) -> None:
        self._holds.add(task := asyncio.create_task(until))
        task.add_done_callback(self._holds.discard)

    async def _run(
        self, started: asyncio.Future[UpstreamConnection | ServerError], previous: asyncio.Task[None] | None
    ) -> None:
        server = self.server
        if previous:
            await asyncio.wait([previous])
        self._stopping.clear()
        connection = UpstreamConnection(server.spec, server.workspace, self._queue.enforced_mb)
        connection.on_message = partial(server.hear, self, connection)
        connection.on_greeting = partial(server.read_listing, self, connection)
        try:
            await connection.open(server.opening_hello)
        except Exception as fault:  # Whatever it is, the calls that wait for this start must hear of it.
            error = fault if isinstance(fault, ServerError) else ServerError(server.name, f"met {fault!r}")
            server.start_ended(error)
            started.set_result(error)
            return
        process = None if why_unmetered(server.spec) else connection.process
        self._queue.arrived(self.host, process, connection.startup_s)
        self._queue.recorder.server(server.name, "started", f"in {connection.startup_s:.3f} s")
        if server.uses_roots and not connection.stateless:
            self._hold_calls(connection.wait_for_roots())
        self.connection = connection
        server.start_ended(None)
        started.set_result(connection)
        await first_of([stopping := asyncio.create_task(self._stopping.wait()), connection.ended])
        stopping.cancel()
        self.connection = None
        if connection.ended.done():
            server.report(connection.ended.result())
        else:
            await connection.stop()
            self._queue.recorder.server(server.name, "stopped")
        self._queue.gone(self.host)
