"""The model and the gate, over plain HTTP. Importing their two SDKs would cost more than a short trial."""

import asyncio
import itertools
import json
from dataclasses import dataclass
from typing import Any

import httpx2

from peakbench.core.errors import PeakBenchError

Json = dict[str, Any]
_PAUSES_S = (0.5, 1, 0)


@dataclass
class Model:
    http: httpx2.AsyncClient
    base_url: str
    key: str
    name: str

    async def ask(self, messages: list[Json], tools: list[Json]) -> Json:
        """One reply through Chat Completions. A failure that may pass is tried twice more."""
        body: Json = {"model": self.name, "messages": messages}
        if tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in tools]
        url, headers = (
            f"{self.base_url.rstrip('/')}/chat/completions",
            {"authorization": f"Bearer {self.key}"},
        )
        for pause_s in _PAUSES_S:
            try:
                answer = await self.http.post(url, json=body, headers=headers)
                if answer.is_success:
                    message = answer.json()["choices"][0]["message"]
                    said = {name: value for name, value in message.items() if value}
                    return {"role": "assistant", "content": None if "tool_calls" in said else ""} | said
                cause = f"status {answer.status_code}: {answer.text[:300]}"
                if answer.status_code < 500 and answer.status_code not in (408, 429):
                    break
            except (httpx2.HTTPError, ValueError, LookupError, TypeError) as error:
                cause = repr(error)
            await asyncio.sleep(pause_s)
        raise PeakBenchError(f"the model failed with {cause}")


class GateClient:
    """As much of MCP's Streamable HTTP as listing and calling the gate's tools takes."""

    def __init__(self, http: httpx2.AsyncClient, url: str) -> None:
        self._http, self._url, self._ids = http, url, itertools.count(1)
        self._headers = {"accept": "application/json, text/event-stream"}

    async def open(self) -> list[Json]:
        """Returns the tools, which the gate lists in one page."""
        client = {"name": "peakbench-reference", "version": "1"}
        greeting = await self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._headers["mcp-protocol-version"] = greeting["protocolVersion"]
        await self._post({"method": "notifications/initialized"})
        return list((await self.ask("tools/list"))["tools"])

    async def ask(self, method: str, **params: object) -> Json:
        answer = await self._post({"id": next(self._ids), "method": method, "params": params})
        texts = [answer.text]
        if answer.headers.get("content-type", "").startswith("text/event-stream"):
            # The gate puts each message on one line, and may send others before the answer.
            texts = [line[5:] for line in answer.text.split("\n") if line.startswith("data:")]
        for message in map(json.loads, texts):
            if "result" in message:
                return dict(message["result"])
            if "error" in message:
                raise PeakBenchError(message["error"]["message"])
        raise PeakBenchError("the gate gave no answer")

    async def _post(self, message: Json) -> httpx2.Response:
        try:
            answer = await self._http.post(
                self._url, json={"jsonrpc": "2.0"} | message, headers=self._headers
            )
        except httpx2.HTTPError as error:
            raise PeakBenchError(f"the gate failed with {error!r}") from None
        if session := answer.headers.get("mcp-session-id"):
            self._headers["mcp-session-id"] = session
        return answer
