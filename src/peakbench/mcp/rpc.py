"""JSON-RPC messages as plain dictionaries, so that unknown fields and exact numbers pass unchanged."""

import json
from json.encoder import encode_basestring_ascii
from typing import Any

Message = dict[str, Any]

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
"""The revisions of MCP that begin with `initialize`. The later one is in stateless.py."""
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND = -32700, -32600, -32601
INVALID_PARAMS, INTERNAL_ERROR = -32602, -32603
RESOURCE_NOT_FOUND, HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION = -32002, -32020, -32021, -32022
INITIALIZED, CANCELLED = "notifications/initialized", "notifications/cancelled"
PROGRESS, RESOURCE_UPDATED = "notifications/progress", "notifications/resources/updated"
ROOTS, ROOTS_CHANGED = "roots/list", "notifications/roots/list_changed"
SUBSCRIBE, UNSUBSCRIBE = "resources/subscribe", "resources/unsubscribe"
_MAX_INT_DIGITS = 4300  # Python's int() refuses more.


class RpcError(Exception):
    """An error that becomes the answer to the request being served."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.answer = {"error": {"code": code, "message": message} | ({} if data is None else {"data": data})}


class _WrittenNumber(float):
    """A number that Python would write differently, such as 1.50 or 1e400, with its original text."""

    text: str


def _read_float(text: str) -> float:
    if repr(number := float(text)) == text:
        return number
    written = _WrittenNumber(number)
    written.text = text
    return written


def _read_int(text: str) -> float:
    return _read_float(text) if text == "-0" or len(text) > _MAX_INT_DIGITS else int(text)


_EXACT, _PLAIN = json.JSONDecoder(parse_float=_read_float, parse_int=_read_int), json.JSONDecoder()


def decode(line: bytes, exact: bool = True) -> Any:
    """Parse JSON, or return None. With `exact`, `encode` will write each number as it was written here."""
    try:
        return (_EXACT if exact else _PLAIN).decode(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def encode(message: Any) -> bytes:
    """Write JSON on one line. It is ASCII, so that even half an emoji can be sent."""
    return _as_json(message).encode()


def _as_json(value: Any) -> str:
    # json.dumps has no hook for the text of a float.
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        keys = map(encode_basestring_ascii, map(str, value))
        return "{" + ",".join(map("{}:{}".format, keys, map(_as_json, value.values()))) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_as_json, value)) + "]"
    return value.text if isinstance(value, _WrittenNumber) else json.dumps(value)


def notification(method: str, params: Message | None = None) -> Message:
    """Make a notification. With an `id` added, it is a request."""
    return {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params})


def response(identifier: Any, answer: Message) -> Message:
    """Make a response from an `answer`, which holds a result or an error."""
    return {"jsonrpc": "2.0", **answer, "id": identifier}


def tool_error(text: str) -> Message:
    """Make the answer of a failed tool call. Unlike a JSON-RPC error, clients show it to the model."""
    return {"result": {"content": [{"type": "text", "text": text}], "isError": True}}


def part(message: Any, *path: str) -> Message:
    """Return the object at that path, or an empty one if there is none."""
    for key in path:
        message = message.get(key) if isinstance(message, dict) else None
    return message if isinstance(message, dict) else {}


def list_in(message: Message, name: str) -> list[Any]:
    """Return the list of that name, or an empty one if there is none."""
    return value if isinstance(value := message.get(name), list) else []


def key_in(message: Message, name: str) -> Any:
    """Return an id, token, name or URI, or None where a peer sent something that cannot be one."""
    value = message.get(name)
    return value if isinstance(value, str | int | float) else None


def with_meta(message: Message, meta: Message) -> Message:
    """Copy a request or notification, adding to the `_meta` of its parameters."""
    params = part(message, "params")
    return message | {"params": params | {"_meta": part(params, "_meta") | meta}}
