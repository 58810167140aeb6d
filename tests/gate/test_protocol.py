"""The gate is invisible: what passes through it is what would have passed without it."""

import json
import re

import pytest

from peakbench.gate.routing import public_names
from tests.gate.support import data, full, tiny
from tests.support import outside_data

AWKWARD = {"half": "\ud83d", "big": 2**70, "none": None, "lines": "a\nb\u2028c", "small": 1e-300}


def converse(client):
    """Uses every feature. Only the ids of the server's own requests are the transport's to choose."""
    for method in ("ping", "tools/list", "prompts/list", "resources/list", "resources/templates/list", "x/y"):
        client.ask(method)
    client.ask("tools/call", name="mirror", arguments=AWKWARD, _meta={"progressToken": 7, "trace": "t"})
    client.call("absent")
    client.ask("prompts/get", name="greet")
    client.ask("completion/complete", ref={"type": "ref/prompt", "name": "greet"}, argument={})
    for uri in ("a://one", "a://items/3", "b://nowhere"):
        client.ask("resources/read", uri=uri)
    client.ask("resources/subscribe", uri="a://one")
    client.call("tell", method="notifications/resources/updated", params={"uri": "a://one"})
    client.ask("resources/unsubscribe", uri="a://one")
    client.ask("logging/setLevel", level="debug")
    client.call("tell", method="notifications/message", params={"level": "info", "data": AWKWARD})
    client.answer(client.begin_call("steps"))
    for method, reply in [
        ("roots/list", {"result": {"roots": [{"uri": "file:///work"}]}}),
        ("sampling/createMessage", {"result": {"model": "m", "content": AWKWARD}}),
        ("elicitation/create", {"error": {"code": -1, "message": "declined"}}),
    ]:
        call = client.begin_call("ask", method=method, params={"about": method})
        client.send(id=client.told(method).pop("id"), **reply)
        client.answer(call)
    client.send(method="notifications/roots/list_changed")
    client.call("grow")
    client.ask("tools/list")
    client.call("grown")
    client.call("heard")
    return client.heard


@pytest.mark.parametrize("version", ["2024-11-05", "2025-11-25"])
def test_direct_and_gated_conversations_match(bench, version):
    direct = bench.run([full()["command"], *full()["args"]]).greet(version=version)
    gated = bench.run(bench.command({"a": full()})).greet(version=version)
    assert converse(gated) == converse(direct)
    assert len(direct.heard) > 30


def test_several_servers_appear_as_one(bench):
    gate = bench.gate({"a": full("a"), "b.1": full("b"), "c": tiny("--tools=echo,wait,burn,spike,big")})
    assert "Use b well." in gate.greeting["result"]["instructions"]
    assert {"a__mirror", "b_1__mirror", "echo", "big"} <= gate.tools().keys()
    assert data(gate.call("b_1__mirror")) == {"server": "b", "params": {"name": "mirror", "arguments": {}}}
    assert "use a__mirror or b_1__mirror" in gate.call("mirror")["error"]["message"]
    assert "greet from b" in str(gate.ask("prompts/get", name="b_1__greet"))
    assert len(gate.ask("resources/list")["result"]["resources"]) == 2
    for uri in ("b://one", "b://items/3", "b://unlisted"):
        assert gate.ask("resources/read", uri=uri)["result"]["contents"] == [{"uri": uri, "text": "from b"}]
    completion = gate.ask("completion/complete", ref={"type": "ref/prompt", "name": "b_1__greet"})
    assert completion["result"]["completion"]["values"] == ["b", "greet"]
    gate.call("a__grow")
    gate.told("notifications/tools/list_changed")
    assert data(gate.call("grown"))["server"] == "a"
    assert len(json.loads(gate.call("big", mb=10)["result"]["content"][0]["text"])["text"]) == 10 * 2**20


def test_renamed_tools_are_distinct_and_acceptable_to_providers():
    owned = [("a", "x"), ("b", "x"), ("c", "a__x"), ("a.b", "y"), ("a_b", "y"), ("l" * 70, "y"), ("d", "p.q")]
    names = public_names(owned)
    assert len(set(names.values())) == len(owned)
    assert (names.pop(("c", "a__x")), names.pop(("d", "p.q"))) == ("a__x", "p.q")
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names.values())


def test_all_527_real_schemas_pass_through(bench):
    listing = json.loads((outside_data("livemcpbench") / "tools.json").read_text(encoding="utf-8"))
    offered = {name: server["tools"] for entry in listing for name, server in entry["tools"].items()}
    for number, tools in enumerate(offered.values()):
        (bench.folder / f"{number}.json").write_text(json.dumps(tools))
    gate = bench.gate({name: full(name, bench.folder / f"{n}.json") for n, name in enumerate(offered)})
    while len(shown := gate.tools()) < 527:  # On a busy machine the last servers join late.
        gate.heard.clear()
        gate.told("notifications/tools/list_changed")
    originals = [(server, tool) for server, tools in offered.items() for tool in tools]
    names = [tool["name"] for _, tool in originals]
    assert len(shown) == len(originals) == 527
    for (name, tool), (server, original) in zip(shown.items(), originals, strict=True):
        assert tool | {"name": original["name"]} == original
        assert (name == original["name"]) == (names.count(original["name"]) == 1)
        reached = data(gate.call(name))
        assert (reached["server"], reached["params"]["name"]) == (server, original["name"])


def test_bad_messages_get_errors_and_end_nothing(bench):
    gate = bench.run(bench.command({"a": full("a"), "b": full("b")}))
    assert gate.ask("server/discover")["error"]["code"] == -32601
    stateless = gate.ask("tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"})
    assert {"2025-11-25", "2026-07-28"} < set(stateless["error"]["data"]["supported"])
    assert gate.greet(version="2099-01-01").greeting["result"]["protocolVersion"] == "2025-11-25"
    gate.heard.clear()
    for line in (
        b"{",
        b"\xff",
        b"7",
        b"[]",
        b'{"id": {}, "method": "ping"}',
        b'{"id": [], "result": 1}',
        b"",
    ):
        gate.write(line)
    gate.send(method="notifications/cancelled", params={"requestId": [1]})
    assert gate.ask("tools/call", name=["a"])["error"]["code"] == -32602
    codes = [message["error"]["code"] for message in gate.heard if message["id"] is None]
    assert codes == [-32700, -32700, -32600, -32600, -32600]
    gate.write(b'[{"id": "x", "method": "ping"}, {"id": "y", "method": "ping"}]')
    assert [answer["id"] for answer in gate.wait_for(lambda message: isinstance(message, list))] == ["x", "y"]


def test_numbers_reach_the_server_as_they_were_written(bench):
    gate = bench.gate({"a": full()})
    numbers = '{"sum":1234567890.123456789012,"far":1e400}'
    params = f'{{"name":"line","arguments":{numbers}}}'
    gate.write(f'{{"jsonrpc":"2.0","id":"n","method":"tools/call","params":{params}}}'.encode())
    assert numbers in data(gate.answer("n"))["line"]


def test_a_server_that_starts_on_demand_has_its_roots_before_its_first_call(bench):
    for _ in range(2):
        gate = bench.gate({"a": full() | {"env": {"KEEP_ROOTS": "1"}}})
        call = gate.begin_call("roots")
        gate.send(id=gate.told("roots/list")["id"], result={"roots": [{"uri": "file:///project"}]})
        assert data(gate.answer(call))["roots"] == [{"uri": "file:///project"}]
        gate.close()


def test_a_resource_that_two_servers_have_is_read_from_the_one_that_was_listed(bench):
    gate = bench.gate({"staging": full("same"), "production": full("same")})
    uris = [resource["uri"] for resource in gate.ask("resources/list")["result"]["resources"]]
    assert uris == ["peakbench:staging/same://one", "peakbench:production/same://one"]
    assert gate.ask("resources/read", uri=uris[1])["result"]["contents"][0]["uri"] == uris[1]
    assert " or ".join(uris) in gate.ask("resources/read", uri="same://one")["error"]["message"]
