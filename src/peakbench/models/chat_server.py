"""Asking a Chat Completions server.

This is plain HTTP because the request is one POST, for which an SDK takes several times the CPU and memory.
"""

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2

from peakbench.core.addresses import is_loopback
from peakbench.models.chat_usage import usage_in
from peakbench.models.failures import NOT_CONNECTED, Failure, check_ending, http_failure
from peakbench.models.providers import Ask, Messages, chat_fields, endpoint, headers_for
from peakbench.models.spec import Completion, ModelSpec

_HINTS = {
    401: "set PEAKBENCH_API_KEY to this server's key",
    404: "check the model's name, and the base URL, which usually ends in /v1",
}


@asynccontextmanager
async def connect(spec: ModelSpec, base_url: str) -> AsyncIterator[Ask]:
    url = httpx2.URL(endpoint(base_url, "/chat/completions"))
    fields = {"model": spec.name, "stream": False, **chat_fields(spec)}
    settings: dict[str, Any] = {
        "headers": {"content-type": "application/json", **headers_for(base_url)},
        "timeout": httpx2.Timeout(None, connect=10),
        "follow_redirects": True,
        "verify": httpx2.create_ssl_context(),
        # A proxy named in the environment cannot reach this machine's loopback.
        "trust_env": not is_loopback(urlsplit(base_url).hostname),
    }
    # A client for each request in flight, since a shared pool looks at all its connections on every request.
    idle: list[httpx2.AsyncClient] = []

    async def ask(messages: Messages) -> Completion:
        client = idle.pop() if idle else await clients.enter_async_context(httpx2.AsyncClient(**settings))
        try:
            response = await client.post(url, content=json.dumps({"messages": messages, **fields}))
        except httpx2.TransportError:
            raise Failure("retry", NOT_CONNECTED) from None
        finally:
            idle.append(client)
        if response.is_error:
            status = response.status_code
            raise http_failure(status, _error_body(response), response.headers, _HINTS.get(status))
        return _completion(response.json())

    async with AsyncExitStack() as clients:
        yield ask


def _error_body(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return response.text


def _completion(body: Any) -> Completion:
    if error := body.get("error"):  # A gateway's way to fail once it has sent the status 200.
        code = str(error.get("code") if isinstance(error, dict) else None)
        raise http_failure(int(code) if code.isdecimal() and 400 <= int(code) < 600 else 502, body, {}, None)
    message, ending = body["choices"][0]["message"], body["choices"][0].get("finish_reason")
    check_ending("content_filter" if message.get("refusal") else ending)
    thoughts = (message.get(name) for name in ("reasoning", "reasoning_content"))
    return Completion(
        text=_text(message.get("content") or ""),
        reasoning=next((one for one in thoughts if one and isinstance(one, str)), None),
        cut_off=ending == "length",
        usage=usage_in(body.get("usage")),
    )


def _text(content: Any) -> str:
    """Some servers send a list of parts, among them the model's thinking."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
