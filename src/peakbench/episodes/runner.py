"""Starts or resumes a run of episodes: each agent plays whatever it has not yet played."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from peakbench.core.errors import InputError, first_fault
from peakbench.core.storage import fingerprint, sole_writer
from peakbench.episodes import informed
from peakbench.episodes.conversation import RULES, TOOL, Conversation
from peakbench.episodes.episode import Episode
from peakbench.episodes.metrics import time_limit_ms
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.policies import DEFAULT_POLICIES, INFORMED, is_policy, new_policy, play_policy
from peakbench.episodes.python_schedulers import PythonScheduler, SchedulerFailed
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import RULES_VERSION, Decide, simulate
from peakbench.episodes.store import EpisodeRun, EpisodesManifest, PlayKey
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.runner import Progress, price_needed
from peakbench.models.prices import cost_usd
from peakbench.models.spec import ModelLimits, ModelSpec, Usage
from peakbench.system.server_spec import ServerSpec

if TYPE_CHECKING:
    from peakbench.episodes.real import AsyncDecide


@dataclass
class EpisodeRunner:
    """One run of `peakbench episodes`. With `specs`, the servers of its calls, the plays are real."""

    source: str
    episodes: list[Episode]
    agents: Sequence[str] = ()
    models: Sequence[ModelSpec] = ()
    players: Sequence[str] = ()
    """Those who take their turns with `peakbench play`."""
    specs: Mapping[str, ServerSpec] | None = None
    charge_thinking: bool = False
    limits: ModelLimits = field(default_factory=ModelLimits)
    out: Path | None = None
    _plays: dict[PlayKey, Play] = field(default_factory=dict, init=False)

    @cached_property
    def manifest(self) -> EpisodesManifest:
        real, policies = self.specs is not None, list(dict.fromkeys(filter(is_policy, self.agents)))
        own = [
            *(scheduler.record for scheduler in self._schedulers.values()),
            *(AgentRecord(name=spec.name, kind="model", identity=spec.identity()) for spec in self.models),
            *(AgentRecord(name=name, kind="answers") for name in self.players),
        ]
        for name, count in Counter([*(record.name for record in own), *policies]).items():
            if count > 1 or (name not in policies and is_policy(name)):
                raise InputError(f"two agents are called {name!r}; rename one, or run them apart")
        policies = policies or ([] if own else list(DEFAULT_POLICIES))
        return EpisodesManifest(
            source=self.source,
            fingerprints={episode.id: fingerprint(episode.to_data()) for episode in self.episodes},
            agents=(*map(_policy_record, policies), *own),
            references=tuple(name for name in DEFAULT_POLICIES if own and not real and name not in policies),
            real=real,
            servers={name: spec.identity for name, spec in (self.specs or {}).items()},
            charge_thinking=self.charge_thinking,
            rules_version=RULES_VERSION,
            informed_version=informed.VERSION,
            prompt=fingerprint([RULES, TOOL]) if self.models or self.players else None,
        )

    @cached_property
    def store(self) -> EpisodeRun:
        """The folder given, or else one named after the inputs, which the same command finds again."""
        agents = [agent.without("state") for agent in self.manifest.agents]
        own = [agent.name for agent in agents if agent.kind != "baseline"]
        label = re.sub(r"[^\w.]+", "-", own[0] if own else "policies").strip("-.")[-40:]
        inputs = self.manifest.model_copy(update={"agents": tuple(agents), "source": ""}).to_data()
        return EpisodeRun(self.out or Path("runs") / f"episodes-{label}-{fingerprint(inputs)[:8]}")

    def run(self, progress: Progress = lambda done, total, spent: None) -> dict[PlayKey, Play]:
        """Plays whatever has no stored result, and returns every play."""
        for spec in self.models if self.limits.max_cost_usd is not None else ():
            if cost_usd(spec, Usage(input_tokens=1, output_tokens=1)) is None:
                raise price_needed(spec)
        self.store.check(self.manifest)  # Before the lock, which would make the folder.
        with sole_writer(self.store.folder):
            self.store.check(self.manifest)
            self.store.begin(self.manifest, self.episodes)
            self._plays, names = self.store.plays(), [agent.name for agent in self.manifest.agents]
            computed = [name for name in names if is_policy(name) or name in self._schedulers]
            wanted = list(self._unplayed([INFORMED, *computed, *self.manifest.references], real=False))
            for done, (name, episode) in enumerate(wanted):
                progress(done, len(wanted), None)
                self._keep(name, self._simulate(name, episode))
            if self.models or self.specs is not None:
                try:
                    asyncio.run(self._play_slowly(names, progress))
                except ExceptionGroup as errors:
                    raise first_fault(errors) from None
        return self._plays

    @cached_property
    def _schedulers(self) -> dict[str, PythonScheduler]:
        return {name: PythonScheduler(name) for name in self.agents if not is_policy(name)}

    def _unplayed(self, names: Sequence[str], real: bool) -> Iterator[tuple[str, Episode]]:
        """Agents take turns, so that a run which stops early has the same episodes for each."""
        for episode in self.episodes:
            for name in dict.fromkeys(names):
                play, scheduler = self._plays.get((name, episode.id, real)), self._schedulers.get(name)
                if not play or play.ending == "error" or (scheduler and scheduler.has_changed_since(play)):
                    yield name, episode

    def _keep(self, name: str, play: Play) -> None:
        play = play.model_copy(update={"agent": name})
        play = self._schedulers[name].signed(play) if name in self._schedulers else play
        self._plays[name, play.episode, play.real] = play
        self.store.add(play)

    def _informed(self, episode: Episode) -> Play:
        return self._plays[INFORMED, episode.id, False]

    def _fresh(self, name: str, episode: Episode) -> Decide:
        if name == INFORMED:
            return informed.ListRule(episode, self._informed(episode).rule or "").decide
        return self._schedulers[name].fresh() if name in self._schedulers else new_policy(name)

    def _simulate(self, name: str, episode: Episode) -> Play:
        if name == INFORMED:
            return informed.play_informed(episode)
        limit_ms = time_limit_ms(self._informed(episode))
        if name not in self._schedulers:
            return play_policy(episode, name, limit_ms)
        try:
            return simulate(episode, self._fresh(name, episode), limit_ms)
        except SchedulerFailed as error:
            return Play(episode=episode.id, ending="error", error=str(error))

    async def _play_slowly(self, names: Sequence[str], progress: Progress) -> None:
        """Plays what takes real time: a model's episodes, and real ones."""
        from peakbench.episodes.model_players import ModelPlayers  # Slow to import, and often not needed.

        models = [spec.name for spec in self.models]
        wanted = list(self._unplayed(models if self.specs is None else names, self.specs is not None))
        left = len(wanted)

        def keep(name: str, play: Play) -> None:
            nonlocal left
            self._keep(name, play)
            left -= 1
            progress(len(wanted) - left, len(wanted), players.spent_usd)

        progress(0, len(wanted), None)
        async with ModelPlayers(self.models, self.store, self.limits) as players:
            if self.specs is None:
                await players.simulate(((*one, self._conversation(one[1])) for one in wanted), keep)
                return
            for name, episode in wanted:
                decide = (
                    players.in_real_time(name, episode) if name in models else self._off_loop(name, episode)
                )
                keep(name, await self._play_for_real(name, episode, decide))

    def _conversation(self, episode: Episode) -> Conversation:
        return Conversation(episode, time_limit_ms(self._informed(episode)), self.charge_thinking)

    def _off_loop(self, name: str, episode: Episode) -> "AsyncDecide":
        """A user's scheduler thinks in a thread, so that the servers are read meanwhile."""
        made: list[Decide] = []

        def decide(state: State) -> Answer:
            made[:] = made or [self._fresh(name, episode)]
            return made[0](state)

        async def ask(state: State) -> Answer:
            return await asyncio.to_thread(decide, state) if name in self._schedulers else decide(state)

        return ask

    async def _play_for_real(self, name: str, episode: Episode, decide: "AsyncDecide") -> Play:
        from peakbench.episodes.real import play_for_real
        from peakbench.traces import trace_name

        path = self.store.folder / "traces" / trace_name(f"{episode.id[:60]}-{name[-40:]}")
        limit_ms = time_limit_ms(self._informed(episode))
        return await play_for_real(episode, self.specs or {}, decide, limit_ms, path)


def _policy_record(name: str) -> AgentRecord:
    """The gate's policy is known by its source, so that a run never mixes two versions of it."""
    modules = sorted(files("peakbench.admission").iterdir(), key=str) if name == "gate" else []
    source = [module.read_text("utf-8") for module in modules if module.name.endswith(".py")]
    return AgentRecord(name=name, kind="baseline", identity={"source": fingerprint(source)} if source else {})
