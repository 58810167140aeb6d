"""The record of a trial's model requests: who sent each, what it cost, and which failures count."""

from collections.abc import Callable
from typing import Any

from peakbench.core.storage import fingerprint
from peakbench.live.relay.accounting import Exchange
from peakbench.live.relay.parsing import PROMPT_FIELDS, messages_in, opening, tools_in
from peakbench.models.failures import FailureKind
from peakbench.models.spec import Api
from peakbench.models.transport import Json

UNFINISHED = "the trial ended before the reply"
_CONTENT = (*PROMPT_FIELDS, "previous_response_id", "conversation")


class RequestLog:
    """Times each request by `clock`, and calls `on_change` when one begins or ends."""

    def __init__(self, clock: Callable[[], float], on_change: Callable[[], None] = lambda: None) -> None:
        self.exchanges: list[Exchange] = []
        self._clock, self._on_change = clock, on_change
        self._failures: dict[int, FailureKind] = {}
        self._latest_with_content: dict[str, int] = {}
        self._agent_by_opening: dict[str, int] = {}
        self._agent_by_reply: dict[str | None, int | None] = {}

    def begin(self, api: Api, request: Json) -> int:
        """Record a request as unfinished, and return its position."""
        position, now = len(self.exchanges), self._clock()
        content = fingerprint([request.get(name) for name in _CONTENT])
        sender: dict[str, Any] = {"retry_of": self._latest_with_content.get(content)}
        self._latest_with_content[content] = position
        if earlier := request.get("previous_response_id"):
            sender["agent"] = self._agent_by_reply.get(str(earlier))
        elif tools_in(request):
            start = fingerprint(request.get("conversation") or opening(messages_in(request)))
            sender["agent"] = self._agent_by_opening.setdefault(start, len(self._agent_by_opening))
        else:
            sender["aside"] = True
        self.exchanges.append(Exchange(api=api, start_s=now, end_s=now, error=UNFINISHED, **sender))
        self._on_change()
        return position

    def end(self, position: int, reply_id: str | None, failure: FailureKind | None, **fields: Any) -> None:
        """Complete the record with fields of an Exchange."""
        exchange = self.exchanges[position].model_copy(update={"end_s": self._clock(), **fields})
        self.exchanges[position], self._agent_by_reply[reply_id] = exchange, exchange.agent
        if failure:
            self._failures[position] = failure
        self._on_change()

    def provider_failure(self, fatal: bool = False, ended: bool = True) -> str | None:
        """Describe a failure that the table lays on the provider, and that the harness did not get past.

        With `fatal`, only one that should stop the run counts. A rejected request counts only once the
        trial has `ended`, and only if the model never answered: after that, the harness shaped the request.
        """
        resent = {exchange.retry_of for exchange in self.exchanges}
        answered = any(exchange.error is None for exchange in self.exchanges)
        has_agent = not all(exchange.aside for exchange in self.exchanges)
        for position, kind in reversed(self._failures.items()):
            if kind.outcome == "scored" or (kind.about_the_request and (answered or not ended)):
                continue
            got_past = position in resent or (has_agent and self.exchanges[position].aside)
            if kind.outcome == "stop" or not (fatal or got_past):
                return self.exchanges[position].error
        return None
