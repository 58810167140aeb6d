"""Reading a reply's tokens, tool calls and failure, whether it comes whole or as a stream of events."""

from peakbench.models.failures import Failure
from peakbench.models.spec import Usage
from peakbench.models.transport import Json, as_object, as_objects, reply_failure
from peakbench.models.usage import billed_usd, usage_in


class ReplyReader:
    """Collects what the parts of one reply say."""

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
