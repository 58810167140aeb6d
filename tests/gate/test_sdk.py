"""The official client, which first tries the stateless revision, against the official server."""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters, types

SERVER = {"command": sys.executable, "args": [str(Path(__file__).with_name("sdk_server.py"))]}


async def converse(target, **options):
    progress = []

    async def note(done, total, message):
        if total:  # The gate's own notes, sent while a server starts, have none.
            progress.append(round(done))

    async def elicit(context, params):
        return types.ElicitResult(action="accept", content={"name": "Ada"})

    async with Client(target, elicitation_callback=elicit, **options) as client:
        return [
            client.instructions,
            await client.list_tools(),
            await client.call_tool("count", {"to": 3}, progress_callback=note),
            await client.call_tool("count", {"to": "many"}),
            await client.call_tool("greet"),
            await client.read_resource("notes://owls"),
            await client.list_prompts(),
            progress,
        ]


def test_the_sdk_gets_the_same_answers_directly_and_on_both_transports(bench):
    url = bench.http_gate({"official": SERVER}).url
    command, *args = bench.command({"official": SERVER})

    async def all_three():
        return await asyncio.gather(
            converse(StdioServerParameters(**SERVER), mode="legacy"),
            converse(StdioServerParameters(command=command, args=args, env=bench.env)),
            converse(url),
        )

    direct, on_stdio, on_http = asyncio.run(all_three())
    assert direct == on_stdio == on_http
    assert (direct[4].content[0].text, direct[-1]) == ("Hello, Ada", [0, 1, 2])
