"""Asking models: a bounded number of requests at once, within a spending limit."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import NamedTuple

from peakbench.core.errors import PeakBenchError
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.store import Reply
from peakbench.models.client import ModelClient
from peakbench.models.spec import ModelSpec, ModelUnavailable

_GRACE_S = 3.0
"""How long replies that are already paid for may take to arrive, once the run must stop."""
_FAILURES_BEFORE_GIVING_UP = 24


class ModelRequest(NamedTuple):
    agent: str
    item: Prompt
    trial: int


@dataclass(frozen=True)
class RunLimits:
    concurrency: int
    retries: int
    timeout_s: float
    max_cost_usd: float | None


class SpendingBudget:
    """Reserves the cost of the dearest reply so far for each request; the first one goes alone."""

    def __init__(self, limit: float | None, paid: Iterable[float]) -> None:
        self.limit = limit
        self.spent = 0.0
        self.dearest: float | None = None
        self.in_flight = 0
        self.unpriced = False
        self._changed = asyncio.Condition()
        for cost in paid:
            self._count(cost)

    async def reserve(self) -> bool:
        async with self._changed:
            await self._changed.wait_for(lambda: self._affordable() or not self.in_flight)
            self.in_flight += (affordable := self._affordable())
            return affordable

    async def settle(self, reply: Reply | None) -> None:
        async with self._changed:
            self.in_flight -= 1
            if reply and reply.cost_usd is not None:
                self._count(reply.cost_usd)
            self.unpriced |= bool(reply and reply.error is None and reply.cost_usd is None)
            self._changed.notify_all()

    def _count(self, cost: float) -> None:
        self.spent += cost
        self.dearest = max(self.dearest or 0, cost)

    def _affordable(self) -> bool:
        if self.limit is None:
            return True
        if self.unpriced or self.dearest is None:
            return not self.unpriced and not self.in_flight and self.limit > 0
        return self.spent + (self.in_flight + 1) * self.dearest <= self.limit + 1e-12


class Asker:
    def __init__(
        self, prompt_set: PromptSet, limits: RunLimits, paid: Iterable[float], keep: Callable[[Reply], None]
    ) -> None:
        self.prompt_set = prompt_set
        self.limits = limits
        self.keep = keep
        self.budget = SpendingBudget(limits.max_cost_usd, paid)
        self.notes: dict[str, None] = {}
        """Why requests were left unsent."""
        self._failures: dict[str, int | None] = {}
        self._stopping = False

    async def ask(self, models: Sequence[ModelSpec], requests: Sequence[ModelRequest]) -> None:
        async with AsyncExitStack() as stack:
            clients = {
                spec.name: await stack.enter_async_context(
                    ModelClient(spec, retries=self.limits.retries, timeout_s=self.limits.timeout_s)
                )
                for spec in models
            }
            self._failures = dict.fromkeys(clients, 0)
            queue = iter(requests)
            count = min(self.limits.concurrency, len(requests))
            workers = [asyncio.create_task(self._work(queue, clients)) for _ in range(count)]
            try:
                await asyncio.gather(*workers)
            except (PeakBenchError, OSError):
                self._stopping = True
                await asyncio.wait(workers, timeout=_GRACE_S)
                raise
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, queue: Iterator[ModelRequest], clients: dict[str, ModelClient]) -> None:
        for request in queue:
            if (self._failures[request.agent] or 0) >= _FAILURES_BEFORE_GIVING_UP:
                self.notes[f"{request.agent} failed on every request so far, so it was asked no more."] = None
                continue
            if not await self.budget.reserve():
                self.notes[self._why_spending_stopped()] = None
                return
            reply = None
            try:
                if self._stopping:
                    return
                reply = await self._complete(clients[request.agent], request)
                self.keep(reply)
            finally:
                await self.budget.settle(reply)

    async def _complete(self, client: ModelClient, request: ModelRequest) -> Reply:
        asked = Reply(agent=request.agent, key=request.item.key, trial=request.trial)
        try:
            completion = await client.complete(self.prompt_set.messages(request.item))
        except ModelUnavailable as error:
            if (failures := self._failures[request.agent]) is not None:
                self._failures[request.agent] = failures + 1
            return asked.model_copy(update={"error": str(error)})
        self._failures[request.agent] = None  # It does answer, so any failure concerns one request.
        return asked.model_copy(update=vars(completion))

    def _why_spending_stopped(self) -> str:
        if self.budget.unpriced:
            return "A reply's cost is unknown, so --max-cost cannot be kept; the run stopped."
        return (
            f"Stopped at the spending limit: ${self.budget.spent:.4g} of ${self.budget.limit:g} is spent. "
            "Raise --max-cost to go on."
        )
