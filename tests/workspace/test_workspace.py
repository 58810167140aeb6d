import socket
import subprocess
import sys
from pathlib import Path

from peakbench.mcp.client import connect
from peakbench.workspace.workspace import Workspace
from tests.servers.support import SERVICE, TINY, either_way, in_loop, running, tiny


@either_way
@in_loop
async def test_a_server_starts_in_the_workspace_with_few_variables(tmp_path, sandbox, monkeypatch):
    monkeypatch.setenv("PRIVATE_NOTE", "ours")
    folder = tmp_path / "my files"
    folder.mkdir()
    async with running(
        tiny("${workspace}/a", env={"DB": "${workspace}/b"}, sandbox=sandbox), folder
    ) as server:
        seen = (await server.call("surroundings", {})).data
    assert (seen["cwd"], seen["argv"], seen["env"]["DB"]) == (str(folder), [f"{folder}/a"], f"{folder}/b")
    assert "PRIVATE_NOTE" not in seen["env"]
    assert (seen["env"].get("HOME") != str(Path.home())) == sandbox


@in_loop
async def test_a_sandboxed_server_writes_only_to_its_own_folders(tmp_path):
    folder, model = tmp_path / "workspace", tmp_path / "model"
    folder.mkdir()
    model.mkdir()
    (model / "weights").write_text("1 2 3")
    async with running(tiny(sandbox=True, home_links={".cache/model": model}), folder) as server:
        home = Path((await server.call("surroundings", {})).data["env"]["HOME"])
        assert (await server.call("read", {"path": f"{home}/.cache/model/weights"})).data["text"] == "1 2 3"
        for path in ("note", f"{home}/note"):
            assert not (await server.call("write", {"path": path, "text": "hello"})).is_error
        assert "Read-only" in (await server.call("write", {"path": f"{model}/weights"})).text
    assert (folder / "note").read_text() == "hello"
    assert not home.exists()


@in_loop
async def test_the_servers_of_a_workspace_share_a_network_that_is_theirs_alone(tmp_path):
    spec = tiny(sandbox=True, service=SERVICE)
    async with Workspace(tmp_path) as one, Workspace(tmp_path) as other:
        first, second = await connect(spec, one), await connect(spec, one)
        stranger = await connect(tiny(sandbox=True), other)
        for server in (first, second):
            assert (await server.call("fetch", {"path": "1"})).data["bytes"] == 2**20
        assert one.quotas == "pages=5/10s"
        assert [await one.usage(), await one.take_usage(), await one.usage()] == [
            {"pages": n} for n in (2, 2, 0)
        ]
        url = (await first.call("surroundings", {})).data["env"]["PEAKBENCH_SERVICE_URL"]
        with socket.create_server(("127.0.0.1", 0)) as ours:
            for port in (int(url.rpartition(":")[2]), ours.getsockname()[1]):
                assert "refused" in (await stranger.call("fetch", {"port": port})).text


def test_without_bubblewrap_it_says_so_and_runs(tmp_path):
    script = f"""
import asyncio, pathlib, sys
from peakbench.system.sandbox import sandbox_problem
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace
async def main():
    async with Workspace(pathlib.Path()) as workspace:
        server = await workspace.spawn(ServerSpec("tiny", sys.executable, ({TINY!r}, "--exit"), sandbox=True))
        print(sandbox_problem(), await server.wait())
asyncio.run(main())
"""
    said = subprocess.check_output([sys.executable, "-c", script], env={"PATH": str(tmp_path)}, text=True)
    assert said.startswith("bubblewrap is not installed, so servers run without a sandbox")
    assert said.endswith(" 7\n")
