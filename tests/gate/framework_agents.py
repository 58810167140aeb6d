"""An ordinary agent of each framework, as its own documentation writes one. None knows of the gate.

These start their server on stdio, as an adopted config does; the drivers of `live` cover HTTP.

framework_agents.py FRAMEWORK MODEL_URL COMMAND...
"""

import asyncio
import os
import sys

FRAMEWORK, URL, COMMAND, *ARGS = sys.argv[1:]
SERVER = {"command": COMMAND, "args": ARGS, "env": dict(os.environ)}


async def openai_agents():
    from agents import Agent, OpenAIChatCompletionsModel, Runner
    from agents.mcp import MCPServerStdio
    from openai import AsyncOpenAI

    async with MCPServerStdio(SERVER, client_session_timeout_seconds=120) as server:
        model = OpenAIChatCompletionsModel("any", AsyncOpenAI(base_url=URL))
        return (await Runner.run(Agent("worker", model=model, mcp_servers=[server]), "Go.")).final_output


async def langchain():
    from langchain.agents import create_agent
    from langchain.mcp import MCPAdapter
    from langchain_openai import ChatOpenAI

    async with MCPAdapter({"mcpServers": {"tools": SERVER}}) as adapter:
        agent = create_agent(ChatOpenAI(model="any", base_url=URL), await adapter.list_tools())
        return (await agent.ainvoke({"messages": ["Go."]}))["messages"][-1].content


async def pydantic_ai():
    from fastmcp.client.transports import StdioTransport
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("any", provider=OpenAIProvider(base_url=URL))
    toolset = MCPToolset(StdioTransport(**SERVER), init_timeout=120)
    return (await Agent(model, toolsets=[toolset]).run("Go.")).output


print(asyncio.run(globals()[FRAMEWORK.replace("-", "_")]()))
