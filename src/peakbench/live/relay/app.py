"""The relay: an ASGI app that a harness takes for its model. It holds the key, and records every request."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Self

import httpx2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from peakbench.core.secrets import is_secret, known_keys, scrub
from peakbench.live.relay.accounting import Api, TokenCounts
from peakbench.live.relay.parsing import PATHS, ReplyReader, api_at
from peakbench.live.relay.request_log import UNFINISHED, RequestLog
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.failures import OUTAGE, Failure, one_line
from peakbench.models.prices import cost_usd
from peakbench.models.spec import ModelSpec
from peakbench.models.transport import Json, as_object, new_client, response_failure, url_of
from peakbench.workflow.references import as_json

# Headers in which a harness and a provider agree on features. Any that names a key stays behind.
_HEADERS_TO_MODEL = ("user-agent", "openai-beta", "anthropic-beta", "originator", "session", "x-")
_HEADERS_TO_HARNESS = ("content-type", "retry-after", "x-")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_TIMEOUT = httpx2.Timeout(600, connect=10)


class ModelRelay:
    """Use it with `async with`, after which `log` is complete.

    `scripted` answers in place of a server, at no cost unless `spec` has prices. `limit` is asked before each
    request, and returns a reason to refuse it or None. A reply that the harness abandons is billed all the
    same, so it is read to its end, for up to `grace_s` after the trial's.
    """

    def __init__(
        self,
        spec: ModelSpec,
        log: RequestLog,
        scripted: Callable[[httpx2.Request], httpx2.Response] | None = None,
        limit: Callable[[], str | None] = lambda: None,
        grace_s: float = 30,
    ) -> None:
        self.log, self._limit, self._grace_s = log, limit, grace_s
        self._is_free = bool(scripted) and spec.prices is None
        in_process = ModelEndpoint(spec, "http://localhost/v1", {}, {"model": spec.name})
        self._server = in_process if scripted else ModelEndpoint.of(spec)
        self.model = self._server.spec.name
        """The name without its provider's prefix, since a harness may choose its prompt and tools by it."""
        transport = httpx2.MockTransport(scripted) if scripted else None
        self._client = new_client(
            self._server.url, self._server.headers, transport=transport, timeout=_TIMEOUT
        )
        self._keys = known_keys(self._server.url)
        self._forwarding: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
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
        response = await self._answer(Request(scope, receive))
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        api = api_at(request.url.path)
        if "origin" in request.headers:  # Without a sandbox, a web page could spend the key.
            return _error(403, "the relay does not answer web pages")
        if request.method == "GET" and request.url.path.endswith("/models"):
            return JSONResponse({"object": "list", "data": [{"id": self.model, "object": "model"}]})
        if request.method != "POST" or api is None:
            return _error(404, "the relay passes on only POST /chat/completions and POST /responses")
        try:
            body = as_object(as_json(await request.body()))
        except ClientDisconnect:
            body = {}
        if not body:
            return _error(400, "the request is not a JSON object")
        if reason := self._limit():
            return _error(402, reason, {"x-should-retry": "false"})
        # The request runs in a task of its own, so that it outlives a harness that hangs up.
        responses: asyncio.Queue[Response] = asyncio.Queue()
        task = asyncio.create_task(self._forward(self.log.begin(api, body), body, request.headers, responses))
        self._forwarding.add(task)
        task.add_done_callback(self._forwarding.discard)
        task.add_done_callback(lambda _: responses.put_nowait(_error(502, UNFINISHED)))
        return await responses.get()

    async def _forward(
        self, position: int, body: Json, given: Mapping[str, str], responses: asyncio.Queue[Response]
    ) -> None:
        """Send a request on. The first item that is put in `responses` is what the harness gets."""
        api, reader, status = self.log.exchanges[position].api, ReplyReader(), None
        url, content = url_of(self._server.url, PATHS[api]), json.dumps(self._with_options(api, body))
        headers = self._select(given, _HEADERS_TO_MODEL) | self._server.headers
        events: asyncio.Queue[str | None] = asyncio.Queue()
        try:
            async with self._client.stream("POST", url, content=content, headers=headers) as reply:
                status = reply.status_code if reply.is_success else max(reply.status_code, 400)
                headers = self._select(reply.headers, _HEADERS_TO_HARNESS)
                if reply.is_success and "text/event-stream" in headers.get("content-type", ""):
                    responses.put_nowait(StreamingResponse(_until_none(events), status, headers))
                    await self._pass_events(reply, body, reader, events)
                else:
                    reader.take(as_object(as_json(await reply.aread())))
                    reader.failure = reader.failure if reply.is_success else response_failure(reply)
                    responses.put_nowait(Response(scrub(reply.text, self._keys), status, headers))
            if not (reader.finished or reader.failure):
                reader.failure = Failure(OUTAGE, "the reply was cut short or unreadable")
        except httpx2.HTTPError as error:
            # Only a request that never left is known to be free.
            status = 502 if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout) else status
            reader.failure = Failure(OUTAGE, f"the connection to the model's server failed ({error!r})")
            responses.put_nowait(_error(502, scrub(reader.failure.cause, self._keys)))
        finally:
            self._record(position, status, reader)
            events.put_nowait(None)

    async def _pass_events(
        self, reply: httpx2.Response, request: Json, reader: ReplyReader, events: asyncio.Queue[str | None]
    ) -> None:
        wants_usage = as_object(request.get("stream_options")).get("include_usage")
        async for event in httpx2.EventSource(reply, max_event_size=None):
            reader.take(data := as_object(as_json(event.data)))
            # The chunk with the usage has no choices, which may break a client that did not ask for it.
            if wants_usage or not (data.get("choices") == [] and data.get("usage")):
                name = "" if event.event == "message" else f"event: {event.event}\n"
                lines = "".join(f"data: {line}\n" for line in event.data.split("\n"))
                events.put_nowait(scrub(f"{name}{lines}\n", self._keys))

    def _with_options(self, api: Api, body: Json) -> Json:
        """Hold the harness's request to the model and the options that the trial is recorded under."""
        fields = dict(self._server.fields)
        if any(name in fields for name in _TOKEN_LIMITS):
            body = {name: value for name, value in body.items() if name not in _TOKEN_LIMITS}
        if api == "chat":
            if body.get("stream"):  # A stream reports its tokens only when asked.
                fields["stream_options"] = as_object(body.get("stream_options")) | {"include_usage": True}
            return body | fields
        if effort := fields.pop("reasoning_effort", None):
            fields["reasoning"] = as_object(body.get("reasoning")) | {"effort": effort}
        return body | {
            "max_output_tokens" if name in _TOKEN_LIMITS else name: fields[name] for name in fields
        }

    def _select(self, headers: Mapping[str, str], prefixes: tuple[str, ...]) -> dict[str, str]:
        wanted = (name for name in headers if name.startswith(prefixes) and not is_secret(name))
        return {name: scrub(headers[name], self._keys) for name in wanted if headers[name].isascii()}

    def _record(self, position: int, status: int | None, reader: ReplyReader) -> None:
        usage, failure = reader.usage, reader.failure
        error = failure.cause if failure else None if reader.finished else UNFINISHED
        is_free = self._is_free or (status or 0) >= 400
        self.log.end(
            position,
            reader.id,
            failure.kind if failure else None,
            status=status,
            error=error and one_line(scrub(error, known_keys(self._server.url, min_length=4)), 300),
            tool_calls=len(reader.calls) if reader.finished else None,
            **{name: getattr(usage, name) for name in TokenCounts.model_fields},
            cost_usd=0.0 if is_free else cost_usd(self._server.spec, usage, reader.billed_usd),
        )


def _error(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": {"message": message, "type": "peakbench", "code": None}}, status, headers)


async def _until_none(events: asyncio.Queue[str | None]) -> AsyncIterator[str]:
    while (event := await events.get()) is not None:
        yield event
