"""The metering relay: an ASGI app that a harness takes for its model, and that alone holds the key."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing
from typing import Any, Self

import httpx2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from peakbench.core.secrets import MIN_KEY_LENGTH, is_secret, scrub
from peakbench.live.relay.conversations import Conversations
from peakbench.live.relay.model_endpoint import ModelEndpoint
from peakbench.live.relay.reply_reader import ReplyReader
from peakbench.live.relay.request_parsing import Body, api_at, error_response, record
from peakbench.live.relay.traffic import Api, Exchange
from peakbench.models.failures import one_line
from peakbench.models.prices import cost_usd
from peakbench.models.spec import ModelSpec
from peakbench.workflow.references import as_json

# Headers in which a harness and a provider agree on features. Any that names a key stays behind.
_PASSED_ON = ("user-agent", "openai-beta", "anthropic-beta", "originator", "session", "x-")
_PASSED_BACK = ("content-type", "retry-after", "x-")
_EVERY_REQUEST_WOULD_FAIL = (401, 402, 404)
_SILENCE_S = 600


class ModelRelay:
    """Use it with `async with`. `exchanges` is complete after that.

    `model_app` answers in place of a server, at no cost unless `spec` has prices. `limit` is asked before
    each request, and gives the reason to refuse it, or None. A reply that the harness has walked away
    from is billed all the same, so it is read to its end, for up to `grace_s` after the trial's.
    """

    def __init__(
        self,
        spec: ModelSpec,
        model_app: ASGIApp | None = None,
        limit: Callable[[], str | None] = lambda: None,
        clock: Callable[[], float] | None = None,
        grace_s: float = 30,
    ) -> None:
        began = time.monotonic()
        self.exchanges: list[Exchange] = []
        self.refusal: str | None = None
        """Set where the provider refuses the key, the credit or the model: no fault of the harness."""
        self._spec, self._model_app, self._limit, self._grace_s = spec, model_app, limit, grace_s
        self._clock = clock or (lambda: time.monotonic() - began)
        self._upstream = ModelEndpoint(spec, "http://localhost/v1") if model_app else ModelEndpoint.of(spec)
        self._keys = self._upstream.keys(MIN_KEY_LENGTH)
        self._conversations = Conversations()
        self._forwarding: set[asyncio.Task[None]] = set()

    @property
    def model(self) -> str:
        """Without our provider's prefix, since a harness may choose its prompt and tools by the name."""
        return self._upstream.spec.name

    async def __aenter__(self) -> Self:
        self._client = httpx2.AsyncClient(
            transport=httpx2.ASGITransport(self._model_app) if self._model_app else None,
            timeout=httpx2.Timeout(_SILENCE_S, connect=10),
            limits=httpx2.Limits(max_connections=None),
            trust_env=not self._upstream.is_local,  # A proxy cannot reach this machine's loopback.
        )
        return self

    async def __aexit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if self._forwarding and error is None:
                await asyncio.wait(self._forwarding, timeout=self._grace_s)
        finally:
            for task in self._forwarding:
                task.cancel()
            await asyncio.gather(*self._forwarding, return_exceptions=True)
            await self._client.aclose()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await (await self._answer(Request(scope, receive)))(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        api = api_at(request.url.path)
        if "origin" in request.headers:  # Without a sandbox, a web page could spend the key.
            return error_response(403, "the relay does not answer web pages")
        if request.method == "GET" and request.url.path.endswith("/models"):
            return JSONResponse({"object": "list", "data": [{"id": self.model, "object": "model"}]})
        if request.method != "POST" or api is None:
            return error_response(404, "the relay passes on only POST /chat/completions and POST /responses")
        try:
            body = _parsed(await request.body())
        except ClientDisconnect:
            body = {}
        if not body:
            return error_response(400, "the request is not a JSON object")
        if reason := self._limit():
            return error_response(402, reason, {"x-should-retry": "false"})
        position, now = len(self.exchanges), self._clock()
        place = self._conversations.place(body, position)
        unfinished = "the trial ended before the reply"
        self.exchanges.append(Exchange(api=api, start_s=now, end_s=now, error=unfinished, **place))
        head: asyncio.Queue[Response] = asyncio.Queue()
        task = asyncio.create_task(self._forward(api, body, request.headers, position, head))
        self._forwarding.add(task)
        task.add_done_callback(self._forwarding.discard)
        task.add_done_callback(lambda _: head.put_nowait(error_response(502, unfinished)))
        return await head.get()

    async def _forward(
        self, api: Api, body: Body, given: Mapping[str, str], position: int, head: asyncio.Queue[Response]
    ) -> None:
        reading, status = ReplyReader(), None
        content = json.dumps(self._upstream.request(api, body))
        sent = self._passed(given, _PASSED_ON) | self._upstream.headers | {"content-type": "application/json"}
        events: asyncio.Queue[str | None] = asyncio.Queue()
        try:
            async with self._client.stream(
                "POST", self._upstream.url(api), content=content, headers=sent
            ) as reply:
                status = reply.status_code
                headers = self._passed(reply.headers, _PASSED_BACK)
                if reply.is_success and "text/event-stream" in headers.get("content-type", ""):
                    head.put_nowait(StreamingResponse(_until_none(events), status, headers))
                    async with aclosing(_metered(reply, body, reading)) as metered:
                        async for event in metered:
                            events.put_nowait(scrub(event, self._keys))
                else:
                    await reply.aread()
                    reading.take(_parsed(reply.text))
                    if not reply.is_success:
                        status = max(status, 400)  # A redirection, which the harness could not follow.
                        reading.error = f"HTTP {reply.status_code}: {reading.error or reply.text}"
                    head.put_nowait(Response(scrub(reply.text, self._keys), status, headers))
        except httpx2.HTTPError as error:
            # Only a request that never left is known to be free.
            status = 502 if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout) else status
            reading.error = f"the connection to the model's server failed ({type(error).__name__})"
            head.put_nowait(error_response(502, reading.error))
        finally:
            self._record(position, status, reading)
            events.put_nowait(None)

    def _passed(self, headers: Mapping[str, str], beginnings: tuple[str, ...]) -> dict[str, str]:
        return {
            name: scrub(value, self._keys)
            for name, value in headers.items()
            if name.startswith(beginnings) and value.isascii() and not is_secret(name)
        }

    def _record(self, position: int, status: int | None, reading: ReplyReader) -> None:
        usage = reading.usage
        error = reading.error or (None if reading.finished else "the reply was cut short or unreadable")
        known: dict[str, Any] = {
            "end_s": self._clock(),
            "status": status,
            "error": error and one_line(scrub(error, self._upstream.keys(min_length=4)), 300),
            "tool_calls": reading.tool_calls,
            "input_tokens": usage.input_tokens,
            "cached_tokens": usage.cached_tokens,
            "output_tokens": usage.output_tokens,
            "reasoning_tokens": usage.reasoning_tokens,
            "cost_usd": 0.0 if (status or 0) >= 400 else self._cost_usd(reading),
        }
        exchange = self.exchanges[position] = self.exchanges[position].model_copy(update=known)
        self._conversations.note_reply(reading.id, exchange.agent)
        if status in _EVERY_REQUEST_WOULD_FAIL or (status == 429 and "billing" in (error or "")):
            self.refusal = f"{self._spec.name}: {exchange.error}"

    def _cost_usd(self, reading: ReplyReader) -> float | None:
        if self._spec.prices is None and self._model_app:
            return 0.0
        if self._spec.prices is None and reading.billed_usd is not None:
            return reading.billed_usd
        return cost_usd(self._spec, reading.usage)


async def _metered(reply: httpx2.Response, asked: Body, reading: ReplyReader) -> AsyncGenerator[str, None]:
    wants_usage = record(asked.get("stream_options")).get("include_usage")
    async for event in httpx2.EventSource(reply, max_event_size=None):
        reading.take(data := _parsed(event.data))
        # The last chunk has no choices, which a client that did not ask for it may not survive.
        if wants_usage or not (data.get("choices") == [] and data.get("usage")):
            name = "" if event.event == "message" else f"event: {event.event}\n"
            yield name + "".join(f"data: {line}\n" for line in event.data.split("\n")) + "\n"


async def _until_none(events: asyncio.Queue[str | None]) -> AsyncIterator[str]:
    while (event := await events.get()) is not None:
        yield event


def _parsed(text: str | bytes) -> Body:
    return record(as_json(text))
