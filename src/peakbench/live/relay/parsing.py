"""Reading the requests and replies of Chat Completions and of Responses, in one form for both."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from peakbench.live.relay.accounting import Api
from peakbench.models.failures import Failure
from peakbench.models.spec import Usage
from peakbench.models.transport import CHAT_PATH, Json, as_object, as_objects, reply_failure
from peakbench.models.usage import billed_usd, usage_in

PATHS: dict[Api, str] = {"chat": CHAT_PATH, "responses": "/responses"}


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


def api_at(path: str) -> Api | None:
    return next((api for api, ending in PATHS.items() if path.rstrip("/").endswith(ending)), None)


def messages_in(request: Json) -> list[Message]:
    given = request.get("messages", request.get("input"))
    found = [Message("system", text_of(request["instructions"]))] if request.get("instructions") else []
    if isinstance(given, str):
        return [*found, Message("user", given)]
    for item in as_objects(given):
        role = item.get("role")
        if role == "tool" or str(item.get("type")).endswith("_output"):
            call_id = str(item.get("tool_call_id") or item.get("call_id"))
            found.append(Message("tool", text_of(item.get("content", item.get("output"))), call_id))
        else:  # In Responses, a call or a piece of reasoning has no role.
            speaker = "system" if role == "developer" else str(role or "assistant")
            found.append(Message(speaker, text_of(item.get("content"))))
    return found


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
        tool = as_object(item.get("function")) or item
        if item.get("type") == "namespace":
            yield from _tools(item, str(item.get("name")))
        else:
            name, description = str(tool.get("name") or item.get("type")), str(tool.get("description") or "")
            yield OfferedTool(name, description, namespace, as_object(tool.get("parameters")))


class ReplyReader:
    """Collects the tokens, tool calls and failure of one reply, whole or streamed."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.billed_usd: float | None = None
        self.id: str | None = None
        self.failure: Failure | None = None
        self.finished = False
        self.calls: set[object] = set()
        self._latest_call: dict[str, object] = {}

    def take(self, data: Json) -> None:
        """Read a whole reply, or one event of a stream."""
        whole = as_object(data.get("response")) or data
        if isinstance(whole.get("id"), str):
            self.id = whole["id"]
        if (usage := usage_in(whole.get("usage"))).input_tokens:
            self.usage, self.billed_usd = usage, billed_usd(whole["usage"])
        self.failure = self.failure or reply_failure(whole)
        for choice in as_objects(data.get("choices")):
            self._take_choice(choice)
        for item in [*as_objects(whole.get("output")), as_object(data.get("item"))]:
            if str(item.get("type")).endswith("_call"):
                self.calls.add(str(item.get("call_id") or item.get("id")))
        self.finished |= whole.get("status") in ("completed", "incomplete", "failed")
        self.finished |= data.get("type") == "response.completed"

    def _take_choice(self, choice: Json) -> None:
        self.finished |= bool(choice.get("finish_reason")) or "message" in choice
        for position, _ in enumerate(as_objects(as_object(choice.get("message")).get("tool_calls"))):
            self.calls.add((str(choice.get("index")), position))
        for piece in as_objects(as_object(choice.get("delta")).get("tool_calls")):
            # Only a call's first piece must carry its id, and some servers give every call the index 0.
            place = f"{choice.get('index')}.{piece.get('index')}"
            self._latest_call[place] = str(piece.get("id") or self._latest_call.get(place))
            self.calls.add((place, self._latest_call[place]))
