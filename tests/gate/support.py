"""A bare MCP client that keeps every message it gets, and the real gate for it to talk to."""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.support import PEAKBENCH, ROOT

PATIENCE_S = 120
ABLE = {"roots": {"listChanged": True}, "sampling": {}, "elicitation": {}}


def full(name="a", *more, **declared):
    return _entry(Path(__file__).with_name("full_server.py"), [name, *map(str, more)], declared)


def tiny(*flags, **declared):
    return _entry(ROOT / "tests/servers/tiny_server.py", flags, declared)


def _entry(script, arguments, declared):
    return {"command": sys.executable, "args": ["-S", str(script), *arguments], "peakbench": declared}


def hello(version="2025-11-25", able=ABLE):
    return {"protocolVersion": version, "capabilities": able, "clientInfo": {"name": "test", "version": "1"}}


def eventually(condition):
    for _ in range(PATIENCE_S * 100):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


def data(answer):
    return answer["result"]["structuredContent"]


def error_text(answer):
    assert answer["result"]["isError"], answer
    return answer["result"]["content"][0]["text"]


class Client:
    def __init__(self, command, env, errors):
        self.errors = errors
        with errors.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=log, env=env)
        self.heard = []
        self._incoming = queue.Queue()
        self._ids = itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._incoming.put(json.loads(line))
        self._incoming.put(None)

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def begin(self, method, **params):
        self.send(id=(identifier := next(self._ids)), method=method, params=params)
        return identifier

    def begin_call(self, tool, **arguments):
        token = f"token {next(self._ids)}"
        return self.begin("tools/call", name=tool, arguments=arguments, _meta={"progressToken": token})

    def wait_for(self, wanted):
        for message in self.heard:
            if wanted(message):
                return message
        while (message := self._incoming.get(timeout=PATIENCE_S)) is not None:
            self.heard.append(message)
            if wanted(message):
                return message
        raise AssertionError(f"it exited: {self.errors.read_text()}")

    def answer(self, identifier):
        return self.wait_for(lambda message: "method" not in message and message["id"] == identifier)

    def told(self, method):
        return self.wait_for(lambda message: message.get("method") == method)

    def ask(self, method, **params):
        return self.answer(self.begin(method, **params))

    def call(self, tool, **arguments):
        return self.ask("tools/call", name=tool, arguments=arguments)

    def tools(self):
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def cancel(self, identifier):
        self.send(method="notifications/cancelled", params={"requestId": identifier})

    def greet(self, **options):
        self.greeting = self.ask("initialize", **hello(**options))
        self.send(method="notifications/initialized")
        return self

    def close(self):
        self.process.stdin.close()
        return self.process.wait(PATIENCE_S)


class Bench:
    """A folder with a config, a cache and the servers' journal."""

    def __init__(self, folder):
        self.folder, self.clients = folder, []
        self.journal = folder / "journal"
        self.journal.touch()
        self.env = os.environ | {"PEAKBENCH_CACHE": str(folder / "cache"), "JOURNAL": str(self.journal)}

    def command(self, servers, *options, demands=None, **profile):
        """`demands` are by tool, and like `profile` hold for every server."""
        (config := self.folder / "servers.json").write_text(json.dumps({"mcpServers": servers}))
        if demands is not None:
            tools = {tool: {"duration_s": 0.1, "demand": demand} for tool, demand in demands.items()}
            each = {"resident": {"memory_mb": 10}, "tools": tools} | profile
            profiles = self.folder / "profiles.json"
            profiles.write_text(json.dumps({"format": 1, "servers": dict.fromkeys(servers, each)}))
            options += ("--profiles", profiles)
        return [*PEAKBENCH, "gate", str(config), *map(str, options)]

    def run(self, command):
        self.clients.append(Client(command, self.env, self.folder / f"errors-{len(self.clients)}"))
        return self.clients[-1]

    def gate(self, servers, *options, **profile):
        return self.run(self.command(servers, *options, **profile)).greet()

    def http_gate(self, servers, *options, **profile):
        gate = self.run(self.command(servers, "--http", "0", *options, **profile))
        gate.url = eventually(lambda: gate.errors.read_text().partition("listening at ")[2].split()[:1])[0]
        return gate

    def events(self):
        return [json.loads(line) for line in self.journal.read_text().split("\n")[:-1]]

    def labels(self, wanted="start"):
        return [label for event, label, *_ in self.events() if event == wanted]

    def most_at_once(self, weigh=lambda label: 1):
        changes = [weigh(label) * (1 if event == "start" else -1) for event, label, *_ in self.events()]
        return max(itertools.accumulate(changes))

    def close(self):
        for client in self.clients:
            client.process.terminate()
            client.close()
            assert "Traceback" not in client.errors.read_text(), client.errors.read_text()
