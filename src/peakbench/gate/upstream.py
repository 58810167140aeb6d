"""A server behind the gate: what it offers, which is kept between runs, and which instance serves whom."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from peakbench.gate.admission_queue import NO_TOOL, AdmissionQueue, Refused
from peakbench.gate.cache import place_for, recall, remember
from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.costs import Costs
from peakbench.gate.instance import ServerInstance
from peakbench.gate.session import ClientRequest, Session
from peakbench.mcp.listings import KINDS, RESOURCES, TOOLS, ListKind, ServerListing
from peakbench.mcp.rpc import ROOTS, VERSIONS, Message, RpcError, list_in, notification, part
from peakbench.system.process import ServerError
from peakbench.system.server_spec import WORKSPACE, ServerSpec
from peakbench.workspace.workspace import Workspace

log = logging.getLogger(__name__)
Listener = Callable[[ServerInstance, UpstreamConnection, Message], None]
_LISTING_KEPT_S = 24 * 3600
_RETRY_AFTER_S, _REFRESH_WAIT_S, _OPTIONAL_LIST_WAIT_S, _ROOTS_WAIT_S = 30, 5, 2, 10


class UpstreamServer:
    """One server of the config, with its lists and its instances. `listener` gets what it says unasked.

    With a `listing_key`, which stands for all that its lists may depend on, they are kept for later runs.
    """

    def __init__(
        self,
        spec: ServerSpec,
        costs: Costs,
        workspace: Workspace,
        queue: AdmissionQueue,
        listener: Listener,
        listing_key: object = None,
    ) -> None:
        self.spec, self.name, self.costs = spec, spec.name, costs
        self.workspace, self.queue = workspace, queue
        self.folder = Path(spec.cwd.replace(WORKSPACE, str(workspace.folder)))
        self._listener, self._listing_key = listener, listing_key
        self.main = ServerInstance(self)
        self.instances = [self.main]
        self.hello: Message = {}
        """What it is told about the client when it starts."""
        self.log_level: Any = None
        self.listing: ServerListing | None = None
        self.uses_roots = False
        """Whether it has ever asked for a client's roots."""
        self.failure: ServerError | None = None
        """Why its last start failed."""
        self.greeted, self.listed = asyncio.Event(), asyncio.Event()
        self.shown: set[ListKind] = set()
        """The lists that a client has been given, and so must be told to fetch again."""
        self._failed_at = self._listed_at = 0.0
        self._stale: set[ListKind] = set()
        self._survey: asyncio.Task[None] | None = None
        self._optional_lists: set[asyncio.Task[None]] = set()

    @property
    def opening_hello(self) -> Message:
        """`hello`, but without a probe for the stateless revision if the server is known to lack it."""
        known_old = self.listing and self.listing.greeting.get("protocolVersion") in VERSIONS
        version = self.hello["protocolVersion"]
        return self.hello | {"protocolVersion": min(version, VERSIONS[-1]) if known_old else version}

    def introduce(self, hello: Message) -> None:
        """Note a client. Servers are shared, so one that starts is told of every client's capabilities."""
        offered = {name: value for name, value in part(hello, "capabilities").items() if name != "tasks"}
        self.hello = (self.hello or hello) | {"capabilities": offered | part(self.hello, "capabilities")}
        for one in self.instances:
            connection = one.connection
            told = (
                offered if not connection or connection.stateless else part(connection.hello, "capabilities")
            )
            if untold := ", ".join(offered.keys() - told.keys()):
                if one.host.restartable and not one.host.calls:
                    one.stop()
                else:
                    log.warning(
                        "server %r began before a client offered %s, so may not use it", self.name, untold
                    )
        self.survey()

    def survey(self, anew: bool = False) -> None:
        """Find out what it offers: from an earlier run if that is recent, else by starting it."""
        if self.listing is None and self._listing_key:
            kept = recall(self._listing_path())
            if time.time() - kept.get("at", 0) < _LISTING_KEPT_S:
                self.listing, self.uses_roots = ServerListing(**kept["offer"]), kept.get("uses_roots", False)
                self.start_ended(None)
        wanted = (self.listing is None or anew) and not (self._survey and not self._survey.done())
        if wanted and (self.failure is None or time.monotonic() - self._failed_at > _RETRY_AFTER_S):
            self._survey = asyncio.create_task(self._start_when_admitted())

    async def refresh(self, kind: ListKind) -> None:
        """Bring a list up to date. A busy server may not answer, so it is asked only after a change."""
        connection, listing = self.main.connection, self.listing
        due = not self.main.host.calls and time.monotonic() - self._listed_at > 1
        if connection and listing and (kind in self._stale or (due and kind.method in listing.lists)):
            self._stale.discard(kind)
            try:
                answer = await asyncio.wait_for(connection.fetch_list(kind), _REFRESH_WAIT_S)
                listing.lists |= {} if "error" in answer else {kind.method: answer}
            except (ServerError, TimeoutError):
                self._stale.add(kind)
        elif kind is RESOURCES and listing and listing.items(kind) and not connection:
            self.survey(anew=True)  # Resources are data, which may have changed while it was stopped.
            await asyncio.wait(filter(None, [self._survey]), timeout=_REFRESH_WAIT_S)

    def separates(self, session: Session) -> bool:
        """Say whether this client may use only an instance that has its roots."""
        return self.uses_roots and not session.is_direct

    async def instance_for(self, request: ClientRequest) -> ServerInstance:
        """Choose the instance for a request. A server keeps one set of roots, so each set needs its own."""
        if not self.separates(session := request.session):
            return self.main
        roots = session.roots = await _roots_of(request)
        matching = [one for one in self.instances if one.roots == roots]
        if not (usable := matching or [one for one in self.instances if one.is_free_for(session)]):
            log.info("starting another instance of %r, for the roots of %s", self.name, session.name)
            self.instances += (usable := [ServerInstance(self)])
        usable[0].assign(session, roots)
        self.release(session, keep=usable[0])
        return usable[0]

    def release(self, session: Session, keep: ServerInstance | None = None) -> None:
        """Note that a client no longer uses its instances, and stop the extra ones that nobody needs."""
        for one in self.instances:
            if one is not keep and session in one.users:
                one.users.remove(session)
                if one is not self.main and one.is_free_for(session):
                    one.stop()

    async def close(self) -> None:
        for task in filter(None, [self._survey, *self._optional_lists]):
            task.cancel()
        await asyncio.gather(*(one.close() for one in self.instances))

    def hear(self, instance: ServerInstance, connection: UpstreamConnection, message: Message) -> None:
        self._stale.update(kind for kind in KINDS if kind.changed == message["method"])
        if message["method"] == ROOTS and not self.uses_roots:
            self.uses_roots = True
            self._save_listing()
        self._listener(instance, connection, message)

    async def read_listing(self, instance: ServerInstance, connection: UpstreamConnection) -> None:
        """Fetch the lists of a server that has just greeted. Only its tools are waited for to the end."""
        known, listing = self.listing, ServerListing(connection.greeting)
        self.listing = known or listing
        self.greeted.set()
        self._stale.clear()
        connection.set_log_level(self.log_level)
        try:  # Some servers have tools and forget to say so, so all are asked.
            listing.lists[TOOLS.method] = await connection.fetch_list(TOOLS)
            if listing.has("tools") and (error := part(listing.lists, TOOLS.method, "error")):
                raise ServerError(self.name, f"could not list its tools: {error.get('message')}")
        except BaseException:
            self.listing = known
            raise
        if instance is not self.main:
            return

        async def fetch(kind: ListKind) -> None:
            with suppress(ServerError):
                listing.lists[kind.method] = await connection.fetch_list(kind)
                if self._listed_at > began:  # It came late.
                    self._announce(connection, [kind])

        began, optional = time.monotonic(), [kind for kind in KINDS[1:] if listing.has(kind.capability)]
        tasks = {kind: asyncio.create_task(fetch(kind)) for kind in optional}
        self._optional_lists = set(tasks.values())
        if expected := [task for kind, task in tasks.items() if not known or kind.method in known.lists]:
            await asyncio.wait(expected, timeout=_OPTIONAL_LIST_WAIT_S)
        for kind in optional:
            if not tasks[kind].done() and tasks[kind] in expected:
                log.warning("server %r has not answered %s; it is used without that", self.name, kind.method)
        self.listing, self._listed_at = listing, time.monotonic()
        if listing != known:
            before = known or ServerListing({})
            self._announce(connection, [kind for kind in KINDS if listing.items(kind) != before.items(kind)])

    def start_ended(self, failure: ServerError | None) -> None:
        self.failure, self._failed_at = failure, time.monotonic()
        self.greeted.set()
        self.listed.set()
        if failure:
            self.report(failure)

    def report(self, error: ServerError) -> None:
        log.warning("%s", error)
        self.queue.recorder.server(self.name, "failed", error.cause)

    async def _start_when_admitted(self) -> None:
        call = self.queue.ask(self.main.host, NO_TOOL)
        with suppress(Refused, ServerError):
            await self.queue.enter(call)
            try:
                await self.main.ready()
            finally:
                self.queue.leave(call, "ok")

    def _announce(self, connection: UpstreamConnection, changed: list[ListKind]) -> None:
        self._save_listing()
        for method in dict.fromkeys(kind.changed for kind in changed if kind in self.shown):
            self._listener(self.main, connection, notification(method))

    def _save_listing(self) -> None:
        if self._listing_key and self.listing and TOOLS.method in self.listing.lists:
            kept = {"at": time.time(), "offer": asdict(self.listing), "uses_roots": self.uses_roots}
            remember(self._listing_path(), kept)

    def _listing_path(self) -> Path:
        """A server may offer other tools to another client, or in another folder."""
        client = [self.hello.get("protocolVersion"), self.hello.get("capabilities")]
        return place_for("offer", [self._listing_key, client, str(self.workspace.folder)])


async def _roots_of(request: ClientRequest) -> list[Any]:
    """Return a client's roots. A stateless client cannot announce a change, so it is asked each time."""
    session = request.session
    if (session.roots is None or session.stateless) and request.can_carry(ROOTS):
        try:
            return list_in(await asyncio.wait_for(request.ask(notification(ROOTS)), _ROOTS_WAIT_S), "roots")
        except (RpcError, TimeoutError):
            log.warning("%s did not give its roots, so servers are told that it has none", session.name)
    return session.roots or []
