"""A server written with the official SDK."""

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from pydantic import BaseModel

server = MCPServer("official", instructions="Count things.")


class Name(BaseModel):
    name: str


@server.tool()
async def count(to: int, context: Context) -> list[int]:
    for step in range(to):
        await context.report_progress(step, to)
    return list(range(to))


@server.tool()
async def greet(context: Context) -> str:
    return f"Hello, {(await context.elicit('Who is there?', Name)).data.name}"


@server.resource("notes://{topic}")
def note(topic: str) -> str:
    return topic.upper()


server.run()
