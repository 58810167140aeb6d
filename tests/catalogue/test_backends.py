"""Back ends: a real web server in that role, and PostgreSQL where it is installed."""

import asyncio
import json
import subprocess
import sys
from urllib.error import URLError
from urllib.request import urlopen

import pytest

from peakbench.catalogue import with_backend
from peakbench.mcp.client import connect
from peakbench.workspace.workspace import Workspace
from tests.catalogue.installed import installed_server

WEB = [sys.executable, "-u", "-m", "http.server", "-b", "127.0.0.1", "-d", "${data}", "${port}"]


def launch(folder, backend_command, *server):
    (folder / "data").mkdir(exist_ok=True)
    (folder / "data/page").write_text("prepared")
    backend = {"name": "Web", "command": backend_command, "ready": "Serving", "data": str(folder / "data")}
    backend |= {"refuses_root": False, "stop_signal": "SIGKILL"}
    command = [sys.executable, "-I", "-S", with_backend.__file__, json.dumps(backend), *server]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, env={"TMPDIR": str(folder), "PORT": "${port}"}, **pipes)


def test_copies_run_at_once_and_leave_nothing_however_they_end(tmp_path):
    copies = [launch(tmp_path, WEB, "/bin/sh", "-c", "echo $PORT; read _; exit 7") for _ in range(2)]
    urls = {f"http://127.0.0.1:{int(copy.stdout.readline())}/page" for copy in copies}
    for url in urls:
        with urlopen(url) as response:
            assert response.read() == b"prepared"
    copies[1].terminate()
    for copy in copies:
        copy.communicate()
    assert (len(urls), [copy.returncode for copy in copies]) == (2, [7, 143])
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
    for url in urls:
        with pytest.raises(URLError):
            urlopen(url)


def test_a_back_end_that_fails_is_named_with_its_log(tmp_path):
    failing = launch(tmp_path, ["/bin/sh", "-c", "echo disk is full"], "/bin/echo", "started")
    assert failing.communicate() == ("", "disk is full\nThe back end, Web, did not start.\n")
    assert failing.returncode == 1


@pytest.mark.full
def test_each_postgres_has_its_own_data_and_its_cost_is_counted(tmp_path):
    async def talk():
        async with Workspace(tmp_path) as workspace:
            one, other = await asyncio.gather(*(connect(spec, workspace) for _ in range(2)))
            await one.call("execute_sql", {"sql": "CREATE TABLE t AS SELECT repeat('x', 50000000) AS x"})
            query = {"sql": "SELECT left(x, 2000000), length(upper(x)) FROM t"}
            return await one.measure("execute_sql", query), await other.call("execute_sql", query)

    spec = installed_server("postgres")
    (result, cost), elsewhere = asyncio.run(talk())
    assert (result.is_error, elsewhere.is_error) == (False, True)
    assert cost.sample.demand["memory_mb"] > 50
    assert cost.sample.demand["network_mb_s"] * max(cost.sample.duration_s, 0.1) > 1.8
