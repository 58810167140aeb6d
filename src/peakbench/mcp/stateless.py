"""Revision 2026-07-28 of MCP, and translation between it and the revisions that begin with `initialize`.

It has no handshake and no sessions: each request carries the client's details in an envelope in `_meta`.
A server sends no requests. It answers `input_required`, and the client repeats its request with the input.
"""

import asyncio
import re
from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from peakbench.mcp import rpc
from peakbench.mcp.rpc import Message, RpcError, list_in, part, with_meta

STATELESS_VERSION = "2026-07-28"
DISCOVER, LISTEN = "server/discover", "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
MAY_ASK_FOR_INPUT = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
"""The methods that may answer `input_required`, each with the parameter that names its subject."""
Ask = Callable[[Message], Awaitable[Message]]
_MAX_INPUT_ROUNDS, _INPUT_RETRY_S = 100, 0.05

_PREFIX = "io.modelcontextprotocol/"
VERSION_KEY, LOG_LEVEL_KEY = f"{_PREFIX}protocolVersion", f"{_PREFIX}logLevel"
CAPABILITIES_KEY, _CLIENT_KEY = f"{_PREFIX}clientCapabilities", f"{_PREFIX}clientInfo"
SUBSCRIPTION_KEY, _SERVER_KEY = f"{_PREFIX}subscriptionId", f"{_PREFIX}serverInfo"
_ENVELOPE = (VERSION_KEY, CAPABILITIES_KEY, _CLIENT_KEY, LOG_LEVEL_KEY)
_NOT_CACHED = {"ttlMs": 0, "cacheScope": "private"}


def is_stateless(request: Any) -> bool:
    return VERSION_KEY in part(request, "params", "_meta") and request.get("method") != "initialize"


def hello_in(request: Message) -> Message:
    """Return what a request's envelope says of its client, in the form of `initialize`'s parameters."""
    meta = part(request, "params", "_meta")
    return {
        "protocolVersion": meta[VERSION_KEY],
        "capabilities": part(meta, CAPABILITIES_KEY),
        "clientInfo": part(meta, _CLIENT_KEY) or {"name": "client", "version": "0"},
    }


def with_envelope(request: Message, hello: Message, log_level: Any = None) -> Message:
    meta = {VERSION_KEY: STATELESS_VERSION, CAPABILITIES_KEY: part(hello, "capabilities")}
    optional = {_CLIENT_KEY: hello.get("clientInfo"), LOG_LEVEL_KEY: log_level}
    return with_meta(request, meta | {key: value for key, value in optional.items() if value})


def without_envelope(request: Message) -> Message:
    if not is_stateless(request):
        return request
    params = dict(request["params"])
    meta = {key: value for key, value in params.pop("_meta").items() if key not in _ENVELOPE}
    return request | {"params": params | ({"_meta": meta} if meta else {})}


def greeting_in(discovered: Message) -> Message | None:
    """Turn a result of `server/discover` into one of `initialize`; None if it lacks this revision."""
    if STATELESS_VERSION not in list_in(discovered, "supportedVersions"):
        return None
    server = part(discovered, "_meta", _SERVER_KEY) or {"name": "server", "version": "0"}
    return _common(discovered) | {"protocolVersion": STATELESS_VERSION, "serverInfo": server}


def discovery_of(greeting: Message) -> Message:
    """Turn a result of `initialize` into one of `server/discover`."""
    meta = {_SERVER_KEY: part(greeting, "serverInfo")}
    return _common(greeting) | {"supportedVersions": [STATELESS_VERSION], "_meta": meta}


def _common(greeting: Message) -> Message:
    return {key: greeting[key] for key in ("capabilities", "instructions") if key in greeting}


def needs_input(answer: Message) -> bool:
    return part(answer, "result").get("resultType") == "input_required"


async def supplying_input(request: Message, send: Ask, supply: Ask) -> Message:
    """Send a request again until it needs no more input. `supply` returns the result for one question."""
    given: Message = {}
    for _ in range(_MAX_INPUT_ROUNDS):
        if not needs_input(answer := await send(request | {"params": part(request, "params") | given})):
            return answer
        questions = part(answer, "result", "inputRequests")
        responses = {key: await supply(part(question)) for key, question in questions.items()}
        given = {"inputResponses": responses or None, "requestState": answer["result"].get("requestState")}
        given = {key: value for key, value in given.items() if value is not None}
        await asyncio.sleep(0 if questions else _INPUT_RETRY_S)
    raise RpcError(rpc.INTERNAL_ERROR, f"The server still asked for input after {_MAX_INPUT_ROUNDS} rounds")


def for_stateless_client(method: str, answer: Message) -> Message:
    """Add to an answer what this revision requires and the earlier ones lack."""
    if part(answer, "error").get("code") == rpc.RESOURCE_NOT_FOUND:
        return answer | {"error": answer["error"] | {"code": rpc.INVALID_PARAMS}}
    if "error" in answer or "resultType" in part(answer, "result"):
        return answer
    cacheable = method.endswith("/list") or method in (DISCOVER, "resources/read")
    required = {"resultType": "complete"} | (_NOT_CACHED if cacheable else {})
    return answer | {"result": required | part(answer, "result")}


def for_handshake_client(answer: Message) -> Message:
    """Take from a stateless server's answer what earlier revisions forbid: output that is no object."""
    if "resultType" not in (result := part(answer, "result")):
        return answer
    result = {key: value for key, value in result.items() if key not in ("resultType", *_NOT_CACHED)}
    if not isinstance(result.get("structuredContent", {}), dict):
        del result["structuredContent"]
    if tools := list_in(result, "tools"):
        result["tools"] = [
            {k: v for k, v in tool.items() if k != "outputSchema" or part(v).get("type") == "object"}
            for tool in tools
        ]
    return answer | {"result": result}


def routing_headers(request: Message, input_schema: Any = None) -> dict[str, str]:
    """Return the HTTP headers that must repeat parts of a request, for proxies to route by."""
    params, method = part(request, "params"), str(request.get("method"))
    headers = {"mcp-protocol-version": part(params, "_meta").get(VERSION_KEY), "mcp-method": method}
    if method in MAY_ASK_FOR_INPUT:
        headers["mcp-name"] = params.get(MAY_ASK_FOR_INPUT[method])
    headers.update(_argument_headers(input_schema, params.get("arguments")))
    return {name: _header_text(value) for name, value in headers.items() if value is not None}


def _argument_headers(schema: Any, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(name := part(schema).get("x-mcp-header"), str) and isinstance(value, str | int | float):
        yield f"mcp-param-{name}", value
    for key, inner in part(schema, "properties").items():
        yield from _argument_headers(inner, part(value).get(key))


def _header_text(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.fullmatch(r"[ -~]*", text) and text == text.strip() and not re.fullmatch(r"=\?base64\?.*\?=", text):
        return text
    return f"=?base64?{b64encode(text.encode(errors='replace')).decode()}?="
