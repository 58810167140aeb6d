"""An instrumented framework or MCP server: instrumented.py ROLE SPANS_FILE PORT [MODEL_URL]

record.py runs this in an environment of its own. Spans are written as the collector's file exporter does.
"""

import asyncio
import base64
import json
import sys

from google.protobuf.json_format import MessageToDict
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExporter

TASK = "What do the pens in stock cost?"


class JsonLines(SpanExporter):
    def export(self, spans):
        document = MessageToDict(encode_spans(spans), use_integers_for_enums=True)
        for span in document["resourceSpans"][0]["scopeSpans"][0]["spans"]:
            span.pop("events", None)  # Stack traces hold paths.
            for part in (span, *span.get("links", ())):
                for name in {"traceId", "spanId", "parentSpanId"} & set(part):
                    part[name] = base64.b64decode(part[name]).hex()
        with open(sys.argv[2], "a") as file:  # noqa: PTH123
            file.write(json.dumps(document, separators=(",", ":")) + "\n")


def serve(port):
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("shop", log_level="ERROR")

    @server.tool()
    async def price(item: str) -> str:
        await asyncio.sleep(0.6)
        return "2"

    @server.tool()
    async def stock(item: str) -> str:
        await asyncio.sleep(0.4)
        return "7"

    @server.tool()
    def total(item: str) -> str:
        return "14"

    server.run("streamable-http", port=int(port))


async def pydantic_ai(url, client):
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    Agent.instrument_all()
    model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client))
    await Agent(model, name="clerk", toolsets=[MCPToolset(url)]).run(TASK)


async def openai_agents(url, client):
    from agents import Agent, OpenAIChatCompletionsModel, Runner, set_trace_processors
    from agents.mcp import MCPServerStreamableHttp
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor
    from opentelemetry.instrumentation.genai.openai_agents import OpenAIAgentsInstrumentor

    set_trace_processors([])  # The default one uploads.
    OpenAIInstrumentor().instrument()
    OpenAIAgentsInstrumentor().instrument()
    async with MCPServerStreamableHttp({"url": url}, name="shop", client_session_timeout_seconds=60) as shop:
        model = OpenAIChatCompletionsModel("scripted", client)
        await Runner.run(Agent("clerk", model=model, mcp_servers=[shop]), TASK)


def main(role, _, port, model_url=None):
    provider = TracerProvider(resource=Resource({"service.name": role}))
    provider.add_span_processor(SimpleSpanProcessor(JsonLines()))
    trace.set_tracer_provider(provider)
    if role == "shop":
        serve(port)
    else:
        from openai import AsyncOpenAI

        client = AsyncOpenAI(base_url=model_url, api_key="fake")
        asyncio.run(globals()[role.replace("-", "_")](f"http://127.0.0.1:{port}/mcp", client))


if __name__ == "__main__":
    main(*sys.argv[1:])
