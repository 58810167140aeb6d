"""Starting or resuming a run."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint, sole_writer
from peakbench.evaluation.answers import read_answers
from peakbench.evaluation.baselines import RULES, baselines_for, is_baseline
from peakbench.evaluation.manifest import AgentRecord, RunManifest, describe_run
from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.python_agents import PythonAgent
from peakbench.evaluation.store import Reply, ReplyKey, RunStore
from peakbench.models.spec import ModelSpec, Usage

Progress = Callable[[int, int, float | None], None]
"""Told how many replies are in, how many there will be, and what is known to be spent."""

_CHARACTERS_PER_TOKEN = 3
_ASSUMED_OUTPUT_TOKENS = 1000


@dataclass(frozen=True)
class CostEstimate:
    """What a model still has to be asked. Tokens and cost are estimates."""

    model: str
    requests: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None


@dataclass
class Runner:
    prompt_set: PromptSet
    agents: Sequence[object] = ()
    """Names of baselines, import paths, or Python planners and schedulers."""
    models: Sequence[ModelSpec] = ()
    answers: Sequence[Path] = ()
    trials: int = 1
    time_limit_s: float | None = None
    out: Path | None = None
    concurrency: int = 8
    retries: int = 5
    timeout_s: float = 600
    max_cost_usd: float | None = None
    notes: list[str] = field(default_factory=list, init=False)

    @cached_property
    def manifest(self) -> RunManifest:
        named = [name for name in self.agents if isinstance(name, str) and is_baseline(name)]
        if not (self.agents or self.models or self.answers):
            named = baselines_for(self.prompt_set.settings)
        records = [
            *(AgentRecord(name=name, kind="baseline") for name in dict.fromkeys(named)),
            *(agent.record for agent in self._python_agents),
            *(AgentRecord(name=spec.name, kind="model", identity=spec.identity()) for spec in self.models),
            *(AgentRecord(name=path.stem, kind="answers") for path in self.answers),
        ]
        self._check_agents(records)
        return describe_run(self.prompt_set, records, self.trials, self.time_limit_s)

    @cached_property
    def store(self) -> RunStore:
        """With no folder given, one named after the inputs: the same command finds it again."""
        if self.out is not None:
            return RunStore(self.out)
        own = [agent.name for agent in self.manifest.agents if agent.kind != "baseline"]
        label = re.sub(r"[^\w.]+", "-", own[0] if own else "baselines").strip("-.")[-40:]
        inputs = [
            self.manifest.model_dump(mode="json", exclude={"suite_path"}),
            *(str(path.resolve()) for path in self.answers),
        ]
        return RunStore(Path("runs") / f"{label}-{fingerprint(inputs)[:8]}")

    def forecast(self) -> list[CostEstimate]:
        """Sends nothing and writes nothing."""
        self.store.check(self.manifest)
        stored = self.store.replies()
        return [self._forecast(spec, stored) for spec in self.models]

    def run(self, progress: Progress = lambda done, total, spent: None) -> RunStore:
        given = [read_answers(path, path.stem, self.prompt_set, self.trials) for path in self.answers]
        self._check_prices()
        self.store.check(self.manifest)  # Before the lock, which would make the folder.
        with sole_writer(self.store.folder):
            self.store.begin(self.manifest, self.prompt_set)
            stored = self.store.replies()
            for path, replies in zip(self.answers, given, strict=True):
                self._add_answers(path, replies, stored)
            tally = _Tally(self, stored, progress)
            for agent in self._python_agents:
                for item, trial in self._unanswered(agent.record.name, stored):
                    tally.keep(agent.answer(self.prompt_set.question(item), item.key, trial))
            self._ask_models(stored, tally)
        return self.store

    @cached_property
    def _python_agents(self) -> list[PythonAgent]:
        return [
            PythonAgent.load(agent) if isinstance(agent, str) else PythonAgent.of(agent)
            for agent in self.agents
            if not (isinstance(agent, str) and is_baseline(agent))
        ]

    def _check_agents(self, records: list[AgentRecord]) -> None:
        for name, count in Counter(record.name for record in records).items():
            if count > 1:
                raise InputError(f"two agents are called {name!r}; rename one, or run them apart")
        kinds = {setting.kind for setting in self.prompt_set.settings}
        for record in records:
            if record.kind != "baseline" and is_baseline(record.name):
                raise InputError(f"{record.name!r} is the name of a baseline; rename the agent or its file")
            if record.name in RULES and (kind := RULES[record.name][0]) not in kinds:
                raise InputError(f"{record.name} answers only --setting {kind}")
            if not any(map(record.answers, self.prompt_set.settings)):
                raise InputError(
                    f"{record.name} does only {record.dimensions[0]}, which no --setting asks for"
                )

    def _check_prices(self) -> None:
        if self.max_cost_usd is not None and self.models:
            from peakbench.models.prices import cost_usd

            for spec in self.models:
                if cost_usd(spec, Usage(input_tokens=1, output_tokens=1)) is None:
                    raise InputError(
                        f"--max-cost needs the price of {spec.name}, which is unknown; give it in USD for "
                        "a million tokens, as in --price input=1,output=4"
                    )

    def _unanswered(self, name: str, stored: dict[ReplyKey, Reply]) -> list[tuple[Prompt, int]]:
        record = next(agent for agent in self.manifest.agents if agent.name == name)
        return [
            (item, trial)
            for trial in range(1, self.trials + 1)
            for item in self.prompt_set.items
            if record.answers(item.setting)
            and ((reply := stored.get((name, item.key, trial))) is None or reply.text is None)
        ]

    def _add_answers(self, path: Path, replies: list[Reply], stored: dict[ReplyKey, Reply]) -> None:
        """A file may gain lines between runs, but what is stored must still be in it."""
        given = {(reply.agent, reply.key, reply.trial): reply for reply in replies}
        for key, reply in stored.items():
            if reply.agent == path.stem and given.get(key) != reply:
                raise InputError(
                    f"{self.store.folder} holds a run with other inputs. Changed: the answers in {path} "
                    f"(the reply to {reply.key}). Choose another --out."
                )
        for key, reply in given.items():
            if key not in stored:
                self.store.add(reply)

    def _ask_models(self, stored: dict[ReplyKey, Reply], tally: "_Tally") -> None:
        wanted = [
            (spec.name, *asked) for spec in self.models for asked in self._unanswered(spec.name, stored)
        ]
        if not wanted:
            return
        from peakbench.evaluation.asking import (  # The model SDKs are slow to import.
            Asker,
            ModelRequest,
            RunLimits,
        )

        # Models take turns, so that a run which stops early has the same cases for each.
        place = {item.key: index for index, item in enumerate(self.prompt_set.items)}
        requests = sorted(map(ModelRequest._make, wanted), key=lambda one: (one.trial, place[one.item.key]))
        limits = RunLimits(self.concurrency, self.retries, self.timeout_s, self.max_cost_usd)
        asker = Asker(self.prompt_set, limits, tally.costs, tally.keep)
        try:
            asyncio.run(asker.ask(self.models, requests))
        finally:
            self.notes += asker.notes

    def _forecast(self, spec: ModelSpec, stored: dict[ReplyKey, Reply]) -> CostEstimate:
        from peakbench.models.prices import cost_usd

        most = spec.options.get("max_tokens")
        output = most if isinstance(most, int) else _ASSUMED_OUTPUT_TOKENS
        inputs = [
            sum(len(message["content"]) for message in self.prompt_set.messages(item))
            // _CHARACTERS_PER_TOKEN
            for item, _ in self._unanswered(spec.name, stored)
        ]
        typical = Usage(input_tokens=sum(inputs) // max(len(inputs), 1), output_tokens=output)
        each = cost_usd(spec, typical)
        cost = None if each is None else each * len(inputs)
        return CostEstimate(spec.name, len(inputs), sum(inputs), output * len(inputs), cost)


class _Tally:
    """Stores each reply as it arrives, and reports progress."""

    def __init__(self, runner: Runner, stored: dict[ReplyKey, Reply], progress: Progress) -> None:
        asked = [agent.name for agent in runner.manifest.agents if agent.kind in ("model", "python")]
        kept = [reply for reply in stored.values() if reply.agent in asked and reply.text is not None]
        self.store, self.progress = runner.store, progress
        self.costs = [reply.cost_usd for reply in kept if reply.cost_usd is not None]
        self.spent = sum(self.costs) if self.costs else None
        self.done = len(kept)
        self.total = self.done + sum(len(runner._unanswered(name, stored)) for name in asked)
        progress(self.done, self.total, self.spent)

    def keep(self, reply: Reply) -> None:
        self.store.add(reply)
        self.done += 1
        if reply.cost_usd is not None:
            self.spent = (self.spent or 0) + reply.cost_usd
        self.progress(self.done, self.total, self.spent)
