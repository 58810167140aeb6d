"""What a server offers: its greeting, and its lists of tools, prompts and resources."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from peakbench.mcp.rpc import Message, list_in, part

_MAX_PAGES = 1000


@dataclass(frozen=True)
class ListKind:
    """One of MCP's lists. Its items are under `key` in the result, and each is known by `identifier`."""

    method: str
    key: str
    capability: str
    identifier: str

    @property
    def changed(self) -> str:
        return f"notifications/{self.capability}/list_changed"

    @property
    def listen_flag(self) -> str:
        """The field by which `subscriptions/listen` asks for this list's changes."""
        return f"{self.capability}ListChanged"


TOOLS = ListKind("tools/list", "tools", "tools", "name")
PROMPTS = ListKind("prompts/list", "prompts", "prompts", "name")
RESOURCES = ListKind("resources/list", "resources", "resources", "uri")
TEMPLATES = ListKind("resources/templates/list", "resourceTemplates", "resources", "uriTemplate")
KINDS = (TOOLS, PROMPTS, RESOURCES, TEMPLATES)


@dataclass
class ServerListing:
    """All that the gate must know of a server to show it without starting it."""

    greeting: Message
    """Its result for `initialize`, or that of `server/discover` in the same form."""
    lists: dict[str, Message] = field(default_factory=dict)
    """By method, its answer: an error, or a result with all pages joined."""

    def has(self, capability: str) -> bool:
        return capability in part(self.greeting, "capabilities")

    def answers(self, kind: ListKind) -> bool:
        return "result" in part(self.lists, kind.method)

    def items(self, kind: ListKind) -> list[Message]:
        return list_in(part(self.lists, kind.method, "result"), kind.key)


async def fetch_pages(kind: ListKind, ask: Callable[[Message], Awaitable[Message]]) -> Message:
    """Return the answer to a list request with its pages joined. `ask` is given each page's parameters."""
    items: list[Message] = []
    cursors: list[str] = []
    while "error" not in (answer := await ask({"cursor": cursors[-1]} if cursors else {})):
        page = dict(part(answer, "result"))
        items += [one for one in list_in(page, kind.key) if isinstance(part(one).get(kind.identifier), str)]
        if (cursor := page.pop("nextCursor", None)) is None:  # An empty cursor is a cursor.
            return {"result": page | {kind.key: items}}
        if cursor in cursors or len(cursors) >= _MAX_PAGES:  # It would never end.
            distinct = {item[kind.identifier]: item for item in items}
            return {"result": page | {kind.key: list(distinct.values())}}
        cursors.append(cursor)
    return {"error": answer["error"]}
