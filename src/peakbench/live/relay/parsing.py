"""Reading the requests of Chat Completions, Responses, Messages and Gemini, in one form for all."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from peakbench.models.spec import Api
from peakbench.models.transport import CHAT_PATH, Json, as_object, as_objects

PROMPT_FIELDS = ("instructions", "system", "systemInstruction", "messages", "input", "contents", "tools")


class Route(NamedTuple):
    """A request that the relay passes on. In Gemini's, `ending` follows the model's name."""

    api: Api
    ending: str
    only_counts: bool = False
    """It asks how many tokens a prompt has, which is free."""


ROUTES = (
    Route("chat", CHAT_PATH),
    Route("responses", "/responses"),
    Route("messages", "/messages"),
    Route("messages", "/messages/count_tokens", only_counts=True),
    Route("gemini", ":generateContent"),
    Route("gemini", ":streamGenerateContent"),
    Route("gemini", ":countTokens", only_counts=True),
)


@dataclass(frozen=True)
class Message:
    """A message of the system, user, assistant or a tool. A tool's names the call that it answers."""

    role: str
    text: str
    call_id: str | None = None


@dataclass(frozen=True)
class OfferedTool:
    name: str
    description: str = ""
    namespace: str | None = None
    schema: Json = field(default_factory=dict)


def route_at(path: str) -> Route | None:
    return next((route for route in ROUTES if path.rstrip("/").endswith(route.ending)), None)


def messages_in(request: Json) -> list[Message]:
    system = request.get("instructions") or request.get("system")
    system = system or as_object(request.get("systemInstruction")).get("parts")
    found = [Message("system", text_of(system))] if system else []
    for content in as_objects(request.get("contents")):
        speaker = "assistant" if content.get("role") == "model" else "user"
        found += _with_results(speaker, content.get("parts"))
    given = request.get("messages", request.get("input"))
    if isinstance(given, str):
        return [*found, Message("user", given)]
    for item in as_objects(given):
        role = item.get("role")
        if role == "tool" or str(item.get("type")).endswith("_output"):
            call_id = str(item.get("tool_call_id") or item.get("call_id"))
            found.append(Message("tool", text_of(item.get("content", item.get("output"))), call_id))
        else:  # In Responses, a call or a piece of reasoning has no role.
            speaker = "system" if role == "developer" else str(role or "assistant")
            found += _with_results(speaker, item.get("content"))
    return found


def _with_results(speaker: str, content: object) -> list[Message]:
    """Split a message, since in Messages and in Gemini the tools' results are parts of the user's."""
    results = []
    for part in as_objects(content):
        if part.get("type") == "tool_result":
            results.append(Message("tool", text_of(part.get("content")), str(part.get("tool_use_id"))))
        elif result := as_object(part.get("functionResponse")):
            response = as_object(result.get("response"))
            shown = response["output"] if list(response) == ["output"] else response
            text = shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
            results.append(Message("tool", text, str(result.get("id"))))
    text = text_of(content)
    return [*results, Message(speaker, text)] if text or not results else results


def opening(history: list[Message]) -> list[str]:
    """Return what the user said before the model's first turn, which tells conversations apart."""
    before = takewhile(lambda message: message.role not in ("assistant", "tool"), history)
    return [message.text for message in before if message.role == "user"]


def tools_in(request: Json) -> list[OfferedTool]:
    """List the tools that the request offers, and those that an item of its input has loaded."""
    return [tool for holder in (request, *as_objects(request.get("input"))) for tool in _tools(holder, None)]


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in as_objects(content) if isinstance(part.get("text"), str))


def _tools(holder: Json, namespace: str | None) -> Iterator[OfferedTool]:
    for item in as_objects(holder.get("tools")):
        if item.get("type") == "namespace":
            yield from _tools(item, str(item.get("name")))
            continue
        for tool in as_objects(item.get("functionDeclarations", [item.get("function") or item])):
            name, description = str(tool.get("name") or item.get("type")), str(tool.get("description") or "")
            schema = tool.get("parameters") or tool.get("input_schema") or tool.get("parametersJsonSchema")
            yield OfferedTool(name, description, namespace, as_object(schema))
