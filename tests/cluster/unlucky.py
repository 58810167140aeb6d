"""Jobs that go wrong, and a program that runs them: python -m tests.cluster.unlucky ADDRESS LOG."""

import asyncio
import os
import sys
from pathlib import Path

from peakbench.cluster import open_cluster
from peakbench.core.errors import InputError, PeakBenchError


async def work(job):
    kind, log = job
    with Path(log).open("a") as file:
        print(kind, file=file)
    if kind == "die":
        os._exit(1)
    raise InputError("it lacks a server")


async def main(address, log):
    from tests.cluster.unlucky import work  # Under the name by which a node can import it.

    screen = sys.stdout
    with open_cluster(address) as cluster:
        for kinds in (["refuse"] * 9, ["die"]):
            try:
                print(
                    [done async for done in cluster.map(work, [(kind, log) for kind in kinds])], file=screen
                )
            except PeakBenchError as error:
                print(f"{type(error).__name__}: {error}", file=screen)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
