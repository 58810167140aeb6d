import socket
import subprocess
import sys

import pytest

from peakbench.mcp.results import CallResult
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from tests.servers.support import HERE, in_loop, running, tiny

SDK_SERVER = str(HERE / "sdk_server.py")


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([sys.executable, SDK_SERVER, "http"], stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        finally:
            process.kill()


@in_loop
async def test_stdio(tmp_path):
    async with running(ServerSpec("sdk", sys.executable, (SDK_SERVER,), stateful=False), tmp_path) as server:
        assert server.tools["add"].input_schema["required"] == ["a", "b"]
        result, cost = await server.measure("add", {"a": 1, "b": 2})
        assert (result.structured, result.is_error) == ({"sum": 3}, False)
        assert cost.sample.demand["memory_mb"] < (await server.resident())["memory_mb"]
        assert (await server.call("add", {"a": "one"})).is_error


@in_loop
async def test_a_remote_server_is_timed_only(tmp_path, url):
    async with running(ServerSpec("sdk", url=url, headers={"X-Team": "blue"}), tmp_path) as server:
        result, cost = await server.measure("add", {"a": 1, "b": 2, "seconds": 0.1})
        assert result.data == {"sum": 3}
        assert cost.sample.duration_s >= 0.1
        assert (cost.sample.demand, await server.resident()) == ({}, {})
        assert cost.unmeasured["cpu"] == "the server is remote"
        assert (await server.call("header", {"name": "x-team"})).text == "blue"
        assert len((await server.call("big", {"mb": 10})).text) == 10 * 2**20


@in_loop
async def test_a_remote_failure_names_the_server_and_not_its_key(tmp_path, url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"http://127.0.0.1:{closed.getsockname()[1]}/mcp", f"{url}/wrong"):
            with pytest.raises(
                ServerError, match=r"'far' (could not be reached|answered HTTP 404).* at start"
            ) as failure:
                async with running(ServerSpec("far", url=f"{address}?key=hush"), tmp_path):
                    pass
            assert "hush" not in str(failure.value)


@in_loop
async def test_a_server_that_dies_of_the_probe_for_the_new_revision_is_probed_once(tmp_path):
    for _ in range(2):
        async with running(tiny("--die-of-probe"), tmp_path) as server:
            assert "echo" in server.tools
    assert (tmp_path / "probes").read_text() == "died\n"


def test_a_results_text_and_data():
    picture = {"type": "image", "data": "AA==", "mimeType": "image/png"}
    resource = {"type": "resource", "resource": {"uri": "file:///a", "text": "2]"}}
    result = CallResult([{"type": "text", "text": "[1,"}, picture, resource])
    assert (result.text, result.data) == ("[1,\n2]", [1, 2])
    assert CallResult([{"type": "text", "text": "done"}]).data is None
