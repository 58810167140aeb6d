"""What a server offers: its greeting, and its lists of tools, prompts and resources."""

import asyncio
from dataclasses import dataclass, field

from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.rpc import Message, part

_MOST_PAGES = 1000


@dataclass(frozen=True)
class ListKind:
    method: str
    key: str
    capability: str
    identifier: str

    @property
    def changed(self) -> str:
        return f"notifications/{self.capability}/list_changed"


TOOLS = ListKind("tools/list", "tools", "tools", "name")
PROMPTS = ListKind("prompts/list", "prompts", "prompts", "name")
RESOURCES = ListKind("resources/list", "resources", "resources", "uri")
TEMPLATES = ListKind("resources/templates/list", "resourceTemplates", "resources", "uriTemplate")
KINDS = (TOOLS, PROMPTS, RESOURCES, TEMPLATES)


@dataclass
class ServerListing:
    greeting: Message
    """Its result for `initialize`."""
    lists: dict[str, Message] = field(default_factory=dict)
    """By method, its answer: an error, or a result with all pages joined."""

    def has(self, capability: str) -> bool:
        return capability in part(self.greeting, "capabilities")

    def items(self, kind: ListKind) -> list[Message]:
        listed: list[Message] = part(self.lists, kind.method, "result").get(kind.key, [])
        return listed

    async def fill(self, connection: UpstreamConnection) -> None:
        # Some servers have tools and forget to say so.
        kinds = [kind for kind in KINDS if self.has(kind.capability) or kind is TOOLS]
        answers = await asyncio.gather(*(fetch_list(connection, kind) for kind in kinds))
        self.lists = {kind.method: answer for kind, answer in zip(kinds, answers, strict=True)}


async def fetch_list(connection: UpstreamConnection, kind: ListKind) -> Message:
    items: list[Message] = []
    cursors: list[str] = []
    while True:
        answer = await connection.ask(kind.method, {"cursor": cursors[-1]} if cursors else {})
        if "error" in answer:
            return {"error": answer["error"]}
        page = dict(part(answer, "result"))
        listed, cursor = page.get(kind.key), page.pop("nextCursor", None)
        items += [
            item
            for item in (listed if isinstance(listed, list) else [])
            if isinstance(part(item).get(kind.identifier), str)
        ]
        # An empty cursor is a cursor. One that comes again would never end.
        if cursor is None or cursor in cursors or len(cursors) >= _MOST_PAGES:
            unique = {item[kind.identifier]: item for item in items} if cursor is not None else None
            return {"result": page | {kind.key: items if unique is None else list(unique.values())}}
        cursors.append(cursor)
