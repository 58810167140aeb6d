"""Asking the model, through Chat Completions."""

import asyncio

from peakbench.core.errors import PeakBenchError
from peakbench.models.failures import Failure
from peakbench.models.transport import Json, new_client, post_chat

_PAUSES_S = (0.5, 1, 0)


class Model:
    def __init__(self, base_url: str, key: str, name: str) -> None:
        self.http = new_client(base_url, {"authorization": f"Bearer {key}"})
        self._base_url, self._name = base_url, name

    async def ask(self, messages: list[Json], tools: list[Json]) -> Json:
        """Return the model's next message. A failure that may pass is tried twice more."""
        request: Json = {"model": self._name, "messages": messages}
        if tools:
            request["tools"] = [{"type": "function", "function": tool} for tool in tools]
        for pause_s in _PAUSES_S:
            try:
                message = (await post_chat(self.http, self._base_url, request))["choices"][0]["message"]
                said = {name: value for name, value in message.items() if value}
                return {"role": "assistant", "content": None if "tool_calls" in said else ""} | said
            except Failure as failure:
                cause = failure.cause[:300]
                if failure.kind.outcome != "retry":
                    break
            except (ValueError, LookupError, TypeError, AttributeError) as error:  # A garbled reply.
                cause = repr(error)
            await asyncio.sleep(pause_s)
        raise PeakBenchError(f"the model failed with {cause}")
