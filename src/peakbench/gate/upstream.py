"""A server behind the gate: started when it is needed, stopped when room is, and remembered in between."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from peakbench.admission.costs import NO_TOOL, Costs
from peakbench.gate.admission_queue import AdmissionQueue, Refused
from peakbench.gate.cache import log, place_for, recall, remember
from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.links import Link, ProcessLink, RemoteLink
from peakbench.gate.listings import KINDS, TOOLS, ListKind, ServerListing, fetch_list
from peakbench.gate.rpc import Message, notification, part
from peakbench.system.gauge import Gauge, works_elsewhere
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace

_OFFER_KEPT_S = 24 * 3600
_RETRY_AFTER_S = 30
_REFRESH_WAIT_S = 5


class UpstreamServer:
    """`listener` gets whatever the server says unasked. Its lists are kept for later runs if `remembered`."""

    def __init__(
        self,
        spec: ServerSpec,
        costs: Costs,
        workspace: Workspace,
        turnstile: AdmissionQueue,
        listener: Callable[["UpstreamServer", UpstreamConnection, Message], None],
        remembered: bool = True,
    ) -> None:
        self.spec, self.name, self._remembered = spec, spec.name, remembered
        self._workspace, self._turnstile, self._listener = workspace, turnstile, listener
        self.host = turnstile.add(costs, restartable=not spec.stateful and not spec.remote)
        self.host.stop = self._stop_for_room
        self.hello: Message = {}
        """What it is told about the client when it starts."""
        self.log_level: Message | None = None
        self.offer: ServerListing | None = None
        self.failure: ServerError | None = None
        """Why its last start failed."""
        self.greeted, self.listed = asyncio.Event(), asyncio.Event()
        self.connection: UpstreamConnection | None = None
        self.shown: set[ListKind] = set()
        """The lists that a client has been given, and so must be told to fetch again."""
        self._failed_at = self._listed_at = 0.0
        self._stale: set[ListKind] = set()
        self._ready: asyncio.Future[UpstreamConnection | ServerError] | None = None
        self._life: asyncio.Task[None] | None = None
        self._survey: asyncio.Task[None] | None = None
        self._stop = asyncio.Event()

    def survey(self, anew: bool = False) -> None:
        """Finds out what it offers: from an earlier run if that is recent, else by starting it."""
        if (
            self.offer is None
            and time.time() - (kept := recall(self._offer_path())).get("at", 0) < _OFFER_KEPT_S
        ):
            self.offer = ServerListing(**kept["offer"])
            self.greeted.set()
            self.listed.set()
        wanted = (self.offer is None or anew) and not (self._survey and not self._survey.done())
        if wanted and (self.failure is None or time.monotonic() - self._failed_at > _RETRY_AFTER_S):
            self._survey = asyncio.create_task(self._start_in_turn())

    async def refresh(self, kind: ListKind) -> None:
        """A busy server may not answer until its call ends, so it is asked only if it announced a change."""
        connection, offer = self.connection, self.offer
        due = not self.host.account.calls and time.monotonic() - self._listed_at > 1
        if connection and offer and (kind in self._stale or (due and kind.method in offer.lists)):
            self._stale.discard(kind)
            try:
                answer = await asyncio.wait_for(fetch_list(connection, kind), _REFRESH_WAIT_S)
                offer.lists |= {} if "error" in answer else {kind.method: answer}
            except (ServerError, TimeoutError):
                self._stale.add(kind)

    async def wake(self) -> None:
        self.survey(anew=self.connection is None)
        if self._survey:
            await asyncio.wait([self._survey], timeout=_REFRESH_WAIT_S)

    async def ready(self) -> UpstreamConnection:
        """Starts it if need be. The caller must hold a turn, which is what pays for its memory."""
        if self.connection and not self.connection.ended.done():
            return self.connection
        if self._ready is None or self._ready.done():
            self._ready = asyncio.get_running_loop().create_future()
            self._life = asyncio.create_task(self._live(self._ready, self._life))
        if isinstance(outcome := await asyncio.shield(self._ready), ServerError):
            raise outcome
        return outcome

    async def close(self) -> None:
        if self._survey:
            self._survey.cancel()
        self._stop.set()
        if self._life:
            if not self.connection:
                self._life.cancel()
            await asyncio.wait([self._life])

    async def _start_in_turn(self) -> None:
        turn = self._turnstile.ask(self.host, NO_TOOL)
        with suppress(Refused, ServerError):
            await self._turnstile.enter(turn)
            try:
                await self.ready()
            finally:
                self._turnstile.leave(turn, "ok")

    async def _live(
        self, ready: asyncio.Future[UpstreamConnection | ServerError], previous: asyncio.Task[None] | None
    ) -> None:
        if previous:
            await asyncio.wait([previous])
        self._stop.clear()
        try:
            connection = await self._start()
        except Exception as cause:  # Whatever it is, the calls that wait for this start must hear of it.
            error = cause if isinstance(cause, ServerError) else ServerError(self.name, f"failed: {cause!r}")
            self.failure, self._failed_at = error, time.monotonic()
            self._report(error)
            ready.set_result(error)
            return
        finally:
            self.greeted.set()
            self.listed.set()
        self.connection, self.failure, connection.when = connection, None, "while in use"
        ready.set_result(connection)
        stop = asyncio.create_task(self._stop.wait())
        await asyncio.wait([stop, connection.ended], return_when=asyncio.FIRST_COMPLETED)
        stop.cancel()
        self.connection = None
        if connection.ended.done():
            self._report(connection.ended.result())
        else:
            await connection.link.stop()
            self._turnstile.recorder.server(self.name, "stopped")
        self._turnstile.gone(self.host)

    async def _start(self) -> UpstreamConnection:
        spec, began = self.spec, time.monotonic()
        link: Link = (
            RemoteLink(spec) if spec.remote else ProcessLink(await self._workspace.spawn(spec), spec.stateful)
        )
        connection = UpstreamConnection(link, self._hear)
        try:
            async with asyncio.timeout(spec.startup_timeout_s):
                await self._shake_hands(connection)
        except TimeoutError:
            raise await link.failure("at start", spec.startup_timeout_s) from None
        except BaseException:
            await link.stop()
            raise
        startup_s = time.monotonic() - began
        self._turnstile.arrived(self.host, self._gauge(link), startup_s)
        self._turnstile.recorder.server(self.name, "started", f"in {startup_s:.3f} s")
        return connection

    async def _shake_hands(self, connection: UpstreamConnection) -> None:
        answer = await connection.ask("initialize", self.hello)
        if "error" in answer:
            raise ServerError(self.name, f"refused to start: {part(answer, 'error').get('message')}")
        known, offer = self.offer, ServerListing(part(answer, "result"))
        self.offer = known or offer
        connection.link.send(notification("notifications/initialized"))
        self.greeted.set()
        self._stale.clear()
        try:
            if self.log_level and offer.has("logging"):
                await connection.ask("logging/setLevel", self.log_level)
            await offer.fill(connection)
            if offer.has("tools") and (error := part(offer.lists, TOOLS.method, "error")):
                raise ServerError(self.name, f"could not list its tools: {error.get('message')}")
        except BaseException:
            self.offer = known
            raise
        self.offer, self._listed_at = offer, time.monotonic()
        changed = [kind for kind in KINDS if offer.items(kind) != (known.items(kind) if known else [])]
        if offer != known and self._remembered:
            remember(self._offer_path(), {"at": time.time(), "offer": asdict(offer)})
        for method in dict.fromkeys(kind.changed for kind in changed if kind in self.shown):
            self._listener(self, connection, notification(method))

    def _hear(self, connection: UpstreamConnection, message: Message) -> None:
        self._stale.update(kind for kind in KINDS if kind.changed == message["method"])
        self._listener(self, connection, message)

    def _gauge(self, link: Link) -> Gauge | None:
        if not isinstance(link, ProcessLink) or works_elsewhere(self.spec):
            return None
        return Gauge(link.process.pid, link.process.wrappers, gpu="gpu_mb" in self._turnstile.capacity.limits)

    def _stop_for_room(self) -> None:
        self.connection = None
        self._stop.set()

    def _report(self, error: ServerError) -> None:
        log.warning("%s", error)
        self._turnstile.recorder.server(self.name, "failed", error.cause)

    def _offer_path(self) -> Path:
        """A server may offer other tools to another client, or in another folder."""
        spec, client = self.spec, [self.hello.get("protocolVersion"), self.hello.get("capabilities")]
        return place_for("offer", [spec.identity, client, str(self._workspace.folder)])
