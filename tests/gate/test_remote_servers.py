"""The gate in front of a server on HTTP, which a small scripted server plays."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.gate.support import error_text


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["content-length"])))
        status, headers, result = 200, {}, {}
        if "id" not in message:
            status = 202
        elif message["method"] == "initialize":
            headers = {"mcp-session-id": str(next(self.server.sessions))}
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
        elif message["method"] == "tools/list":
            result = {"tools": [{"name": self.headers.get("x-team", "echo"), "inputSchema": {}}]}
        elif self.server.refusals:
            status, headers = self.server.refusals.pop()
        else:
            result = {"session": self.headers["mcp-session-id"], **message["params"]["arguments"]}
        body = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}) if status == 200 else ""
        self.send_response(status)
        for header in (headers | {"content-type": "application/json"}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def remote():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sessions, server.refusals = itertools.count(1), []
        server.entry = {"url": f"http://127.0.0.1:{server.server_port}/mcp"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_ended_session_is_renewed_a_refusal_is_named_and_half_an_emoji_passes(remote, bench):
    gate = bench.gate({"far": remote.entry})
    remote.refusals.append((404, {}))
    assert gate.call("echo", text="cut \ud83d")["result"] == {"session": "2", "text": "cut \ud83d"}
    remote.refusals.append((429, {"retry-after": "3600"}))
    told = error_text(gate.call("echo"))
    assert "429" in told and "3600" in told


def test_a_stored_list_is_not_shown_under_other_headers(remote, bench):
    for team in ("red", "blue"):
        gate = bench.gate({"far": remote.entry | {"headers": {"X-Team": team}}})
        assert list(gate.tools()) == [team]
        gate.close()
