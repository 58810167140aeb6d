"""How near the meters come to calls of known cost, and what they add. Run: python -m benchmarks.meter"""

import asyncio
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from peakbench.mcp.client import connect
from peakbench.system.machine import describe_machine
from peakbench.workspace.workspace import Workspace
from tests.servers.support import SERVICE, tiny

ROUNDS = 5


async def errors(folder):
    """Each figure as measured, and as the server knows it to be."""
    async with Workspace(folder) as workspace:
        server = await connect(tiny(sandbox=True, service=SERVICE), workspace)
        own, cost = await server.measure("burn", {"cpu_s": 0.5})
        yield "duration of a 0.5 s call", cost.sample.duration_s, own.data["duration_s"]
        yield "CPU of a 0.5 s call", cost.cpu_s, own.data["cpu_s"]
        _, cost = await server.measure("spike", {"mb": 200, "seconds": 0.05})
        yield "200 MB held for 50 ms", cost.sample.demand["memory_mb"], 200
        own, cost = await server.measure("child", {"cpu_s": 0.4, "mb": 100})
        yield "CPU of an exited child", cost.cpu_s, own.data["cpu_s"]
        yield "memory of an exited child", cost.sample.demand["memory_mb"], own.data["child_mb"]
        _, cost = await server.measure("write", {"path": "out", "mb": 20})
        (folder / "out").unlink()
        yield "20 MB written", cost.sample.demand["disk_mb_s"] * max(cost.sample.duration_s, 0.1), 20
        _, cost = await server.measure("fetch", {"path": "8"})
        yield "8 MB fetched", cost.sample.demand["network_mb_s"] * max(cost.sample.duration_s, 0.1), 8


async def overheads(folder, sandbox):
    times = [time.perf_counter()]
    async with Workspace(folder) as workspace:
        server = await connect(tiny(sandbox=sandbox, stateful=False), workspace)
        times.append(time.perf_counter())
        await server.measure("echo", {})
        times.append(time.perf_counter())
    times.append(time.perf_counter())
    stages = ("start, with the server's own", "settle and measure an empty call", "stop")
    return {f"{stage}, sandbox={sandbox}": times[i + 1] - times[i] for i, stage in enumerate(stages)}


async def main(folder):
    error, seconds = defaultdict(list), defaultdict(list)
    for _ in range(ROUNDS):
        async for name, measured, true in errors(folder):
            error[name].append(abs(measured / true - 1))
        for sandbox in (False, True):
            for name, taken in (await overheads(folder, sandbox)).items():
                seconds[name].append(taken)
    print(describe_machine())
    for name, values in error.items():
        print(f"{name}: worst error {max(values):.1%}")
    for name, values in seconds.items():
        print(f"{name}: median {median(values) * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
