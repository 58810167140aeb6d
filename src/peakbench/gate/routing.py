"""Showing several servers as one: the joined lists, and which server each name or URI belongs to."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from peakbench.core.storage import fingerprint
from peakbench.gate.listings import RESOURCES, TEMPLATES, TOOLS, ListKind
from peakbench.gate.rpc import INTERNAL_ERROR, INVALID_PARAMS, VERSIONS, Message, RpcError, part
from peakbench.gate.upstream import UpstreamServer

_LONGEST_NAME = 64
_GREETING_WAIT_S, _LIST_WAIT_S = 4, 20
_CAPABILITIES: Message = {
    "tools": {"listChanged": True},
    "prompts": {"listChanged": True},
    "resources": {"listChanged": True},
    "logging": {},
    "completions": {},
}


def public_names(owned: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each server and name, what the client sees: the name, unless another server has it too."""
    owners = Counter(name for _, name in set(owned))
    names = {pair: pair[1] for pair in owned if owners[pair[1]] == 1}
    taken = set(names.values())
    for pair in dict.fromkeys(owned):
        if pair not in names:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", "__".join(pair))  # All that every provider accepts.
            if name in taken or len(name) > _LONGEST_NAME:
                name = f"{name[: _LONGEST_NAME - 9]}_{fingerprint(pair)[:8]}"
            names[pair] = name
            taken.add(name)
    return names


class Directory:
    """In front of one server, it shows that server as it is. A slow one among several joins when it can."""

    def __init__(self, upstreams: Sequence[UpstreamServer], describe_costs: bool = False) -> None:
        self.upstreams, self._describe_costs = upstreams, describe_costs
        self.only = upstreams[0] if len(upstreams) == 1 else None
        self._routes: dict[tuple[ListKind, str], tuple[UpstreamServer, str]] = {}
        self._patient_until: float | None = None

    async def greeting(self, asked_version: str) -> Message:
        if self._patient_until is None:
            self._patient_until = asyncio.get_running_loop().time() + _LIST_WAIT_S
        await _all_set((one.greeted for one in self.upstreams), None if self.only else _GREETING_WAIT_S)
        if all(one.failure and not one.offer for one in self.upstreams):
            raise RpcError(INTERNAL_ERROR, self.failures())
        if self.only and self.only.offer:
            own = self.only.offer.greeting
            offered = {name: value for name, value in part(own, "capabilities").items() if name != "tasks"}
            spoken = min(asked_version, str(own.get("protocolVersion", asked_version)))
            return own | {"capabilities": offered, "protocolVersion": spoken}
        notes = [
            f"{one.name}: {text}"
            for one in self.upstreams
            if one.offer and (text := one.offer.greeting.get("instructions"))
        ]
        notes += [f"The server {one.name!r} {one.failure.cause}." for one in self.upstreams if one.failure]
        return {
            "protocolVersion": asked_version,
            "capabilities": self._capabilities(),
            "serverInfo": {"name": "peakbench-gate", "version": version("peakbench")},
        } | ({"instructions": "\n\n".join(notes)} if notes else {})

    async def listing(self, kind: ListKind) -> Message:
        for one in self.upstreams:
            one.survey()
        wait_s = None if self.only else (self._patient_until or 0) - asyncio.get_running_loop().time()
        await _all_set((one.listed for one in self.upstreams), wait_s)
        await asyncio.gather(*(self._bring_up_to_date(one, kind) for one in self.upstreams))
        if all(one.failure and not one.offer for one in self.upstreams):
            raise RpcError(INTERNAL_ERROR, self.failures())
        for one in self.upstreams:
            one.shown.add(kind)
        own = part(self.only.offer.lists, kind.method) if self.only and self.only.offer else {}
        return own if "error" in own else {"result": part(own, "result") | {kind.key: self._joined(kind)}}

    async def owner(self, kind: ListKind, name: str) -> tuple[UpstreamServer, str]:
        """The server of a tool or prompt, and its name there."""
        if self.only:
            return self.only, name
        if (kind, name) not in self._routes:
            await self.listing(kind)
        if (kind, name) not in self._routes:
            meant = [shown for (of, shown), (_, own) in self._routes.items() if of is kind and own == name]
            hint = f"Several servers have it; use {' or '.join(meant)}." if meant else self.failures()
            raise RpcError(INVALID_PARAMS, f"Unknown {kind.key[:-1]}: {name}. {hint}".strip())
        return self._routes[kind, name]

    async def holders(self, uri: str) -> list[UpstreamServer]:
        """The servers that may have a resource. One that a tool's result links to may be in no list."""
        if self.only:
            return [self.only]
        await _all_set((one.listed for one in self.upstreams), _GREETING_WAIT_S)
        offers = {one: one.offer for one in self.upstreams if one.offer and one.offer.has("resources")}
        listing = [one for one in offers if any(item["uri"] == uri for item in offers[one].items(RESOURCES))]
        matching = [
            one
            for one in offers
            if any(
                uri.startswith(item["uriTemplate"].partition("{")[0]) for item in offers[one].items(TEMPLATES)
            )
        ]
        return listing or matching or sorted(offers, key=lambda one: one.connection is None)

    def failures(self) -> str:
        return "\n".join(str(one.failure) for one in self.upstreams if one.failure)

    async def _bring_up_to_date(self, one: UpstreamServer, kind: ListKind) -> None:
        if kind is RESOURCES and one.offer and one.offer.items(kind) and not one.connection:
            await one.wake()  # Resources are data, which may have changed while it was stopped.
        else:
            await one.refresh(kind)

    def _joined(self, kind: ListKind) -> list[Message]:
        listed = [(one, item) for one in self.upstreams if one.offer for item in one.offer.items(kind)]
        if kind.identifier != "name":
            return [item for _, item in listed]
        names = public_names([(one.name, item["name"]) for one, item in listed])
        shown = []
        for one, item in listed:
            name = names[one.name, item["name"]]
            self._routes[kind, name] = one, item["name"]  # Old names stay: a model may have seen them.
            shown.append(item | {"name": name})
            if kind is TOOLS and self._describe_costs:
                cost = one.host.costs.describe(item["name"])
                shown[-1]["description"] = f"{item.get('description') or ''}\n\n{cost}".lstrip()
        return shown

    def _capabilities(self) -> Message:
        unknown = any(not one.offer and not one.failure for one in self.upstreams)
        offered = [part(one.offer.greeting, "capabilities") for one in self.upstreams if one.offer]
        joined: Message = {}
        for name, ours in _CAPABILITIES.items():
            if unknown or name == "tools" or any(name in theirs for theirs in offered):
                flags = {flag: on for theirs in offered for flag, on in part(theirs, name).items() if on}
                joined[name] = flags | ours
        return joined


def spoken_version(asked: object) -> str:
    return str(asked) if asked in VERSIONS else VERSIONS[-1]


async def _all_set(events: Iterable[asyncio.Event], timeout_s: float | None) -> None:
    if waits := [asyncio.create_task(event.wait()) for event in events if not event.is_set()]:
        try:
            await asyncio.wait(waits, timeout=timeout_s)
        finally:
            for wait in waits:
                wait.cancel()
