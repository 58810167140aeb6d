"""Requests through the relay, made with OpenAI's own client."""

import asyncio
import json
import time
from contextlib import asynccontextmanager

import httpx2
import openai

from peakbench.live.relay.app import ModelRelay
from peakbench.live.relay.request_log import RequestLog
from peakbench.models.spec import ModelSpec, Prices
from tests.model_server import ModelServer, Reply

PRICES = Prices(input=2, output=10, cached_input=0.5)
TOOLS = [{"type": "function", "function": {"name": "look"}}]


def events(*data):
    body = "".join(f"data: {json.dumps(one)}\r\n\r\n: keep-alive\r\n\r\n" for one in data)
    return Reply(body=body.encode(), headers={"Content-Type": "text/event-stream"})


def relay_to(spec, **settings):
    return ModelRelay(spec, RequestLog(time.monotonic), **settings)


@asynccontextmanager
async def client_of(relay):
    async with relay, httpx2.AsyncClient(transport=httpx2.ASGITransport(relay)) as http:
        yield openai.AsyncOpenAI(base_url="http://relay/v1", api_key="dummy", http_client=http, max_retries=0)


async def ask(client, text="Go.", api="chat", **more):
    """The reply, its events, or the error."""
    try:
        if api == "chat":
            messages = [{"role": "user", "content": text}]
            reply = await client.chat.completions.create(model="dearer", messages=messages, **more)
        else:
            reply = await client.responses.create(model="dearer", input=text, **more)
        return [event async for event in reply] if more.get("stream") else reply
    except (openai.APIError, json.JSONDecodeError) as error:
        return error


def talk(relay, *requests):
    async def ask_each():
        async with client_of(relay) as client:
            return [await ask(client, **request) for request in requests]

    return asyncio.run(ask_each())


def relayed(respond, *requests, options=None, prices=PRICES, **settings):
    with ModelServer(respond) as server:
        relay = relay_to(ModelSpec("small", server.url, options or {}, prices), **settings)
        return relay, talk(relay, *requests), server.requests
