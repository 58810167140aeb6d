"""Reading a request to Chat Completions or Responses, in one form for both."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from starlette.responses import JSONResponse

from peakbench.live.relay.traffic import Api

Body = dict[str, Any]
PATHS: Mapping[Api, str] = {"chat": "/chat/completions", "responses": "/responses"}


@dataclass(frozen=True)
class Message:
    role: str
    """system, user, assistant or tool."""
    text: str
    call_id: str | None = None
    """In a tool's message, the call that it answers."""


@dataclass(frozen=True)
class OfferedTool:
    name: str
    description: str = ""
    namespace: str | None = None
    schema: Body = field(default_factory=dict)


def api_at(path: str) -> Api | None:
    return next((api for api, ending in PATHS.items() if path.rstrip("/").endswith(ending)), None)


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": {"message": message, "type": "peakbench", "code": None}}, status, headers)


def records(value: object) -> list[Body]:
    """The objects in what ought to be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def record(value: object) -> Body:
    return value if isinstance(value, dict) else {}


def messages(body: Body) -> list[Message]:
    given = body.get("messages", body.get("input"))
    found = [Message("system", text_of(body["instructions"]))] if body.get("instructions") else []
    if isinstance(given, str):
        return [*found, Message("user", given)]
    for item in records(given):
        role = item.get("role")
        if role == "tool" or str(item.get("type")).endswith("_output"):
            call_id = str(item.get("tool_call_id") or item.get("call_id"))
            found.append(Message("tool", text_of(item.get("content", item.get("output"))), call_id))
        else:  # A call or a piece of reasoning in Responses has no role.
            speaker = "system" if role == "developer" else str(role or "assistant")
            found.append(Message(speaker, text_of(item.get("content"))))
    return found


def opening(history: list[Message]) -> list[str]:
    """What the user said before the model's first turn. It tells one conversation from another."""
    said = []
    for message in history:
        if message.role in ("assistant", "tool"):
            break
        if message.role == "user":
            said.append(message.text)
    return said


def tools(body: Body) -> list[OfferedTool]:
    """Those that the request offers, and those that an item of its input has loaded."""
    lists = [body.get("tools"), *(item.get("tools") for item in records(body.get("input")))]
    return [tool for listed in lists for tool in _tools(listed, None)]


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in records(content) if isinstance(part.get("text"), str))


def _tools(listed: object, namespace: str | None) -> Iterator[OfferedTool]:
    for item in records(listed):
        own = record(item.get("function")) or item
        if item.get("type") == "namespace":
            yield from _tools(item.get("tools"), str(item.get("name")))
        else:
            name, description = str(own.get("name") or item.get("type")), str(own.get("description") or "")
            yield OfferedTool(name, description, namespace, record(own.get("parameters")))
