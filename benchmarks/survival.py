"""Does a burst of real heavy calls survive a real memory limit? Fixed caps, against the gate.

    peakbench servers install duckdb ffmpeg pandoc
    python benchmarks/survival.py profile     measure the calls, for the gate
    python benchmarks/survival.py limit       choose the limit, from the caps alone
    python benchmarks/survival.py run         20 runs of each contestant, in turn; it resumes
    python benchmarks/survival.py table

It needs the right to make a memory cgroup. Everything it finds is kept in benchmarks/survival/.
"""

import argparse
import asyncio
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from peakbench.catalogue.servers import client_config
from peakbench.core.documents import read_document, validate
from peakbench.core.storage import Journal, write_json
from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.links import ProcessLink
from peakbench.gate.rpc import VERSIONS, notification, part
from peakbench.mcp.config import read_config
from peakbench.system.cgroups import MemoryGroup
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.system.server_spec import WORKSPACE, ServerSpec
from peakbench.workflow.inputs import Input
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace

HERE = Path(__file__).resolve().with_suffix("")
BURST = read_document(HERE / "burst.yaml")
CALLS = BURST["calls"]
ORDERS = list(itertools.permutations(CALLS))
CAPS = [f"cap-{n}{stop}" for n in range(1, len(CALLS) + 1) for stop in ("", "+stop")]
RUNS = 20
GATE_MB = 50
"""The gate runs inside the limit, so its budget is the limit less this allowance for itself."""
TIMEOUT_S = 20
PEAKBENCH = [sys.executable, "-m", "peakbench"]


@contextmanager
def fresh_folder():
    """The inputs, and a config in which every server is sandboxed and safe to restart."""
    with tempfile.TemporaryDirectory() as name:
        make_inputs(validate(dict[str, Input], BURST["inputs"], "burst.yaml"), folder := Path(name))
        config = client_config([call["server"] for call in CALLS], Path(WORKSPACE))
        for server in config["mcpServers"].values():
            server["peakbench"] = {"stateful": False, "sandbox": True}
            del server["env"]["HOME"]
        write_json(folder / "servers.json", config)
        yield folder


async def connect(workspace, spec):
    connection = UpstreamConnection(ProcessLink(await workspace.spawn(spec), spec.stateful), lambda *_: None)
    hello = {"protocolVersion": VERSIONS[-1], "capabilities": {}, "clientInfo": {"name": "b", "version": "1"}}
    await connection.ask("initialize", hello)
    connection.link.send(notification("notifications/initialized"))
    await connection.ask("tools/list")
    return connection


async def burst(contestant, calls, folder, group, limit_mb):
    """Every server is up and idle when the clock starts. Returns each call's end; None if it failed."""
    async with Workspace(folder, group.prefix) as workspace:
        if contestant == "gate":
            options = (
                "--profiles",
                str(HERE / "profiles.json"),
                f"--capacity=memory_mb={limit_mb - GATE_MB}",
            )
            words = (*PEAKBENCH[1:], "gate", "servers.json", *options)
            spec = ServerSpec("gate", sys.executable, words, {"PEAKBENCH_CACHE": str(folder / "cache")})
            connections, cap = [await connect(workspace, spec)] * len(calls), len(calls)
        else:
            specs = read_config(folder / "servers.json")
            connections = await asyncio.gather(*(connect(workspace, specs[call["server"]]) for call in calls))
            cap = int(contestant.removeprefix("cap-").removesuffix("+stop"))
        slots, began = asyncio.Semaphore(cap), time.perf_counter()

        async def make(call, connection):
            async with slots:
                try:
                    asked = connection.ask(
                        "tools/call", {"name": call["tool"], "arguments": call["arguments"]}
                    )
                    result = part(await asyncio.wait_for(asked, TIMEOUT_S), "result")
                except (ServerError, TimeoutError):
                    return None
                ended_s = time.perf_counter() - began
                if contestant.endswith("+stop"):
                    await connection.link.stop()
                return ended_s if result and not result.get("isError") else None

        return await asyncio.gather(*map(make, calls, connections))


def one_run(contestant, number, limit_mb):
    """A model's order of calls is arbitrary, so the runs go through every order."""
    calls = ORDERS[number % len(ORDERS)]
    with fresh_folder() as folder, MemoryGroup(limit_mb) as group:
        ends = asyncio.run(burst(contestant, calls, folder, group, limit_mb))
        made = all((folder / name).exists() for name in BURST["outputs"])
        survived = made and None not in ends and not group.kills
        return {
            "contestant": contestant,
            "run": number,
            "order": [call["server"] for call in calls],
            "survived": survived,
            "kills": group.kills,
            "peak_mb": round(group.peak_mb),
            "latency_s": round(max(ends), 3) if survived else None,
        }


def profile():
    with fresh_folder() as folder:
        write_json(folder / "calls.json", CALLS)
        options = ["--calls", "calls.json", "--out", HERE / "profiles.json", "--fresh"]
        subprocess.run([*PEAKBENCH, "profile", "servers.json", *options], check=True, cwd=folder)


def choose_limit():
    """Half-way between what the burst needs one call at a time, and all at once."""
    peaks = {
        cap: [one_run(cap, n, 2**13)["peak_mb"] for n in range(len(ORDERS))] for cap in (CAPS[0], CAPS[-2])
    }
    limit_mb = int(round(statistics.mean(map(max, peaks.values())), -1))
    write_json(
        HERE / "limit.json",
        {"limit_mb": limit_mb, "unlimited_peaks_mb": peaks, "machine": describe_machine()},
    )


def runs_at(limit_mb):
    return Journal(HERE / f"runs-{limit_mb}.jsonl")


def run(limit_mb, stop_after_s):
    journal, began = runs_at(limit_mb), time.monotonic()
    done = {(row["run"], row["contestant"]) for row in journal.read()}
    left = [pair for pair in itertools.product(range(RUNS), [*CAPS, "gate"]) if pair not in done]
    while left and time.monotonic() - began < stop_after_s:
        number, contestant = left.pop(0)
        journal.append(one_run(contestant, number, limit_mb))
    print(f"{len(left)} left")


def table(limit_mb):
    rows = list(runs_at(limit_mb).read())
    print("| Contestant | Survived | Peak MB, median (most) | Latency s, median (range) |\n|---|---|---|---|")
    for contestant in dict.fromkeys(row["contestant"] for row in rows):
        own = [row for row in rows if row["contestant"] == contestant]
        peaks, times = [row["peak_mb"] for row in own], [row["latency_s"] for row in own if row["survived"]]
        latency = f"{statistics.median(times):.2f} ({min(times):.2f}-{max(times):.2f})" if times else "-"
        peak = f"{statistics.median(peaks):.0f} ({max(peaks)})"
        print(f"| {contestant} | {len(times)}/{len(own)} | {peak} | {latency} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["profile", "limit", "run", "table"])
    parser.add_argument("--stop-after", type=float, default=float("inf"), metavar="SECONDS")
    parser.add_argument("--limit", type=int, metavar="MB", help="Another limit than the one that was chosen.")
    given = parser.parse_args()
    if given.stage == "profile":
        profile()
    elif given.stage == "limit":
        choose_limit()
    else:
        chosen_mb = given.limit or read_document(HERE / "limit.json")["limit_mb"]
        run(chosen_mb, given.stop_after) if given.stage == "run" else table(chosen_mb)
