"""Showing several servers as one: the joined lists, and which server each name or URI belongs to."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from importlib.metadata import version
from urllib.parse import quote

from peakbench.core.storage import fingerprint
from peakbench.gate.forwarding import forward
from peakbench.gate.session import ClientRequest
from peakbench.gate.upstream import UpstreamServer
from peakbench.mcp.listings import RESOURCES, TEMPLATES, TOOLS, ListKind, fetch_pages
from peakbench.mcp.rpc import INTERNAL_ERROR, INVALID_PARAMS, Message, RpcError, list_in, part
from peakbench.mcp.stateless import for_handshake_client

_MAX_NAME_LENGTH = 64
_GREETING_WAIT_S, _LIST_WAIT_S = 4, 20
_CAPABILITIES: Message = {
    "tools": {"listChanged": True},
    "prompts": {"listChanged": True},
    "resources": {"listChanged": True},
    "logging": {},
    "completions": {},
}


def public_names(owned: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each server and name, return what the client sees: the name, unless another server has it too."""
    owners = Counter(name for _, name in set(owned))
    names = {pair: pair[1] for pair in owned if owners[pair[1]] == 1}
    taken = set(names.values())
    for pair in dict.fromkeys(owned):
        if pair not in names:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", "__".join(pair))  # All that every provider accepts.
            if name in taken or len(name) > _MAX_NAME_LENGTH:
                name = f"{name[: _MAX_NAME_LENGTH - 9]}_{fingerprint(pair)[:8]}"
            names[pair] = name
            taken.add(name)
    return names


def ambiguous_uri(uri: str, servers: Iterable[UpstreamServer]) -> RpcError:
    choices = " or ".join(_uri_prefix(server) + uri for server in servers)
    return RpcError(INVALID_PARAMS, f"Several servers have the resource {uri}; use {choices}")


class Directory:
    """Joins the servers' lists. A single server is shown as it is, and a slow one joins when it can."""

    def __init__(self, servers: Sequence[UpstreamServer], describe_costs: bool = False) -> None:
        self.servers, self._describe_costs = servers, describe_costs
        self.only = servers[0] if len(servers) == 1 else None
        self._routes: dict[tuple[ListKind, str], tuple[UpstreamServer, str]] = {}

    async def greeting(self, revision: str) -> Message:
        """Return the gate's result for `initialize`."""
        await self._wait_for((one.greeted for one in self.servers), _GREETING_WAIT_S)
        self._check_any_works()
        if self.only and self.only.listing:
            own = self.only.listing.greeting
            offered = {name: value for name, value in part(own, "capabilities").items() if name != "tasks"}
            spoken = min(revision, str(own.get("protocolVersion", revision)))
            return own | {"capabilities": offered, "protocolVersion": spoken}
        notes = [
            f"{one.name}: {text}"
            for one in self.servers
            if one.listing and (text := one.listing.greeting.get("instructions"))
        ]
        notes += [f"The server {one.name!r} {one.failure.cause}." for one in self.servers if one.failure]
        return {
            "protocolVersion": revision,
            "capabilities": self._capabilities(),
            "serverInfo": {"name": "peakbench-gate", "version": version("peakbench")},
        } | ({"instructions": "\n\n".join(notes)} if notes else {})

    async def listing(self, kind: ListKind, request: ClientRequest) -> Message:
        """Return the answer to a list request, with the items of all servers."""
        for one in self.servers:
            one.survey()
        await self._wait_for((one.listed for one in self.servers), _LIST_WAIT_S)
        answers = await asyncio.gather(*(_list_of(one, kind, request) for one in self.servers))
        self._check_any_works()
        own = answers[0] if self.only else {}
        listed = [
            (one, item)
            for one, answer in zip(self.servers, answers, strict=True)
            for item in list_in(part(answer, "result"), kind.key)
        ]
        shown = self._with_names(kind, listed) if kind.identifier == "name" else self._with_uris(kind, listed)
        return own if "error" in own else {"result": part(own, "result") | {kind.key: shown}}

    async def owner(self, kind: ListKind, name: str, request: ClientRequest) -> tuple[UpstreamServer, str]:
        """Return the server of a tool or prompt, and its name there."""
        if self.only:
            return self.only, name
        if (kind, name) not in self._routes:
            await self.listing(kind, request)
        if (kind, name) not in self._routes:
            meant = [shown for (of, shown), (_, own) in self._routes.items() if of is kind and own == name]
            hint = f"Several servers have it; use {' or '.join(meant)}." if meant else self._failures()
            raise RpcError(INVALID_PARAMS, f"Unknown {kind.key[:-1]}: {name}. {hint}".strip())
        return self._routes[kind, name]

    async def holders(self, uri: str) -> tuple[str, list[list[UpstreamServer]]]:
        """Return a resource's URI on its server, and the servers that may have it, the likeliest group first.

        One that a tool's result links to may be in no list.
        """
        if self.only:
            return uri, [[self.only]]
        for one in self.servers:
            if uri.startswith(prefix := _uri_prefix(one)):
                return uri.removeprefix(prefix), [[one]]
        await self._wait_for((one.listed for one in self.servers), _LIST_WAIT_S)
        able = [one for one in self.servers if one.listing and one.listing.has("resources")]
        if len(listing := [one for one in able if uri in _starts(one, RESOURCES)]) > 1:
            raise ambiguous_uri(uri, listing)
        likely = listing or [one for one in able if uri.startswith(_starts(one, TEMPLATES))]
        running = [one for one in able if one.main.connection]
        return uri, [likely] if likely else [running, [one for one in able if one not in running]]

    @cached_property
    def _first_asked_at(self) -> float:
        return time.monotonic()

    async def _wait_for(self, events: Iterable[asyncio.Event], limit_s: float) -> None:
        """Wait for the servers' events: among several, only until `limit_s` after the first request."""
        left_s = None if self.only else self._first_asked_at + limit_s - time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(left_s):
                for event in events:
                    await event.wait()

    def _failures(self) -> str:
        return "\n".join(str(one.failure) for one in self.servers if one.failure)

    def _check_any_works(self) -> None:
        if self.servers and all(one.failure and not one.listing for one in self.servers):
            raise RpcError(INTERNAL_ERROR, self._failures())

    def _with_names(self, kind: ListKind, listed: list[tuple[UpstreamServer, Message]]) -> list[Message]:
        names = public_names([(one.name, item["name"]) for one, item in listed])
        shown = []
        for one, item in listed:
            name = names[one.name, item["name"]]
            self._routes[kind, name] = one, item["name"]  # Old names stay: a model may have seen them.
            shown.append(item | {"name": name})
            if kind is TOOLS and self._describe_costs:
                cost = one.main.host.costs.describe(item["name"])
                shown[-1]["description"] = f"{item.get('description') or ''}\n\n{cost}".lstrip()
        return shown

    def _with_uris(self, kind: ListKind, listed: list[tuple[UpstreamServer, Message]]) -> list[Message]:
        """Put its server's prefix before each URI or template that another server could answer too."""
        owners = Counter(uri for _, uri in {(one, item[kind.identifier]) for one, item in listed})

        def is_shared(server: UpstreamServer, uri: str) -> bool:
            start = uri.partition("{")[0]
            others = [other for other in self.servers if other is not server]
            theirs = [
                one for other in others for one in _starts(other, TEMPLATES) + _starts(other, RESOURCES)
            ]
            is_within_template = any(start.startswith(_starts(other, TEMPLATES)) for other in others)
            return is_within_template or any(one.startswith(start) for one in theirs)

        shown = []
        for one, item in listed:
            uri = item[kind.identifier]
            shared = is_shared(one, uri) if kind is TEMPLATES else owners[uri] > 1
            shown.append(item | {kind.identifier: _uri_prefix(one) + uri} if shared else item)
        return shown

    def _capabilities(self) -> Message:
        unknown = any(not one.listing and not one.failure for one in self.servers)
        offered = [part(one.listing.greeting, "capabilities") for one in self.servers if one.listing]
        joined: Message = {}
        for name, ours in _CAPABILITIES.items():
            if unknown or name == "tools" or any(name in theirs for theirs in offered):
                flags = {flag: on for theirs in offered for flag, on in part(theirs, name).items() if on}
                joined[name] = flags | ours
        return joined


async def _list_of(server: UpstreamServer, kind: ListKind, request: ClientRequest) -> Message:
    """Return one server's answer to a list request, as this client should see it."""
    has_list = server.listing and server.listing.answers(kind)
    if kind is RESOURCES and has_list and server.separates(request.session):
        # Resources may be the files under a client's roots, so only its own instance can list them.
        answer = await fetch_pages(kind, partial(forward, server, request))
    else:
        await server.refresh(kind)
        answer = part(server.listing and server.listing.lists, kind.method)
    server.shown.add(kind)
    return answer if request.session.stateless else for_handshake_client(answer)


def _starts(server: UpstreamServer, kind: ListKind) -> tuple[str, ...]:
    """Return a server's URIs, or the fixed beginnings of its templates."""
    uris = (item[kind.identifier] for item in (server.listing.items(kind) if server.listing else ()))
    return tuple(uri.partition("{")[0] if kind is TEMPLATES else uri for uri in uris)


def _uri_prefix(server: UpstreamServer) -> str:
    return f"peakbench:{quote(server.name, safe='')}/"
