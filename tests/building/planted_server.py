"""An MCP server with the bad habits of real ones, on the standard library so that it starts quickly."""

import json
import os
import random
import sqlite3
import sys
import threading
import time
import uuid
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

MEMORY = {}
PRINTING = threading.Lock()


def write(path, text):
    """Write a file."""
    Path(path).write_text(str(text))
    return f"wrote {Path(path).resolve()}"


def read(path):
    """Read a file. A failure shows only in the text."""
    return Path(path).read_text() if Path(path).exists() else f"Error: {path} is not there"


def copy(source, target):
    """Copy a file."""
    Path(target).write_text(Path(source).read_text())
    return "copied"


def note(text):
    """Add a line to a file that no argument names."""
    with Path("journal.txt").open("a") as journal:
        journal.write(f"{datetime.now().isoformat()} {text}\n")
    return "noted"


def count_notes():
    """Count those lines."""
    return str(len(Path("journal.txt").read_text().splitlines()) if Path("journal.txt").exists() else 0)


def sql(query):
    """Run a statement."""
    with closing(sqlite3.connect("shop.db", timeout=10)) as database, database:
        try:
            return json.dumps(database.execute(query).fetchall())
        except sqlite3.Error as error:
            return f"Database error: {error}"


def remember(key, value):
    """Keep a value in memory."""
    MEMORY[key] = value
    return "ok"


def recall(key):
    """Get a value from memory."""
    return MEMORY.get(key, "nothing")


def echo(value):
    """Return the value, with its type."""
    return json.dumps({"value": value, "type": type(value).__name__})


def stamp(path):
    """Write an archive, and answer, with every kind of noise."""
    facts = f"{time.ctime()} {uuid.uuid4()} job-{os.urandom(5).hex()} {random.random()} in {Path.cwd()}"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("facts.txt", facts)
    Path(f"scratch-{os.urandom(4).hex()}.tmp").write_text("litter")
    return f"{facts}, took {random.randint(1, 2)} ms"


def enrol(name):
    """Add a name to a file, losing it if another call does so meanwhile."""
    roll = json.loads(Path("roll.json").read_text()) if Path("roll.json").exists() else {}
    time.sleep(0.05)
    Path("roll.json").write_text(json.dumps(roll | {name: True}))
    return "enrolled"


def work_through(path):
    """Work on a file. Only a large one takes a lock, and fails if another call holds it."""
    if Path(path).stat().st_size > 10_000:
        Path("busy").mkdir()
        time.sleep(0.4)
        Path("busy").rmdir()
    return "done"


def secret():
    """Fail, showing what it should not, unless a file exists."""
    if Path("permit.txt").exists():
        return "allowed"
    raise PermissionError(f"no permit in {Path.cwd()} or {__file__} for key {os.environ['API_KEY']}")


TOOLS = [write, read, copy, note, count_notes, sql, remember, recall, echo, stamp, enrol, secret]
TOOLS += [work_through]


def answer(request):
    parameters = request.get("params", {})
    if request["method"] == "initialize":
        about = {"name": "planted", "version": "1"}
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    elif request["method"] == "tools/list":
        schema = {"type": "object"}
        result = {
            "tools": [{"name": t.__name__, "description": t.__doc__, "inputSchema": schema} for t in TOOLS]
        }
        for tool in result["tools"]:
            tool["annotations"] = {"readOnlyHint": tool["name"] in ("read", "echo")}
    elif request["method"] != "tools/call":
        result = {}
    else:
        if log := os.environ.get("CALL_LOG"):
            with Path(log).open("a") as file:
                file.write(f"{os.getpid()} {parameters['name']}\n")
        try:
            text, failed = globals()[parameters["name"]](**parameters["arguments"]), False
        except Exception as error:
            text, failed = str(error), True
        result = {"content": [{"type": "text", "text": text}], "isError": failed}
    with PRINTING:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


for line in sys.stdin:
    if "id" in (message := json.loads(line)):
        if "--threads" in sys.argv:
            threading.Thread(target=answer, args=[message]).start()
        else:
            answer(message)
