"""python -m peakbench.live.reference SETTINGS, with the variables that every harness gets."""

import asyncio
import sys
from os import environ
from pathlib import Path

from peakbench.core.errors import PeakBenchError
from peakbench.live.reference.agent import Agent, Model
from peakbench.live.reference.settings import Settings
from peakbench.live.reference.tools import Tools
from peakbench.mcp.listings import TOOLS
from peakbench.mcp.raw_client import RawClient
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace


async def main(settings: Settings) -> str:
    model = Model(environ["OPENAI_BASE_URL"], environ["OPENAI_API_KEY"], environ["PEAKBENCH_MODEL"])
    gate = RawClient(ServerSpec("gate", url=environ["PEAKBENCH_MCP_URL"]), Workspace(Path.cwd()))
    async with model.http:
        try:
            await gate.open()
            tools = Tools(settings, gate, (await gate.fetch_list(TOOLS))["result"]["tools"])
            agent = Agent(settings, model, tools, Path(environ["PEAKBENCH_STATE"]))
            return await agent.work(environ["PEAKBENCH_TASK"])
        finally:
            await gate.stop()


if __name__ == "__main__":
    try:
        print(asyncio.run(main(Settings.parse(",".join(sys.argv[1:])))))
    except PeakBenchError as error:
        print(f"I could not finish: {error}")
        sys.exit(1)
