"""The relay: an ASGI app that a harness takes for its model. It holds the key, and records every request."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Self
from urllib.parse import quote

import httpx2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from peakbench.core.secrets import is_secret, known_keys, scrub
from peakbench.live.relay.accounting import TokenCounts
from peakbench.live.relay.parsing import Route, route_at
from peakbench.live.relay.reply_readers import READERS, ReplyReader
from peakbench.live.relay.request_log import UNFINISHED, RequestLog
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.failures import OUTAGE, Failure, one_line
from peakbench.models.options import with_fields
from peakbench.models.prices import cost_usd
from peakbench.models.spec import API_NAMES, Api, ModelRefusal, ModelSpec
from peakbench.models.transport import Json, as_object, as_objects, new_client, response_failure, url_of
from peakbench.workflow.references import as_json

# Headers in which a harness and a provider agree on features. Any that names a key stays behind.
_HEADERS_TO_MODEL = ("user-agent", "openai-beta", "anthropic-", "originator", "session", "x-")
_HEADERS_TO_HARNESS = ("content-type", "retry-after", "request-id", "x-")
_QUERY_TO_MODEL = ("alt", "beta")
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
        self._spec, self._is_scripted = spec, bool(scripted)
        self._server = self._endpoint("chat")
        self.model = self._server.spec.name
        """The name without its provider's prefix, since a harness may choose its prompt and tools by it."""
        transport = httpx2.MockTransport(scripted) if scripted else None
        self._client = new_client(self._server.url, {}, transport=transport, timeout=_TIMEOUT)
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
        route = route_at(request.url.path)
        if "origin" in request.headers:  # Without a sandbox, a web page could spend the key.
            return _error(403, "the relay does not answer web pages")
        if request.method == "GET" and request.url.path.endswith("/models"):
            return JSONResponse({"object": "list", "data": [{"id": self.model, "object": "model"}]})
        if request.method != "POST" or route is None:
            return _error(404, "the relay passes on only requests for a model's reply, or for a count")
        try:
            body = as_object(as_json(await request.body()))
        except ClientDisconnect:
            body = {}
        if not body:
            return _error(400, "the request is not a JSON object")
        try:
            outgoing = self._outgoing(route, request, body)
        except ModelRefusal as refusal:
            return _error(400, str(refusal))
        if route.only_counts:
            return await self._count_tokens(outgoing)
        if reason := self._limit():
            return _error(402, reason, {"x-should-retry": "false"})
        # The request runs in a task of its own, so that it outlives a harness that hangs up.
        responses: asyncio.Queue[Response] = asyncio.Queue()
        task = asyncio.create_task(self._forward(self.log.begin(route.api, body), body, outgoing, responses))
        self._forwarding.add(task)
        task.add_done_callback(self._forwarding.discard)
        task.add_done_callback(lambda _: responses.put_nowait(_error(502, UNFINISHED)))
        return await responses.get()

    def _endpoint(self, api: Api) -> ModelEndpoint:
        if self._is_scripted:
            fields = {} if api == "gemini" else {"model": self._spec.name}
            return ModelEndpoint(self._spec, "http://localhost/v1", {}, fields)
        return ModelEndpoint.of(self._spec, api)

    def _outgoing(self, route: Route, given: Request, body: Json) -> Json:
        """Return the request to send on, with the key and with the trial's model and options."""
        server, path = self._endpoint(route.api), route.ending
        if route.api == "gemini":
            path = f"/models/{quote(self.model.removeprefix('models/'))}{path}"
        model = {name: value for name, value in server.fields.items() if name == "model"}
        query = {name: value for name, value in given.query_params.items() if name in _QUERY_TO_MODEL}
        url = httpx2.URL(url_of(server.url, path))
        held = body | model if route.only_counts else with_fields(body, route.api, server.fields)
        return {
            "url": url.copy_merge_params(query) if query else url,
            "content": json.dumps(held),
            "headers": self._select(given.headers, _HEADERS_TO_MODEL) | server.headers,
        }

    async def _count_tokens(self, outgoing: Json) -> Response:
        try:
            reply = await self._client.post(**outgoing)
        except httpx2.HTTPError:
            return _error(502, "the connection to the model's server failed")
        headers = self._select(reply.headers, _HEADERS_TO_HARNESS)
        return Response(scrub(reply.text, self._keys), reply.status_code, headers)

    async def _forward(
        self, position: int, body: Json, outgoing: Json, responses: asyncio.Queue[Response]
    ) -> None:
        """Send a request on. The first item that is put in `responses` is what the harness gets."""
        api = self.log.exchanges[position].api
        reader, status = READERS[api](), None
        events: asyncio.Queue[str | None] = asyncio.Queue()
        try:
            async with self._client.stream("POST", **outgoing) as reply:
                status = reply.status_code if reply.is_success else max(reply.status_code, 400)
                headers = self._select(reply.headers, _HEADERS_TO_HARNESS)
                if reply.is_success and "text/event-stream" in headers.get("content-type", ""):
                    responses.put_nowait(StreamingResponse(_until_none(events), status, headers))
                    await self._pass_events(reply, body, reader, events)
                else:
                    whole = as_json(await reply.aread())
                    for data in as_objects(whole) or [as_object(whole)]:  # Gemini may list its chunks.
                        reader.take(data)
                    hint = f"check the model's name, and that its server speaks {API_NAMES[api]}"
                    if not reply.is_success:
                        reader.failure = response_failure(reply, hint if status == 404 else None)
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
            cost_usd=0.0 if is_free else cost_usd(self._server.spec, usage, reader.billed_usd, reader.speed),
        )


def _error(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": {"message": message, "type": "peakbench", "code": None}}, status, headers)


async def _until_none(events: asyncio.Queue[str | None]) -> AsyncIterator[str]:
    while (event := await events.get()) is not None:
        yield event
