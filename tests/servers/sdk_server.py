"""A server on the official SDK: on stdio, or with `http` on a free loopback port, which it prints."""

import socket
import sys
from typing import Annotated

import anyio
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from pydantic import BaseModel

server = MCPServer("sdk")


@server.tool()
async def add(a: int, b: int, seconds: float = 0) -> dict[str, int]:
    """Adds two numbers."""
    await anyio.sleep(seconds)
    return {"sum": a + b}


@server.tool()
def big(mb: int) -> str:
    return "x" * mb * 2**20


@server.tool()
def header(name: str, context: Context) -> str:
    return context.request_context.request.headers[name]


class Name(BaseModel):
    name: str


def ask_name() -> Elicit[Name]:
    return Elicit("Who is there?", Name)


@server.tool()
def greet(who: Annotated[Name, Resolve(ask_name)], context: Context) -> str:
    """Asks its user, and notes the answer with the revision in use."""
    with open("greeted.txt", "a") as file:  # noqa: PTH123
        print(who.name, context.request_context.protocol_version, file=file)
    return f"Hello, {who.name}"


if "http" in sys.argv:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
else:
    server.run()
