"""A real MCP server on stdio, from the standard library alone, that uses every part of the protocol.

    full_server.py NAME [FILE]      FILE holds further tools to list, as JSON.

Each request has a thread. `work` appends its start and its end to the file named by JOURNAL. The method in
NEVER_ANSWER gets no answer, and with KEEP_ROOTS it asks for the roots once, as it starts.
"""

import itertools
import json
import mmap
import os
import queue
import sys
import threading
import time

NAME = sys.argv[1]
WRITING = threading.Lock()
ANSWERS, CANCELLED, HEARD, KEPT, HELLO, ROOTS = {}, {}, [], [], {}, {}
IDS = itertools.count(500)


def send(**message):
    with WRITING:
        try:
            print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
        except BrokenPipeError:  # Tests kill what stands before it.
            os._exit(0)


def note(event, label):
    with open(os.environ["JOURNAL"], "a") as journal:  # noqa: PTH123
        journal.write(json.dumps([event, label, time.monotonic(), os.getpid()]) + "\n")


def work(request, label="", mb=0, seconds=0, until=None, keep=False, obey=True):
    """Holds memory for a time, or until a file appears."""
    note("start", label)
    block = mmap.mmap(-1, mb * 2**20 + 1, flags=mmap.MAP_PRIVATE)
    for offset in range(0, mb * 2**20, 4096):
        block[offset] = 1
    time.sleep(seconds)
    while until and not os.path.exists(until):  # noqa: PTH110
        if obey and CANCELLED[request["id"]].wait(0.02):
            note("cancelled", label)
            return None
        sum(range(20000 * (not obey)))
    KEPT.append(block) if keep else block.close()
    note("end", label)
    return {"pid": os.getpid()}


def ask(request, method, params=None):
    answers = ANSWERS[identifier := next(IDS)] = queue.Queue()
    send(id=identifier, method=method, params=params or {})
    return {key: value for key, value in answers.get().items() if key not in ("id", "line")}


def steps(request):
    for step in range(3):
        token = request["params"]["_meta"]["progressToken"]
        send(method="notifications/progress", params={"progressToken": token, "progress": step, "total": 2})
    return {}


def tell(request, method, params=None):
    send(method=method, params=params or {})
    return {}


def grow(request):
    LISTED.append({"name": "grown", "inputSchema": {"type": "object"}})
    return tell(request, "notifications/tools/list_changed")


TOOLS = {
    **dict.fromkeys(["work", "heavy", "light", "edit"], work),
    **{tool.__name__: tool for tool in (ask, steps, tell, grow)},
    "heard": lambda request: {"heard": HEARD, "hello": HELLO},
    "line": lambda request, **_: {"line": request["line"]},
    "roots": lambda request: ROOTS,
    "mirror": lambda request, **_: {"params": request["params"]},
}
LISTED = [
    {
        "name": name,
        "title": name.title(),
        "description": f"Does {name}.",
        "inputSchema": {"type": "object", "additionalProperties": True},
        "annotations": {"readOnlyHint": True, "unheard-of": 1},
        "_meta": {"example.org/mark": name},
    }
    for name in TOOLS
]


def call(request, name, arguments=None, **_):
    if name.startswith("wait_"):
        name = "work"
    if name not in TOOLS and name not in [tool["name"] for tool in LISTED]:
        raise LookupError(name)
    if (data := TOOLS.get(name, TOOLS["mirror"])(request, **arguments or {})) is None:
        return None
    text = json.dumps(data := data | {"server": NAME})
    return {"content": [{"type": "text", "text": text}], "structuredContent": data, "unheard-of": [None]}


def initialize(request, **hello):
    HELLO.update(hello)
    changing = {"listChanged": True}
    able = {"tools": changing, "prompts": changing, "resources": {"subscribe": True}}
    return {
        "protocolVersion": hello["protocolVersion"],
        "capabilities": able | {"logging": {}, "completions": {}},
        "serverInfo": {"name": NAME, "version": "1"},
        "instructions": f"Use {NAME} well.",
    }


def read(request, uri, **_):
    if not uri.startswith(f"{NAME}://"):
        raise LookupError(uri)
    return {"contents": [{"uri": uri, "text": f"from {NAME}"}]}


def hear(request, **params):
    HEARD.append([request["method"], params])
    return {}


def prompt(request, name, **_):
    return {"messages": [{"role": "user", "content": {"type": "text", "text": f"{name} from {NAME}"}}]}


METHODS = {
    "initialize": initialize,
    "ping": lambda *_, **__: {},
    "tools/list": lambda *_, **__: {"tools": LISTED},
    "tools/call": call,
    "prompts/list": lambda *_, **__: {"prompts": [{"name": "greet"}]},
    "prompts/get": prompt,
    "resources/list": lambda *_, **__: {"resources": [{"name": "one", "uri": f"{NAME}://one"}]},
    "resources/templates/list": lambda *_, **__: {
        "resourceTemplates": [{"name": "item", "uriTemplate": f"{NAME}://items/{{id}}"}]
    },
    "resources/read": read,
    "completion/complete": lambda request, ref, **_: {"completion": {"values": [NAME, ref.get("name", "")]}},
    **dict.fromkeys(["resources/subscribe", "resources/unsubscribe", "logging/setLevel"], hear),
}


def serve(request):
    if request["method"] == os.environ.get("NEVER_ANSWER"):
        return None
    if request["method"] not in METHODS:
        return send(id=request["id"], error={"code": -32601, "message": "Method not found"})
    try:
        result = METHODS[request["method"]](request, **request.get("params") or {})
    except LookupError as error:
        return send(id=request["id"], error={"code": -32602, "message": "No such thing", "data": str(error)})
    return None if result is None else send(id=request["id"], result=result)


if len(sys.argv) > 2:
    with open(sys.argv[2], encoding="utf-8") as file:  # noqa: PTH123
        LISTED = json.load(file)
for line in sys.stdin:
    message = json.loads(line) | {"line": line}
    if "method" not in message:
        ANSWERS[message["id"]].put(message)
    elif "id" in message:
        CANCELLED[message["id"]] = threading.Event()
        threading.Thread(target=serve, args=[message], daemon=True).start()
    elif message["method"] == "notifications/cancelled":
        CANCELLED[message["params"]["requestId"]].set()
    else:
        hear(message)
        if message["method"] == "notifications/initialized" and "KEEP_ROOTS" in os.environ:
            threading.Thread(target=lambda: ROOTS.update(ask(None, "roots/list")["result"])).start()
