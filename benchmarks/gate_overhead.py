"""What the gate adds to a call, and its idle size, beside FastMCP's proxy in front of the same server.

All three talk over stdio to one bare client, in alternating rounds. The gate admits, measures and learns.
"""

import json
import os
import statistics
import subprocess
import sys
import time

import psutil
from uv import find_uv_bin

from benchmarks.measuring import Finding, at_most
from peakbench.core.storage import cache_folder

FASTMCP = "4.2.10"
ROUNDS, CALLS, WARM_UP = 5, 100, 30
SERVER = """
from mcp.server import MCPServer
server = MCPServer("adder")
@server.tool()
def add(a: int, b: int) -> int:
    return a + b
server.run()
"""
PROXY = """
import json, sys
from fastmcp.server import create_proxy
create_proxy(json.load(open(sys.argv[1]))).run(show_banner=False)
"""


class Client:
    def __init__(self, command, env):
        self.process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL, env=env)
        self.sent = 0
        who = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=who)
        self.send(method="notifications/initialized")
        self.ask("tools/list")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.sent += 1
        self.send(id=self.sent, method=method, params=params)
        while "method" in (answer := json.loads(self.process.stdout.readline())):
            pass
        return answer["result"]

    def call_ms(self):
        began = time.perf_counter()
        result = self.ask("tools/call", name="add", arguments={"a": 2, "b": 3})
        took_s = time.perf_counter() - began
        assert result["content"][0]["text"] == "5", result
        return took_s * 1000

    def own_mb(self, server):
        """Everything in its tree but the server."""
        root = psutil.Process(self.process.pid)
        own = [process for process in (root, *root.children(recursive=True)) if process.cmdline() != server]
        return sum(process.memory_info().rss for process in own) / 2**20


def fastmcp_python():
    """In an environment of its own, which is installed once."""
    home = cache_folder("benchmarks") / f"fastmcp-{FASTMCP}"
    python, uv = home / "bin" / "python", find_uv_bin()
    if not (home / "bin" / "fastmcp").exists():
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, home], check=True)
        install = ["pip", "install", "--quiet", "--compile-bytecode", f"fastmcp=={FASTMCP}"]
        subprocess.run([uv, *install, "--python", python], check=True)
    return python


def measure(folder):
    server, config = [sys.executable, "-c", SERVER], folder / "servers.json"
    config.write_text(json.dumps({"mcpServers": {"adder": {"command": server[0], "args": server[1:]}}}))
    env = os.environ | {"PEAKBENCH_CACHE": str(folder), "FASTMCP_CHECK_FOR_UPDATES": "off"}
    clients = {
        "Direct": Client(server, env),
        "Gate": Client([sys.executable, "-m", "peakbench", "gate", config], env),
        "FastMCP proxy": Client([fastmcp_python(), "-c", PROXY, config], env),
    }
    times = {name: [] for name in clients}
    for count in (WARM_UP, *[CALLS] * ROUNDS):
        for name, client in clients.items():
            times[name] += [client.call_ms() for _ in range(count)]
    direct, *through = (statistics.quantiles(taken[WARM_UP:], n=100) for taken in times.values())
    _, ours_mb, theirs_mb = (client.own_mb(server) for client in clients.values())
    for client in clients.values():
        client.process.communicate()
    peer, added = f"FastMCP {FASTMCP}", [percentiles[49] - direct[49] for percentiles in through]
    work = f"The gate: median time added to a call of {direct[49]:.2f} ms"
    yield at_most(work, *added, 1 / 3, "{:.2f} ms", peer)
    ours_ms, theirs_ms = (percentiles[-1] for percentiles in through)
    yield Finding("The gate: 99th percentile of a call", f"{ours_ms:.2f} ms", f"{peer}: {theirs_ms:.2f} ms")
    yield Finding("The gate: idle memory", f"{ours_mb:.0f} MB", f"{peer}: {theirs_mb:.0f} MB")
