"""Asking a model, with retries: at a `--base-url` over plain HTTP, or else through `hosted`."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Self

import httpx2

from peakbench.core.secrets import known_keys, public_url, scrub
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.failures import OUTAGE, TIMED_OUT, Failure, one_line
from peakbench.models.prices import cost_usd
from peakbench.models.spec import (
    Ask,
    Completion,
    Messages,
    ModelRefusal,
    ModelSpec,
    ModelUnavailable,
    Tool,
    Usage,
)
from peakbench.models.transport import Json, new_client, post_chat
from peakbench.models.usage import billed_usd, usage_in

log = logging.getLogger(__name__)


class ModelClient:
    """Asks one model. Use it with `async with`. Any number of `complete` calls may run at once."""

    def __init__(
        self, spec: ModelSpec, retries: int = 5, timeout_s: float = 600, tool: Tool | None = None
    ) -> None:
        self.spec, self.tool = spec, tool
        self.retries = retries
        self.timeout_s = timeout_s
        self._keys = known_keys(spec.base_url)
        self._refusal: str | None = None

    async def __aenter__(self) -> Self:
        self._connection = _connect(self.spec, self.timeout_s, self.tool)
        self._ask = await self._connection.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._connection.__aexit__(None, None, None)

    async def complete(self, messages: Messages) -> Completion:
        """Return the reply. Raises ModelRefusal if no request can work, ModelUnavailable if this did not."""
        attempt = 0
        while self._refusal is None:
            attempt += 1
            started = time.perf_counter()
            try:
                async with asyncio.timeout(self.timeout_s):
                    completion = await self._ask(messages)
            except Failure as error:
                failure = error
            except TimeoutError:
                failure = Failure(OUTAGE, TIMED_OUT)
            except Exception as error:  # A garbled body fails in any number of ways.
                failure = Failure(OUTAGE, f"the answer could not be read ({error!r})")
            else:
                return self._finished(completion, time.perf_counter() - started)
            if failure.kind.outcome == "scored":  # The provider withheld a malformed answer.
                return Completion("", None, False, Usage(), None, time.perf_counter() - started)
            # Outside the handler, so that no traceback carries the provider's words with a key in them.
            await asyncio.sleep(self._wait_or_raise(failure, attempt))
        raise ModelRefusal(self._refusal)

    def _wait_or_raise(self, failure: Failure, attempt: int) -> float:
        cause = self._describe(failure)
        log.info("attempt %d failed: %s", attempt, cause)
        if failure.kind.outcome == "stop":
            self._refusal = cause
            raise ModelRefusal(cause)
        if failure.kind.outcome == "unscored":
            raise ModelUnavailable(cause)
        if attempt > self.retries:
            raise ModelUnavailable(cause if attempt == 1 else f"{cause} (tried {attempt} times)")
        if (asked := failure.asked_wait_s or 0) > self.timeout_s:
            raise ModelUnavailable(f"{cause} (the server asks for a wait of {asked:.0f} s)")
        return failure.wait_s(attempt)

    def _describe(self, failure: Failure) -> str:
        where = f" at {public_url(self.spec.base_url)}" if self.spec.base_url else ""
        cause = scrub(failure.cause, known_keys(self.spec.base_url, min_length=4))
        return f"{self.spec.name}{where}: {one_line(cause, 500)}"

    def _finished(self, completion: Completion, seconds: float) -> Completion:
        return replace(
            completion,
            text=scrub(completion.text, self._keys),
            reasoning=scrub(completion.reasoning or "", self._keys) or None,
            cost_usd=cost_usd(self.spec, completion.usage, completion.cost_usd),
            seconds=seconds,
        )


def _connect(spec: ModelSpec, timeout_s: float, tool: Tool | None) -> AbstractAsyncContextManager[Ask]:
    if spec.base_url:
        return _connect_to_server(spec, tool)
    from peakbench.models import hosted  # Only now, since the providers' SDKs take seconds and 100 MB.

    return hosted.connect(spec, timeout_s, tool)


@asynccontextmanager
async def _connect_to_server(spec: ModelSpec, tool: Tool | None) -> AsyncIterator[Ask]:
    """Yield a function that sends one Chat Completions request. Any number of its calls may run at once."""
    server = ModelEndpoint.of(spec)
    make_client = partial(new_client, server.url, server.headers, follow_redirects=True)
    offer = {"tools": [{"type": "function", "function": tool._asdict()}]} if tool else {}
    # A client for each request in flight, since a shared pool looks at all its connections on every request.
    idle: list[httpx2.AsyncClient] = []

    async def ask(messages: Messages) -> Completion:
        client = idle.pop() if idle else await clients.enter_async_context(make_client())
        try:
            request = {"messages": messages, "stream": False, **offer, **server.fields}
            return _completion(await post_chat(client, server.url, request))
        finally:
            idle.append(client)

    async with AsyncExitStack() as clients:
        yield ask


def _completion(reply: Json) -> Completion:
    choice = reply["choices"][0]
    thoughts = (choice["message"].get(name) for name in ("reasoning", "reasoning_content"))
    given = [call["function"]["arguments"] for call in choice["message"].get("tool_calls") or ()]
    calls = [one if isinstance(one, str) else json.dumps(one) for one in given]
    return Completion(
        text="\n".join([_text(choice["message"].get("content") or ""), *calls]),
        reasoning=next((one for one in thoughts if one and isinstance(one, str)), None),
        cut_off=choice.get("finish_reason") == "length",
        usage=usage_in(reply.get("usage")),
        cost_usd=billed_usd(reply.get("usage")),
    )


def _text(content: Any) -> str:
    """Return a message's text. Some servers send a list of parts, among them the model's thinking."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
