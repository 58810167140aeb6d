"""Several clients on one gate, the SDK's own clients and servers, and who is let in."""

import asyncio
import itertools
import json
import socket
from urllib.parse import urlsplit

import httpx2
import pytest

from peakbench.traces import read_trace
from tests.gate.support import PATIENCE_S, data, error_text, eventually, full, hello

ROOM_FOR_ONE = ("--capacity", "memory_mb=200")
HEAVY = {"heavy": {"memory_mb": 120}}


class WebClient:
    """Every request has a connection of its own. It is far cheaper than a real library's pool."""

    def __init__(self, url):
        self.port, self.session, self.ids = urlsplit(url).port, "", itertools.count()

    async def open(self, verb="POST", **message):
        body = json.dumps({"jsonrpc": "2.0", **message}) if message else ""
        head = f"{verb} /mcp HTTP/1.0\r\nHost: localhost\r\nMcp-Session-Id: {self.session}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write((head + body).encode())
        return reader, writer

    async def post(self, **message):
        reader, writer = await self.open(**message)
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        self.session = head.partition("mcp-session-id: ")[2].split("\r\n")[0]
        return body and json.loads(body.rpartition("\ndata: ")[2])

    async def greet(self):
        await self.post(id="hello", method="initialize", params=hello())
        await self.post(method="notifications/initialized")
        return self

    def call_of(self, tool, **arguments):
        params = {"name": tool, "arguments": arguments, "_meta": {"progressToken": "same"}}
        return {"id": next(self.ids), "method": "tools/call", "params": params}


async def next_event(reader):
    await reader.readuntil(b"\ndata: ")
    return json.loads(await reader.readline())


@pytest.mark.slow
def test_a_thousand_calls_from_four_clients_share_one_budget_and_all_complete(bench):
    costs = {"heavy": 1500, "work": 400, "light": 100}
    demands = {tool: {"memory_mb": size} for tool, size in costs.items()}
    gate = bench.http_gate({"a": full("a"), "b": full("b")}, "--capacity", "memory_mb=4000", demands=demands)
    plan = list(zip(range(1000), itertools.cycle("ab"), itertools.cycle(costs), strict=False))

    async def burst():
        clients = [await WebClient(gate.url).greet() for _ in range(4)]
        await clients[0].post(id="list", method="tools/list")
        calls = [
            clients[n // 250].post(
                **clients[n // 250].call_of(f"{server}__{tool}", label=tool, until=str(bench.folder / "go"))
            )
            for n, server, tool in plan
        ]
        answers = asyncio.gather(*calls)
        await asyncio.to_thread(eventually, lambda: len(bench.labels()) > 3)
        await clients[0].post(id="behind them all", method="ping")
        (bench.folder / "go").touch()
        return await answers

    answers = asyncio.run(burst())
    assert [(answer["id"], data(answer)["server"]) for answer in answers] == [
        (n % 250, s) for n, s, _ in plan
    ]
    assert len({data(answer)["pid"] for answer in answers}) == 2
    assert len(bench.labels("end")) == 1000
    assert 3000 < bench.most_at_once(costs.get) <= 4000


def test_each_client_hears_only_its_own_and_an_abandoned_call_never_starts(bench):
    gate = bench.http_gate({"a": full()}, *ROOM_FOR_ONE, demands=HEAVY | {"ask": {}, "light": {}})
    go = bench.folder / "go"

    async def talk():
        one, two = await WebClient(gate.url).greet(), await WebClient(gate.url).greet()
        stream, keep = await two.open(**two.call_of("ask", method="sampling/createMessage"))
        await two.post(id=(await next_event(stream))["id"], result={"from": "two"})
        assert data(await next_event(stream))["result"] == {"from": "two"}
        keep.close()

        holder = asyncio.create_task(one.post(**one.call_of("heavy", label="holder", until=str(go))))
        await asyncio.to_thread(eventually, bench.labels)
        stream, connection = await two.open(**two.call_of("heavy", label="abandoned"))
        assert (await next_event(stream))["params"]["message"] == "Waiting for memory_mb"
        connection.close()
        unclear = await two.post(**two.call_of("ask", method="sampling/createMessage"))
        assert "Several clients" in data(unclear)["error"]["message"]
        go.touch()
        await holder
        await two.post(**two.call_of("heavy", label="next"))

        news, keep = await one.open("GET")
        await two.post(**two.call_of("grow"))
        assert (await next_event(news))["method"] == "notifications/tools/list_changed"
        keep.close()

    asyncio.run(talk())
    assert bench.labels() == ["holder", "next"]


def test_the_shares_of_clients_that_vanish_during_hanging_calls_come_back(bench):
    gate = bench.http_gate({"a": full()}, "--capacity", "cpu=2", demands={"work": {"cpu": 1}})

    async def talk():
        *leaving, staying = [await WebClient(gate.url).greet() for _ in range(3)]
        opened = [await one.open(**one.call_of("work", seconds=600)) for one in leaving]
        await asyncio.to_thread(eventually, lambda: len(bench.labels()) == 2)
        for _, connection in opened:
            connection.transport.abort()
        return await asyncio.wait_for(staying.post(**staying.call_of("work")), PATIENCE_S)

    assert data(asyncio.run(talk()))["server"] == "a"


def test_a_server_that_may_be_restarted_learns_what_a_later_client_can_do(bench):
    gate = bench.http_gate({"a": full(stateful=False)})

    async def capabilities_heard_by_the_server(able):
        client = WebClient(gate.url)
        await client.post(id="hello", method="initialize", params=hello(able=able))
        return data(await client.post(**client.call_of("heard")))["hello"]["capabilities"]

    for able in ({}, {"elicitation": {}}):
        assert asyncio.run(capabilities_heard_by_the_server(able)) == able


def test_clients_with_different_roots_each_see_their_own(bench):
    gate = bench.http_gate({"a": full() | {"env": {"KEEP_ROOTS": "1"}}}, "--trace", bench.folder / "traces")

    async def roots_seen_by(client, own):
        stream, connection = await client.open(**client.call_of("roots"))
        head = await stream.readuntil(b"\r\n\r\n")
        message = await next_event(stream) if b"event-stream" in head else json.loads(await stream.read())
        while "method" in message:
            if message["method"] == "roots/list":
                await client.post(id=message["id"], result={"roots": [{"uri": own}]})
            message = await next_event(stream)
        connection.close()
        return [root["uri"] for root in data(message)["roots"]]

    async def talk():
        clients = {f"file:///{name}": await WebClient(gate.url).greet() for name in ("one", "two")}
        for _ in range(2):
            for own, client in clients.items():
                assert await roots_seen_by(client, own) == [own]

    asyncio.run(talk())
    assert len(read_trace(next((bench.folder / "traces").iterdir())).calls) == 4


@pytest.mark.parametrize("token", ["", "s3cret"])
def test_origin_host_token_and_session_are_checked(bench, token):
    bench.env["PEAKBENCH_GATE_TOKEN"] = token
    url = bench.http_gate({"a": full()}).url
    assert urlsplit(url).hostname == "127.0.0.1"
    greeting = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello()}
    with httpx2.Client(
        headers={"Authorization": f"Bearer {token or 'none'}"}, timeout=120, trust_env=False
    ) as web:

        def status(**headers):
            return web.post(url, json=greeting, headers=headers).status_code

        assert status(Origin="http://localhost:3000") == 200
        for origin in ("https://example.org", "http://localhost.example.org", "null", "http://["):
            assert status(Origin=origin) == 403
        assert status(Host="example.org") == (200 if token else 403)
        assert status(Authorization="Bearer wrong") == (401 if token else 200)
        assert web.post(url, content=json.dumps(greeting)).status_code == 415
        session = {"Mcp-Session-Id": web.post(url, json=greeting).headers["mcp-session-id"]}
        assert status(**session, **{"MCP-Protocol-Version": "1999-01-01"}) == 400
        assert web.delete(url, headers=session).status_code == 200
        assert status(**session) == 404


def test_a_remote_server_is_relayed_and_its_loss_is_reported(bench):
    remote = bench.http_gate({"a": full()})
    with socket.socket() as unused:  # Ours, and not listening.
        unused.bind(("127.0.0.1", 0))
        down = f"http://127.0.0.1:{unused.getsockname()[1]}/mcp?key=secret"
        gate = bench.gate({"far": {"url": remote.url}, "down": {"url": down}})
        told = gate.call("absent")["error"]["message"]
    assert "'down' could not be reached" in told and "secret" not in told
    call = gate.begin_call("ask", method="elicitation/create")
    gate.send(id=gate.told("elicitation/create")["id"], result={"action": "decline"})
    assert data(gate.answer(call))["result"] == {"action": "decline"}
    assert gate.call("mirror")["result"]["unheard-of"] == [None]
    call = gate.begin_call("work", until=str(bench.folder / "never"))
    eventually(bench.labels)
    remote.process.kill()
    answer = gate.answer(call)
    assert "error" in answer or "'far'" in error_text(answer)
