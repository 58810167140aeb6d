"""python -m peakbench.live.reference SETTINGS, with the variables that every harness gets."""

import asyncio
import sys
from os import environ
from pathlib import Path

import httpx2

from peakbench.core.errors import PeakBenchError
from peakbench.live.reference.agent import Agent
from peakbench.live.reference.settings import Settings
from peakbench.live.reference.tools import Tools
from peakbench.live.reference.wire import GateClient, Model


async def main(settings: Settings) -> str:
    # The trial has the time limit, and the number of calls at once is the settings' to decide.
    unlimited = httpx2.Limits(max_connections=None)
    async with httpx2.AsyncClient(timeout=None, limits=unlimited, trust_env=False) as http:
        model = Model(http, environ["OPENAI_BASE_URL"], environ["OPENAI_API_KEY"], environ["PEAKBENCH_MODEL"])
        gate = GateClient(http, environ["PEAKBENCH_MCP_URL"])
        tools = Tools(settings, gate, await gate.open())
        agent = Agent(settings, model, tools, Path(environ["PEAKBENCH_STATE"]))
        return await agent.work(environ["PEAKBENCH_TASK"])


if __name__ == "__main__":
    try:
        print(asyncio.run(main(Settings.parse(",".join(sys.argv[1:])))))
    except PeakBenchError as error:
        print(f"I could not finish: {error}")
        sys.exit(1)
