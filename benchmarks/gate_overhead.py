"""What the gate and `wrap` add to a call, beside FastMCP's proxy; and what `admit` and the daemon cost.

All talk over stdio to one bare client, in alternating rounds. Our calls are admitted, measured and learned.
"""

import json
import os
import statistics
import subprocess
import sys
import time

import psutil
from uv import find_uv_bin

from benchmarks.measuring import PEAKBENCH, Finding, at_most, under
from peakbench.core.storage import cache_folder

FASTMCP = "4.2.10"
ROUNDS, CALLS, WARM_UP, IDLE_S = 10, 100, 30, 15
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


def admit_overhead(env):
    commands = [[PEAKBENCH, "admit", "--", "true"], ["true"], [sys.executable, "-c", ""]]
    times = [[] for _ in commands]
    for _ in range(50):
        for command, taken in zip(commands, times, strict=True):
            began = time.perf_counter()
            subprocess.run(command, env=env, check=True)
            taken.append(1000 * (time.perf_counter() - began))
    admitted, direct, python = map(statistics.median, times)
    yield at_most(
        "`admit`: time added to a command", admitted - direct, python, 3, "{:.1f} ms", "Python's start"
    )


def idle_daemon(env):
    """Measures it while a wrapped server is connected, and then ends it."""
    daemon = psutil.Process(json.loads(subprocess.check_output([PEAKBENCH, "top", "--json"], env=env))["pid"])
    time.sleep(2)
    began_s = sum(daemon.cpu_times()[:2])
    time.sleep(IDLE_S)
    cpu_s, size_mb = sum(daemon.cpu_times()[:2]) - began_s, daemon.memory_info().rss / 2**20
    daemon.terminate()
    yield under("The daemon: idle memory", size_mb, 50, "{:.0f} MB")
    yield under(f"The daemon: CPU time in {IDLE_S} idle seconds", cpu_s, 0.02, "{:.2f} s")


def measure(folder):
    server, config = [sys.executable, "-c", SERVER], folder / "servers.json"
    config.write_text(json.dumps({"mcpServers": {"adder": {"command": server[0], "args": server[1:]}}}))
    env = os.environ | {"PEAKBENCH_CACHE": str(folder), "FASTMCP_CHECK_FOR_UPDATES": "off"}
    clients = {
        "Direct": Client(server, env),
        "Gate": Client([sys.executable, "-m", "peakbench", "gate", config], env),
        "Wrap": Client([PEAKBENCH, "wrap", "--", *server], env),
        "FastMCP proxy": Client([fastmcp_python(), "-c", PROXY, config], env),
    }
    times = {name: [] for name in clients}
    for count in (WARM_UP, *[CALLS] * ROUNDS):
        for name, client in clients.items():
            times[name] += [client.call_ms() for _ in range(count)]
    direct, *through = (statistics.quantiles(taken[WARM_UP:], n=100) for taken in times.values())
    _, ours_mb, _, theirs_mb = (client.own_mb(server) for client in clients.values())
    wrap_mb = psutil.Process(clients["Wrap"].process.pid).memory_full_info().pss / 2**20
    of_daemon = [*admit_overhead(env), *idle_daemon(env)]
    for client in clients.values():
        client.process.communicate()
    peer, work = f"FastMCP {FASTMCP}", f"median time added to a call of {direct[49]:.2f} ms"
    by_gate, by_wrap, by_peer = (percentiles[49] - direct[49] for percentiles in through)
    yield at_most(f"The gate: {work}", by_gate, by_peer, 1 / 3, "{:.2f} ms", peer)
    ours_ms, _, theirs_ms = (percentiles[-1] for percentiles in through)
    yield Finding("The gate: 99th percentile of a call", f"{ours_ms:.2f} ms", f"{peer}: {theirs_ms:.2f} ms")
    yield Finding("The gate: idle memory", f"{ours_mb:.0f} MB", f"{peer}: {theirs_mb:.0f} MB")
    yield at_most(f"`wrap`: {work}", by_wrap, by_peer, 1 / 5, "{:.2f} ms", peer)
    yield under("`wrap`: memory (PSS)", wrap_mb, 10, "{:.1f} MB")
    yield from of_daemon
