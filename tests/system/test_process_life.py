import asyncio
import json
import signal
import subprocess
import sys
import uuid

import psutil
import pytest

from peakbench.mcp.client import connect
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace
from tests.servers.support import TINY, either_way, eventually, in_loop, marked, need_sandbox, running, tiny
from tests.support import PEAKBENCH, need_program


@either_way
@in_loop
async def test_stopping_ends_a_lingering_server_and_its_detached_grandchild(tmp_path, sandbox):
    mark = uuid.uuid4().hex
    async with running(tiny("--linger", mark, sandbox=sandbox), tmp_path) as server:
        await server.call("detach", {"mark": mark})
        assert any(process.info["cmdline"][0] == "sh" for process in marked(mark))
    assert not marked(mark)


@pytest.mark.parametrize(
    ("how", "ending"), [("plain", "SIGKILL"), ("plain", "SIGINT"), ("sandbox", "SIGKILL"), ("npx", "SIGKILL")]
)
@pytest.mark.slow
def test_nothing_outlives_the_command(tmp_path, how, ending):
    mark = uuid.uuid4().hex
    command = [sys.executable, "-S", TINY, "--linger"]
    entry = {"peakbench": {"sandbox": how == "sandbox", "stateful": False}}
    if how == "sandbox":
        need_sandbox()
    if how == "npx":
        command = [need_program("npx"), "--offline", "--call", " ".join(command)]
        entry["env"] = {"npm_config_cache": str(tmp_path / "npm"), "npm_config_update_notifier": "false"}
    config = {"mcpServers": {"tiny": {"command": command[0], "args": command[1:], **entry}}}
    setup = [{"tool": "detach", "arguments": {"mark": mark}}]
    calls = [{"server": "tiny", "tool": "wait", "arguments": {"seconds": 600}, "setup": setup}]
    (tmp_path / "mcp.json").write_text(json.dumps(config))
    (tmp_path / "calls.json").write_text(json.dumps(calls))
    with subprocess.Popen(
        [*PEAKBENCH, "profile", "mcp.json", "--calls", "calls.json", "--out", "out.json"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as ours:
        try:
            eventually(lambda: marked(mark) or ours.poll() is not None)
            tree = psutil.Process(ours.pid).children(recursive=True)
            assert len(tree) >= 3
        finally:
            ours.send_signal(signal.Signals[ending])
        assert b"Traceback" not in ours.communicate()[1]
    eventually(lambda: not marked(mark) and not any(map(alive, tree)))


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@in_loop
async def test_a_banner_is_skipped_and_every_page_of_tools_is_listed(tmp_path):
    async with running(tiny("--banner"), tmp_path) as server:
        assert (await server.call("echo", {"a": "é\u2028", "b": None})).data == {"a": "é\u2028", "b": None}
        assert server.tools["echo"].description == "Returns its arguments."
        assert server.tools["echo"].read_only
        assert not server.tools["die"].read_only


@either_way
@in_loop
async def test_an_exit_at_start_gives_name_status_and_stderr(tmp_path, sandbox):
    async with Workspace(tmp_path) as workspace:
        with pytest.raises(ServerError, match=r"(?s)'tiny' exited with status 7 at start.*out of cheese"):
            await connect(tiny("--exit", sandbox=sandbox), workspace)


@in_loop
async def test_a_missing_program_or_folder_is_named(tmp_path):
    async with Workspace(tmp_path) as workspace:
        with pytest.raises(ServerError, match="no-such-program: No such file"):
            await connect(ServerSpec("lost", "no-such-program"), workspace)
        with pytest.raises(ServerError, match=r"could not start.*nowhere"):
            await connect(tiny(cwd="${workspace}/nowhere"), workspace)


@in_loop
@pytest.mark.slow
async def test_a_hang_at_start_is_bounded_and_ended(tmp_path):
    mark = uuid.uuid4().hex
    async with Workspace(tmp_path) as workspace:
        with pytest.raises(ServerError, match=r"(?s)no answer in 2 s at start.*waiting for a licence"):
            await connect(tiny("--hang", mark, startup_timeout_s=2), workspace)
        assert not marked(mark)


@in_loop
async def test_a_death_or_hang_in_a_call_leaves_other_servers_running(tmp_path):
    async with Workspace(tmp_path) as workspace:
        dying, hanging, well = await asyncio.gather(*(connect(tiny(), workspace) for _ in range(3)))
        with pytest.raises(ServerError, match="status 7 during die") as failure:
            await dying.call("die", {})
        assert (failure.value.status, failure.value.stderr) == (7, "out of cheese\n")
        with pytest.raises(ServerError, match="status 7"):
            await dying.call("echo", {})
        with pytest.raises(ServerError, match=r"no answer in 0\.1 s during wait"):
            await hanging.call("wait", {"seconds": 600}, timeout_s=0.1)
        assert hanging.process.status is not None
        assert (await well.call("read", {"path": "absent"})).is_error
        assert (await well.call("echo", {"a": 1})).data == {"a": 1}


@in_loop
async def test_ten_megabytes_pass_both_ways(tmp_path):
    text = "x" * 10 * 2**20
    async with running(tiny(), tmp_path) as server:
        assert (await server.call("echo", {"text": text})).data == {"text": text}


def test_all_but_the_client_imports_without_the_sdk():
    names = ("mcp.config", "workspace.workspace", "system.call_cost", "workflow.profiles")
    modules = ", ".join(f"peakbench.{name}" for name in names)
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'mcp' not in sys.modules"], check=True
    )


@either_way
@in_loop
async def test_kill_ends_the_whole_tree_with_no_warning(tmp_path, sandbox):
    mark = uuid.uuid4().hex
    async with running(tiny(sandbox=sandbox), tmp_path) as server:
        await server.call("detach", {"mark": mark})
        server.process.kill()
        assert await server.process.wait() == 128 + signal.SIGKILL
        assert not marked(mark)
