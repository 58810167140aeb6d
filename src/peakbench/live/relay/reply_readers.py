"""Reading the tokens, tool calls and failure of a reply, whole or streamed, in each API."""

from peakbench.models.failures import FILTERED, Failure, finish_failure
from peakbench.models.spec import Api, Usage
from peakbench.models.transport import Json, as_object, as_objects, reply_failure
from peakbench.models.usage import billed_usd, gemini_usage, messages_usage, usage_in


class ReplyReader:
    """Collects what one reply used and asked for."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.billed_usd: float | None = None
        self.speed: str | None = None
        """Anthropic's name for a dearer way to serve the reply."""
        self.id: str | None = None
        self.failure: Failure | None = None
        self.finished = False
        self.calls: set[object] = set()

    def take(self, data: Json) -> None:
        """Read a whole reply, or one event of a stream."""
        raise NotImplementedError


class OpenAiReader(ReplyReader):
    """Reads Chat Completions and Responses."""

    def __init__(self) -> None:
        super().__init__()
        self._latest_call: dict[str, object] = {}

    def take(self, data: Json) -> None:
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


class MessagesReader(ReplyReader):
    """Reads Anthropic's Messages. A stream gives its counts at the start, and updates some at the end."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Json = {}

    def take(self, data: Json) -> None:
        message = as_object(data.get("message")) or data
        given = as_object(message.get("usage"))
        self._counts |= {name: value for name, value in given.items() if value is not None}
        reason = (as_object(data.get("delta")) or message).get("stop_reason")
        self.finished |= bool(reason) or data.get("type") == "message"
        # Until the end, the count of the output is only that of its first tokens.
        self.usage = messages_usage(self._counts | ({} if self.finished else {"output_tokens": None}))
        self.billed_usd = billed_usd(self._counts)
        self.speed = "fast" if self._counts.get("speed") == "fast" else None
        self.failure = self.failure or reply_failure(data) or finish_failure(reason)
        for block in [*as_objects(message.get("content")), as_object(data.get("content_block"))]:
            if str(block.get("type")).endswith("tool_use"):
                self.calls.add(len(self.calls))


class GeminiReader(ReplyReader):
    """Reads Gemini's generateContent. Each chunk of a stream gives the counts so far."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Json = {}

    def take(self, data: Json) -> None:
        self.failure = self.failure or reply_failure(data)
        if reason := as_object(data.get("promptFeedback")).get("blockReason"):
            self.failure = Failure(FILTERED, f"the provider's content filter blocked the prompt ({reason})")
            self.finished = True
        for candidate in as_objects(data.get("candidates")):
            self.finished |= bool(candidate.get("finishReason"))
            self.failure = self.failure or finish_failure(candidate.get("finishReason"))
            for part in as_objects(as_object(candidate.get("content")).get("parts")):
                if as_object(part.get("functionCall")).get("name"):
                    self.calls.add(len(self.calls))
        self._counts |= as_object(data.get("usageMetadata"))
        usage = gemini_usage(self._counts)
        self.usage = usage if self.finished else Usage(usage.input_tokens)


READERS: dict[Api, type[ReplyReader]] = {
    "chat": OpenAiReader,
    "responses": OpenAiReader,
    "messages": MessagesReader,
    "gemini": GeminiReader,
}
