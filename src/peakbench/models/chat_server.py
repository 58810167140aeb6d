"""Asking a model at a `--base-url`, through Chat Completions."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

import httpx2

from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.spec import Ask, Completion, Messages, ModelSpec
from peakbench.models.transport import Json, new_client, post_chat
from peakbench.models.usage import billed_usd, usage_in


@asynccontextmanager
async def connect(spec: ModelSpec) -> AsyncIterator[Ask]:
    """Yield a function that sends one request. Any number of its calls may run at once."""
    server = ModelEndpoint.of(spec)
    make_client = partial(new_client, server.url, server.headers, follow_redirects=True)
    # A client for each request in flight, since a shared pool looks at all its connections on every request.
    idle: list[httpx2.AsyncClient] = []

    async def ask(messages: Messages) -> Completion:
        client = idle.pop() if idle else await clients.enter_async_context(make_client())
        try:
            request = {"messages": messages, "stream": False, **server.fields}
            return _completion(await post_chat(client, server.url, request))
        finally:
            idle.append(client)

    async with AsyncExitStack() as clients:
        yield ask


def _completion(reply: Json) -> Completion:
    choice = reply["choices"][0]
    thoughts = (choice["message"].get(name) for name in ("reasoning", "reasoning_content"))
    return Completion(
        text=_text(choice["message"].get("content") or ""),
        reasoning=next((one for one in thoughts if one and isinstance(one, str)), None),
        cut_off=choice.get("finish_reason") == "length",
        usage=usage_in(reply.get("usage")),
        cost_usd=billed_usd(reply.get("usage")),
    )


def _text(content: Any) -> str:
    """Return a message's text. Some servers send a list of parts, among them the model's thinking."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
