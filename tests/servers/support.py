import asyncio
import functools
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from peakbench.mcp.client import connect
from peakbench.system.sandbox import sandbox_problem
from peakbench.system.server_spec import ServerSpec, ServiceSpec
from peakbench.workspace.workspace import Workspace

HERE = Path(__file__).parent
TINY = str(HERE / "tiny_server.py")
SERVICE = ServiceSpec("pages", sys.executable, ("-S", str(HERE / "tiny_service.py")))
either_way = pytest.mark.parametrize("sandbox", [False, True], ids=["plain", "sandboxed"])


def need_sandbox():
    if problem := sandbox_problem():
        pytest.skip(f"needs a sandbox: {problem}")


def tiny(*flags, **fields):
    if fields.get("sandbox"):
        need_sandbox()
    return ServerSpec("tiny", sys.executable, ("-S", TINY, *flags), readable=(HERE,), **fields)


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


@asynccontextmanager
async def running(spec, folder):
    async with Workspace(folder) as workspace, await connect(spec, workspace) as server:
        yield server


def marked(mark):
    """The live processes whose command line holds `mark`."""
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
