"""A server written with the official SDK."""

from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from pydantic import BaseModel

server = MCPServer("official", instructions="Count things.")


class Name(BaseModel):
    name: str


@server.tool()
async def count(to: int, context: Context) -> list[int]:
    for step in range(to):
        await context.report_progress(step, to)
    return list(range(to))


def ask_name() -> Elicit[Name]:
    return Elicit("Who is there?", Name)


@server.tool()
async def greet(who: Annotated[Name, Resolve(ask_name)]) -> str:
    return f"Hello, {who.name}"


@server.resource("notes://{topic}")
def note(topic: str) -> str:
    return topic.upper()


server.run()
