"""Asks models, with a bounded number of requests at once and within a spending limit."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack

from peakbench.core.errors import PeakBenchError
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.store import Reply
from peakbench.models.client import ModelClient
from peakbench.models.spec import ModelSpec, ModelUnavailable

log = logging.getLogger(__name__)
Request = tuple[str, Prompt, int]
"""A model's name, a prompt and the number of a trial."""

_GRACE_S = 3.0
"""How long replies that are already paid for may take to arrive, once the run must stop."""
_FAILURES_BEFORE_GIVING_UP = 24


class SpendingBudget:
    """Keeps a run within --max-cost, by reserving the highest cost so far for each request."""

    def __init__(self, limit: float | None, paid: Sequence[float]) -> None:
        self.limit = limit
        self.spent, self.highest = sum(paid), max(paid, default=None)
        self.in_flight = 0
        self.unpriced = False
        self._changed = asyncio.Condition()

    async def reserve(self) -> bool:
        """Waits until one more request is affordable. Returns False if it never will be."""
        async with self._changed:
            await self._changed.wait_for(lambda: self._affordable() or not self.in_flight)
            self.in_flight += (affordable := self._affordable())
            return affordable

    async def settle(self, reply: Reply | None) -> None:
        """Replaces a reservation with the reply's real cost."""
        async with self._changed:
            self.in_flight -= 1
            if reply and reply.cost_usd is not None:
                self.spent += reply.cost_usd
                self.highest = max(self.highest or 0, reply.cost_usd)
            self.unpriced |= bool(reply and reply.error is None and reply.cost_usd is None)
            self._changed.notify_all()

    def why_exhausted(self) -> str:
        if self.unpriced:
            return "A reply's cost is unknown, so --max-cost cannot be kept; the run stopped."
        return (
            f"Stopped at the spending limit: ${self.spent:.4g} of ${self.limit:g} is spent. "
            "Raise --max-cost to go on."
        )

    def _affordable(self) -> bool:
        if self.limit is None:
            return True
        if self.unpriced or self.highest is None:
            return not self.unpriced and not self.in_flight and self.limit > 0
        return self.spent + (self.in_flight + 1) * self.highest <= self.limit + 1e-12


class Asker:
    """Sends prompts to models, and passes each reply or failure to `keep` as it arrives."""

    def __init__(self, prompt_set: PromptSet, budget: SpendingBudget, keep: Callable[[Reply], None]) -> None:
        self.prompt_set, self.budget, self.keep = prompt_set, budget, keep
        self._failures: Counter[str] = Counter()
        self._has_answered: set[str] = set()
        self._why_unsent: set[str] = set()
        self._stopping = False

    async def ask(
        self, models: Sequence[ModelSpec], wanted: list[Request], at_once: int, retries: int, timeout_s: float
    ) -> None:
        # Models take turns, so that a run which stops early has the same cases for each.
        place = {prompt: index for index, prompt in enumerate(self.prompt_set.items)}
        queue = iter(sorted(wanted, key=lambda request: (request[2], place[request[1]])))
        async with AsyncExitStack() as stack:
            clients = {
                spec.name: await stack.enter_async_context(
                    ModelClient(spec, retries=retries, timeout_s=timeout_s)
                )
                for spec in models
            }
            workers = [asyncio.create_task(self._work(queue, clients)) for _ in wanted[:at_once]]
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
        for reason in sorted(self._why_unsent):
            log.warning("%s", reason)

    async def _work(self, queue: Iterator[Request], clients: dict[str, ModelClient]) -> None:
        for model, prompt, trial in queue:
            if self._failures[model] >= _FAILURES_BEFORE_GIVING_UP and model not in self._has_answered:
                self._why_unsent.add(f"{model} failed on every request so far, so it was asked no more.")
                continue
            if not await self.budget.reserve():
                self._why_unsent.add(self.budget.why_exhausted())
                return
            reply = None
            try:
                if self._stopping:
                    return
                try:
                    outcome = vars(await clients[model].complete(self.prompt_set.messages(prompt)))
                    self._has_answered.add(model)
                except ModelUnavailable as error:
                    outcome = {"error": str(error)}
                    self._failures[model] += 1
                self.keep(reply := Reply(agent=model, key=prompt.key, trial=trial).model_copy(update=outcome))
            finally:
                await self.budget.settle(reply)
