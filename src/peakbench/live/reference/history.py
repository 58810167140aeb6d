"""Context and durable state: what has happened, what the model is shown of it, and what survives a kill."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peakbench.core.errors import PeakBenchError
from peakbench.core.storage import Journal
from peakbench.live.reference import messages
from peakbench.models.transport import Json

FORMAT = 1
_TRIMMED_TO = 200


@dataclass
class RecordedCall:
    number: int
    """Its place among the agent's calls. A model's own ids may repeat."""
    tool: str
    written: str
    """The arguments, as the model wrote them."""
    sent: bool = False
    result: str | None = None
    times_shown: int = 0

    @property
    def arguments(self) -> Json:
        try:
            return dict(**json.loads(self.written or "{}"))
        except (ValueError, TypeError):
            raise PeakBenchError("the arguments must be a JSON object") from None

    def text(self, name: str) -> str:
        if not isinstance(value := self.arguments.get(name), str):
            raise PeakBenchError(f"{self.tool} needs a text in {name!r}")
        return value

    def show(self, keep: int | None) -> str:
        """Return the result for the model: whole for the first `keep` times, and then trimmed."""
        if self.result is None:
            return messages.RUNNING
        self.times_shown += 1
        trimmed = self.result[:_TRIMMED_TO] + messages.TRIMMED
        return min(self.result, trimmed, key=len) if keep and self.times_shown > keep else self.result


class History:
    """A conversation. With a journal, each change is written as an event, and replayed at the next start."""

    def __init__(self, task: str, journal: Path | None) -> None:
        self.calls: list[RecordedCall] = []
        self.messages: list[Json] = [
            {"role": "system", "content": messages.INSTRUCTIONS.format(workspace=Path.cwd())},
            {"role": "user", "content": task},
        ]
        self._journal = Journal(journal) if journal else None
        for event in self._journal.read() if self._journal else ():
            self._apply(event)

    @property
    def replies(self) -> int:
        return sum(message["role"] == "assistant" for message in self.messages)

    def unanswered(self) -> list[RecordedCall]:
        return [call for call in self.calls if call.result is None]

    def add(self, message: Json) -> list[RecordedCall]:
        """Add a message, and return the calls that it asks for."""
        before = len(self.calls)
        self._record(message=message)
        return self.calls[before:]

    def start(self, call: RecordedCall) -> None:
        self._record(call=call.number)

    def finish(self, call: RecordedCall, result: str) -> None:
        self._record(call=call.number, result=result)

    def shown(self, keep: int | None) -> list[Json]:
        shown, calls = [], iter(self.calls)
        for message in self.messages:
            shown.append(message)
            for asked in message.get("tool_calls", ()):
                shown.append({"role": "tool", "tool_call_id": asked["id"], "content": next(calls).show(keep)})
        return shown

    def _record(self, **event: Any) -> None:
        if self._journal:
            self._journal.append({"format": FORMAT, **event})
        self._apply(event)

    def _apply(self, event: Json) -> None:
        if "message" in event:
            self.messages.append(event["message"])
            for asked in event["message"].get("tool_calls", ()):
                tool, written = asked["function"]["name"], asked["function"].get("arguments", "")
                self.calls.append(RecordedCall(len(self.calls), tool, written))
        elif "result" in event:
            self.calls[event["call"]].result = event["result"]
        else:
            self.calls[event["call"]].sent = True
