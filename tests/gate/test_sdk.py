"""The official client, which first tries the stateless revision, against the official server."""

import asyncio
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, types

from tests.gate.support import full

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
            client.protocol_version,
            client.instructions,
            await client.list_tools(),
            await client.call_tool("count", {"to": 3}, progress_callback=note),
            await client.call_tool("count", {"to": "many"}),
            await client.call_tool("greet"),
            await client.read_resource("notes://owls"),
            await client.list_prompts(),
            progress,
        ]


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_sdk_gets_the_same_answers_directly_and_on_both_transports(bench, mode, revision):
    url = bench.http_gate({"official": SERVER}).url
    command, *args = bench.command({"official": SERVER})
    targets = (
        StdioServerParameters(**SERVER),
        StdioServerParameters(command=command, args=args, env=bench.env),
    )

    async def all_three():
        return await asyncio.gather(*(converse(target, mode=mode) for target in (*targets, url)))

    direct, on_stdio, on_http = asyncio.run(all_three())
    assert direct == on_stdio == on_http
    assert (direct[0], direct[5].content[0].text, direct[-1]) == (revision, "Hello, Ada", [0, 1, 2])


@pytest.mark.slow
@pytest.mark.parametrize("modes", [("auto", "legacy"), ("legacy", "auto")])
def test_a_request_for_input_is_translated_between_the_revisions(bench, modes):
    url = bench.http_gate({"official": SERVER, "other": full()}).url
    for mode in modes:  # The first client's revision is the one in which the server is started.
        assert asyncio.run(converse(url, mode=mode))[5].content[0].text == "Hello, Ada"
