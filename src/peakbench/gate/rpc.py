"""JSON-RPC messages as plain dictionaries, so that fields we do not know pass unchanged."""

import json
from typing import Any

Message = dict[str, Any]

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
"""The revisions of MCP that begin with `initialize`. Clients of 2026-07-28 fall back to them."""
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS, INTERNAL_ERROR = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32603,
)
RESOURCE_NOT_FOUND, UNSUPPORTED_VERSION = -32002, -32022
CANCELLED, PROGRESS = "notifications/cancelled", "notifications/progress"


class RpcError(Exception):
    """Becomes the answer to the request that is being served."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.answer = {"error": {"code": code, "message": message} | ({} if data is None else {"data": data})}


def encode(message: Any) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def decode(line: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def notification(method: str, params: Message | None = None) -> Message:
    return {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params})


def response(identifier: Any, answer: Message) -> Message:
    """`answer` holds a result or an error."""
    return {"jsonrpc": "2.0", **answer, "id": identifier}


def part(message: Any, *path: str) -> Message:
    """The object at that path; empty if there is none."""
    for key in path:
        message = message.get(key) if isinstance(message, dict) else None
    return message if isinstance(message, dict) else {}


def key_in(message: Message, name: str) -> Any:
    """An id, token, name or URI; None where a peer sent something that cannot be one."""
    value = message.get(name)
    return value if isinstance(value, str | int | float) else None
