"""What a reply says of its tokens, its calls and its failure, whether it comes whole or as events."""

from peakbench.live.relay.request_parsing import Body, record, records
from peakbench.models.chat_usage import usage_in
from peakbench.models.spec import Usage


class ReplyReader:
    def __init__(self) -> None:
        self.usage = Usage()
        self.billed_usd: float | None = None
        self.id: str | None = None
        self.error: str | None = None
        self.finished = False
        self._calls: set[object] = set()
        self._latest_call: dict[str, object] = {}

    @property
    def tool_calls(self) -> int | None:
        return len(self._calls) if self.finished else None

    def take(self, data: Body) -> None:
        """Reads a whole reply, or one event of a stream."""
        whole = record(data.get("response")) or data
        if isinstance(whole.get("id"), str):
            self.id = whole["id"]
        if usage := record(whole.get("usage")):
            self._take_usage(usage)
        if failure := whole.get("error") or (data.get("type") == "error" and data):
            self.error = str(record(failure).get("message") or failure)
        for choice in records(data.get("choices")):
            self._take_choice(choice)
        for item in [*records(whole.get("output")), record(data.get("item"))]:
            if str(item.get("type")).endswith("_call"):
                self._calls.add(str(item.get("call_id") or item.get("id")))
        self.finished |= whole.get("status") in ("completed", "incomplete", "failed")
        self.finished |= data.get("type") == "response.completed"

    def _take_choice(self, choice: Body) -> None:
        self.finished |= bool(choice.get("finish_reason")) or "message" in choice
        for position, _ in enumerate(records(record(choice.get("message")).get("tool_calls"))):
            self._calls.add((str(choice.get("index")), position))
        for piece in records(record(choice.get("delta")).get("tool_calls")):
            # Only a call's first piece must carry its id, and some servers give every call the index 0.
            place = f"{choice.get('index')}.{piece.get('index')}"
            self._latest_call[place] = str(piece.get("id") or self._latest_call.get(place))
            self._calls.add((place, self._latest_call[place]))

    def _take_usage(self, usage: Body) -> None:
        if (counted := usage_in(usage)).input_tokens:
            self.usage = counted
            cost = usage.get("cost")  # OpenRouter says what it charged.
            self.billed_usd = cost if isinstance(cost, int | float) and 0 <= cost < 2**53 else None
