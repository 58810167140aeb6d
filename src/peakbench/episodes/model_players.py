"""Lets models play episodes, several at once, within a spending limit. Each reply is stored as it comes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack

from peakbench.episodes.conversation import TOOL, Conversation, Observer
from peakbench.episodes.episode import Episode
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.python_schedulers import SchedulerFailed
from peakbench.episodes.record import Play
from peakbench.episodes.store import EpisodeRun
from peakbench.evaluation.asking import SpendingBudget
from peakbench.evaluation.store import Reply
from peakbench.models.client import ModelClient
from peakbench.models.spec import ModelLimits, ModelSpec, ModelUnavailable


class ModelPlayers:
    """The models of one run. Use it with `async with`."""

    def __init__(self, models: Sequence[ModelSpec], store: EpisodeRun, limits: ModelLimits) -> None:
        self._store, self._stored, self._limits = store, store.replies(), limits
        paid = [one.cost_usd for own in self._stored.values() for one in own if one.cost_usd is not None]
        self._budget = SpendingBudget(limits.max_cost_usd, paid)
        self._clients = {one.name: ModelClient(one, limits.retries, limits.timeout_s, TOOL) for one in models}
        self._stack = AsyncExitStack()

    @property
    def spent_usd(self) -> float | None:
        return None if self._budget.highest is None else self._budget.spent

    async def __aenter__(self) -> "ModelPlayers":
        for client in self._clients.values():
            await self._stack.enter_async_context(client)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def simulate(
        self, wanted: Iterator[tuple[str, Episode, Conversation]], keep: Callable[[str, Play], None]
    ) -> None:
        """Plays each conversation to its end, first with the replies that are stored."""

        async def work() -> None:
            for model, episode, conversation in wanted:
                for reply in self._stored.get((model, episode.id), ()):
                    conversation.answer(reply)
                try:
                    while not conversation.play:
                        conversation.answer(await self._ask(model, episode, conversation.observer))
                    keep(model, conversation.play)
                except SchedulerFailed as error:
                    keep(model, Play(episode=episode.id, ending="error", error=str(error)))

        async with asyncio.TaskGroup() as workers:
            for _ in range(self._limits.concurrency):
                workers.create_task(work())

    def in_real_time(self, model: str, episode: Episode) -> Callable[[State], Awaitable[Answer]]:
        """Makes a scheduler for a real play. That cannot be resumed halfway, so it begins anew."""
        observer = Observer(episode)

        async def decide(state: State) -> Answer:
            if not observer.show(state) or observer.is_out_of_turns:
                return {}
            return observer.hear((await self._ask(model, episode, observer)).text or "")

        return decide

    async def _ask(self, model: str, episode: Episode, observer: Observer) -> Reply:
        if not await self._budget.reserve():
            raise SchedulerFailed(self._budget.why_exhausted())
        reply = None
        try:
            completion = await self._clients[model].complete(observer.messages)
            reply = Reply(agent=model, key=episode.id, trial=observer.turn).model_copy(
                update=vars(completion)
            )
            self._store.add_reply(reply)
            return reply
        except ModelUnavailable as error:
            raise SchedulerFailed(str(error)) from None
        finally:
            await self._budget.settle(reply)
