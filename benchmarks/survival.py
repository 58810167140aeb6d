"""Compares the gate with every fixed cap, on real servers under a real memory limit.

    peakbench servers install duckdb fetch ffmpeg images pandoc portfolio
    python -m benchmarks.survival costs [WORKLOAD...]    each call alone, from which the limits were chosen
    python -m benchmarks.survival run [WORKLOAD...]      10 runs of each contestant, in turn; it resumes
    python -m benchmarks.survival table [WORKLOAD...]

It needs bubblewrap and the right to make a memory cgroup. Workloads and results are in benchmarks/survival/.
"""

import argparse
import asyncio
import functools
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from string import Template
from typing import NamedTuple

from benchmarks import contest
from peakbench.catalogue.servers import client_config
from peakbench.core.documents import read_document, validate
from peakbench.core.storage import Journal, write_json
from peakbench.mcp.client import connect
from peakbench.mcp.config import read_config
from peakbench.system.cgroups import MemoryGroup
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.system.sandbox import NetworkNamespace
from peakbench.system.server_spec import WORKSPACE, ServerSpec
from peakbench.workflow.inputs import Input
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace

HERE = Path(__file__).resolve().with_suffix("")
WORKLOADS = ("mixed-sizes", "heavy-and-waiting", "rare-outlier", "burst")
GATE = "gate"
GATE_MB = 50
"""The gate runs inside the limit, so its budget is the limit less this allowance for itself."""
AMPLE_MB = 8192
TIMEOUT_S = 30


class Call(NamedTuple):
    server: str
    tool: str
    size: int
    arguments: dict
    inputs: dict
    output: str | None


class Workload:
    """A batch of calls that are all made at once, and other batches of the same kinds to learn from."""

    def __init__(self, path):
        written = read_document(path)
        self.name, self.results = path.stem, Journal(path.with_suffix(".jsonl"))
        self.limit_mb, self.target, self._kinds = written["limit_mb"], written["target"], written["calls"]
        self.one_at_a_time = set(written["one_at_a_time"])
        self.calls = self._batch(0, [kind["sizes"] for kind in self._kinds])
        others = zip(*(kind["training"] for kind in self._kinds), strict=True)
        self.training = [self._batch(seed, sizes) for seed, sizes in enumerate(others, start=1)]

    def order(self, run):
        """A model's order of calls is arbitrary, so each run has its own, the same for every contestant."""
        if len(self.calls) <= 3:
            orders = list(itertools.permutations(self.calls))
            return orders[run % len(orders)]
        return random.Random(run).sample(self.calls, len(self.calls))

    def caps(self):
        """Every cap that can behave differently from a lower one, in each of its forms."""
        counts = Counter(call.server for call in self.calls)
        busy_at_most = sum(1 if server in self.one_at_a_time else count for server, count in counts.items())
        forms = ["", "+stop"] if len(counts) > 1 else [""]
        caps = [f"cap-{n}{form}" for n in range(1, len(self.calls) + 1) for form in forms]
        if busy_at_most < len(self.calls):
            caps += [f"cap-{n}+skip{form}" for n in range(2, busy_at_most + 1) for form in forms]
        return caps

    def _batch(self, seed, sizes_by_kind):
        calls = []
        for kind, sizes in zip(self._kinds, sizes_by_kind, strict=True):
            for size in sizes:
                values = {"name": f"file{len(calls)}", "size": size, "seed": 100 * seed + len(calls)}
                text = json.dumps([kind["arguments"], kind.get("inputs", {}), kind.get("output")])
                text = text.replace('"$size"', "$size").replace('"$seed"', "$seed")  # These are numbers.
                filled = json.loads(Template(text).substitute(values))
                calls.append(Call(kind["server"], kind["tool"], size, *filled))
        return calls


@contextmanager
def private_network():
    """Gives the words that put a command where only loopback is in reach, with the slow page on it."""
    network = NetworkNamespace()
    command = [*network.enter(), sys.executable, HERE / "slow_page.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as page:
        page.stdout.readline()
        try:
            yield network.enter()
        finally:
            network.close()


@functools.cache
def made_inputs(recipes):
    """Makes a batch's inputs once, in a folder that lasts as long as this program."""
    folder = tempfile.TemporaryDirectory()
    make_inputs(validate(dict[str, Input], json.loads(recipes), "inputs"), Path(folder.name))
    return folder


@contextmanager
def fresh_folder(calls):
    """The calls' inputs, and a config in which every server has a fresh home and is safe to restart."""
    with tempfile.TemporaryDirectory() as name:
        inputs = {path: recipe for call in calls for path, recipe in call.inputs.items()}
        folder = Path(name)
        shutil.copytree(made_inputs(json.dumps(inputs, sort_keys=True)).name, folder, dirs_exist_ok=True)
        (folder / "home").mkdir()
        config = client_config(sorted({call.server for call in calls}), Path(WORKSPACE))
        for server in config["mcpServers"].values():
            server["peakbench"] = {"stateful": False}
            server["env"]["HOME"] = f"{WORKSPACE}/home"
        write_json(folder / "servers.json", config)
        yield folder


async def succeeds(connection, call):
    with suppress(ServerError):
        return not (await connection.call(call.tool, call.arguments, TIMEOUT_S)).is_error
    return False


async def under_cap(cap, calls, workspace, one_at_a_time):
    """Returns the seconds that the calls took, or None at the first that fails."""
    slots, *forms = cap.removeprefix("cap-").split("+")
    specs = read_config(workspace.folder / "servers.json")
    started = await asyncio.gather(*(connect(spec, workspace) for spec in specs.values()))
    connections = dict(zip(specs, started, strict=True))
    waiting, running, began = list(calls), {}, time.perf_counter()
    while waiting or running:
        for call in list(waiting):
            busy = call.server in one_at_a_time & {other.server for other in running.values()}
            if len(running) < int(slots) and not (busy and "skip" in forms):
                waiting.remove(call)
                running[asyncio.create_task(succeeds(connections[call.server], call))] = call
        for task in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
            server, left = running.pop(task).server, [*waiting, *running.values()]
            if not task.result():
                return None
            if "stop" in forms and left and server not in {call.server for call in left}:
                await connections[server].stop()
    return time.perf_counter() - began


async def through_gate(calls, workspace, limit_mb, learned):
    """The gate starts with what the folder `learned` holds, and leaves there what it knows at the end."""
    cache = workspace.folder / "cache"
    shutil.copytree(learned, cache / "gate")
    capacity = f"cpu={len(os.sched_getaffinity(0))},memory_mb={limit_mb - GATE_MB}"
    words = ("-m", "peakbench", "gate", "servers.json", f"--capacity={capacity}")
    spec = ServerSpec("gate", sys.executable, words, {"PEAKBENCH_CACHE": str(cache)})
    async with await connect(spec, workspace) as gate:
        began = time.perf_counter()
        succeeded = await asyncio.gather(*(succeeds(gate, call) for call in calls))
        took_s = time.perf_counter() - began
    for costs in cache.glob("gate/costs-*"):  # Without its lists of tools, it starts every server at once.
        shutil.copy(costs, learned)
    return took_s if all(succeeded) else None


def one_run(workload, contestant, calls, network, learned=None, limit_mb=None):
    """Every server is up and idle when the clock starts."""
    limit_mb = limit_mb or workload.limit_mb

    async def make_calls():
        async with Workspace(folder, [*group.prefix, *network]) as workspace:
            if contestant.startswith(GATE):
                return await through_gate(calls, workspace, limit_mb, learned)
            return await under_cap(contestant, calls, workspace, workload.one_at_a_time)

    with fresh_folder(calls) as folder, MemoryGroup(limit_mb) as group:
        took_s = asyncio.run(make_calls())
        made = all((folder / call.output).exists() for call in calls if call.output)
        survived = took_s is not None and made and not group.kills
        seconds = round(took_s, 3) if survived else None
        return {"kills": group.kills, "peak_mb": round(group.peak_mb), "seconds": seconds}


def costs(workload, network):
    print(f"{workload.name}\n\n| Call | Size | Peak MB with its server | Seconds |\n|---|--:|--:|--:|")
    for call in {call[:3]: call for call in workload.calls}.values():
        alone = one_run(workload, "cap-1", [call], network, limit_mb=AMPLE_MB)
        print(f"| {call.server}/{call.tool} | {call.size} | {alone['peak_mb']} | {alone['seconds']} |")
    serial = one_run(workload, "cap-1", workload.calls, network, limit_mb=AMPLE_MB)
    print(f"| All, one at a time | | {serial['peak_mb']} | {serial['seconds']} |\n", flush=True)


def run(workload, network):
    """Each of the gate's runs starts from the same training, or from none."""
    with tempfile.TemporaryDirectory() as trained:
        for seed, calls in enumerate(workload.training):
            shuffled = random.Random(seed).sample(calls, len(calls))
            print(workload.name, "training", one_run(workload, GATE, shuffled, network, trained))

        def measure(contestant, number):
            with tempfile.TemporaryDirectory() as learned:
                if contestant == GATE:
                    shutil.copytree(trained, learned, dirs_exist_ok=True)
                return one_run(workload, contestant, workload.order(number), network, learned)

        contest.run_in_turn(workload.results, workload.caps(), GATE, measure)


def table(workload):
    print(f"{workload.name}, limit {workload.limit_mb} MB\n")
    contest.print_table(workload.results, GATE, workload.target)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["costs", "run", "table"])
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, help="Names, or files of your own.")
    given = parser.parse_args()
    paths = [HERE / f"{name}.yaml" if name in WORKLOADS else Path(name) for name in given.workloads]
    print(f"{describe_machine()}\n")
    for workload in map(Workload, paths):
        if given.stage == "table":
            table(workload)
        else:
            with private_network() as network:
                {"costs": costs, "run": run}[given.stage](workload, network)


if __name__ == "__main__":
    main()
