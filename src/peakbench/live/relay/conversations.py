"""Telling, from requests alone, which agent sent one and whether it was sent before."""

from typing import Any

from peakbench.core.storage import fingerprint
from peakbench.live.relay import request_parsing

_CONTENT = ("messages", "input", "instructions", "tools", "previous_response_id", "conversation")


class Conversations:
    def __init__(self) -> None:
        self._agents: dict[str, int] = {}
        self._replied_to: dict[str, int | None] = {}
        self._sent: dict[str, int] = {}

    def place(self, body: request_parsing.Body, position: int) -> dict[str, Any]:
        """The fields of an Exchange that say where the request belongs."""
        digest = fingerprint([body.get(name) for name in _CONTENT])
        place: dict[str, Any] = {"retry_of": self._sent.get(digest)}
        self._sent[digest] = position
        if earlier := body.get("previous_response_id"):
            return place | {"agent": self._replied_to.get(str(earlier))}
        if not request_parsing.tools(body):
            return place | {"aside": True}
        start = fingerprint(
            body.get("conversation") or request_parsing.opening(request_parsing.messages(body))
        )
        return place | {"agent": self._agents.setdefault(start, len(self._agents))}

    def note_reply(self, reply_id: str | None, agent: int | None) -> None:
        if reply_id:
            self._replied_to[reply_id] = agent
