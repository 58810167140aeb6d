"""Importing a folder of made-up transcripts, beside parsing their lines.

For a quick look at another size, by CPU time: python -m benchmarks.transcripts MEGABYTES
"""

import json
import random
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from benchmarks.measuring import PEAKBENCH, Finding, at_most, under, usage_of

MEGABYTES = 1024
SOURCE = 'def total(rows):\n    """Add up the "price" of each row."""\n    return sum(rows.price)\n\n'
COMMANDS = (
    "cd /home/me/shop && python -m pytest tests/test_{n}.py -x -q 2>&1 | tail -40",
    "git diff HEAD~{n} --stat && git status --short",
    'grep -rn "total_{n}" src --include="*.py" | head -20',
    "npm run build -- --mode test{n}",
    'python -c "\nimport shop\nrows = shop.load({n})\nfor row in rows:\n    print(row.price)\n"',
)


def conversation(chance, session, began_s, turns):
    """Yield the entries of a conversation. A turn has a text, one or two calls, and their results."""
    shared = {"isSidechain": False, "userType": "external", "cwd": f"/home/me/shop-{chance.randrange(12)}"}
    shared |= {"sessionId": session, "version": "2.1.358", "gitBranch": "main"}
    parent, now = None, began_s

    def text(median):
        size = min(int(chance.lognormvariate(0, 1.2) * median), 60_000)
        return (SOURCE * (size // len(SOURCE) + 1))[:size]

    def entry(kind, after_s, message, **more):
        nonlocal parent, now
        before, parent, now = parent, str(uuid.UUID(int=chance.getrandbits(128))), now + after_s
        stamp = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        message = message | {"role": kind}
        return {
            "parentUuid": before,
            **shared,
            "type": kind,
            "message": message,
            "uuid": parent,
            "timestamp": stamp,
            **more,
        }

    yield entry("user", 0, {"content": text(400)})
    for turn in range(turns):
        usage = {"input_tokens": 4, "cache_creation_input_tokens": 900, "output_tokens": 150}
        usage |= {"cache_read_input_tokens": 15_000 + 900 * turn, "service_tier": "standard"}
        usage["cache_creation"] = {"ephemeral_5m_input_tokens": 900, "ephemeral_1h_input_tokens": 0}
        reply = {"id": f"msg_{chance.getrandbits(96):024x}", "type": "message", "model": "claude-sonnet-4-5"}
        reply |= {"stop_reason": "tool_use", "stop_sequence": None, "usage": usage}
        calls = []
        for tool in chance.choices(
            ["Bash", "Read", "Edit", "Grep"], [4, 3, 2, 1], k=chance.choice([1, 1, 1, 2])
        ):
            given = {"file_path": "/home/me/shop/prices.py"} | (
                {"new_string": text(500)} if tool == "Edit" else {}
            )
            if tool == "Bash":
                given = {"command": chance.choice(COMMANDS).format(n=chance.randrange(10**6))}
            calls.append(
                {
                    "type": "tool_use",
                    "id": f"toolu_{chance.getrandbits(96):024x}",
                    "name": tool,
                    "input": given,
                }
            )
        for block in ({"type": "text", "text": text(150)}, *calls):
            yield entry(
                "assistant", chance.expovariate(0.5), reply | {"content": [block]}, requestId=reply["id"]
            )
        for call in calls:
            block = {"type": "tool_result", "tool_use_id": call["id"], "content": text(1200)}
            after_s = chance.expovariate(0.1 if call["name"] == "Bash" else 20)
            yield entry("user", after_s, {"content": [block]}, toolUseResult={"stdout": block["content"]})


def write_transcripts(folder, megabytes):
    """Write conversations that began over 60 days. Lines average 2.9 kB, and files 0.5 MB."""
    chance, size = random.Random(1), 0
    folder.mkdir()
    while size < megabytes * 2**20:
        session = str(uuid.UUID(int=chance.getrandbits(128)))
        turns = 1 + min(int(chance.lognormvariate(3.5, 1)), 1500)
        entries = conversation(chance, session, 1.77e9 + chance.uniform(0, 60 * 86400), turns)
        lines = (json.dumps(one, separators=(",", ":")) + "\n" for one in entries)
        size += (folder / f"{session}.jsonl").write_text("".join(lines))


def parsing_seconds(folder, clock):
    began = clock()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for line in file:
                json.loads(line)
    return clock() - began


def measure(folder, megabytes=MEGABYTES, by_cpu=False):
    write_transcripts(source := folder / "transcripts", megabytes)
    theirs = parsing_seconds(source, time.process_time if by_cpu else time.perf_counter)
    usage = usage_of(PEAKBENCH, "import", source, "--out", folder / "imported", folder=folder)
    work = f"Importing {megabytes:,} MB of transcripts"
    yield at_most(
        f"{work}: time", usage.cpu_s if by_cpu else usage.seconds, theirs, 3, "{:.2f} s", "`json.loads`"
    )
    yield under(f"{work}: memory", usage.peak_mb, 300, "{:.0f} MB")
    count = len(list(source.iterdir()))
    rmtree(source)
    usage = usage_of(PEAKBENCH, "report", "imported", "--html", "records.html", folder=folder)
    page_mb = (folder / "records.html").stat().st_size / 2**20
    seconds = usage.cpu_s if by_cpu else usage.seconds
    figures = f"{seconds:.1f} s, {usage.peak_mb:.0f} MB, a page of {page_mb:.1f} MB"
    yield Finding(f"The report on their {count:,} conversations", figures)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for finding in measure(Path(scratch), int(sys.argv[1]), by_cpu=True):
            print(*finding[:-1], sep=" | ")
