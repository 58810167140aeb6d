"""Starts or resumes a run: asks each agent whatever it has not yet answered, and stores the replies."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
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

log = logging.getLogger(__name__)
Progress = Callable[[int, int, float | None], None]
"""Told how many replies are in, how many there will be, and what is known to be spent."""

_CHARACTERS_PER_TOKEN = 3
_ASSUMED_OUTPUT_TOKENS = 1000


def price_needed(spec: ModelSpec) -> InputError:
    return InputError(
        f"--max-cost needs the price of {spec.name}, which is unknown; give it in USD for "
        "a million tokens, as in --price input=1,output=4"
    )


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
    """One run of `peakbench run` or `peakbench.run`, whose options are its fields."""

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
    _stored: dict[ReplyKey, Reply] = field(default_factory=dict, init=False)

    @cached_property
    def manifest(self) -> RunManifest:
        named = [name for name in self.agents if is_baseline(name)]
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
        """The folder given, or else one named after the inputs, which the same command finds again."""
        if self.out is not None:
            return RunStore(self.out)
        own = [agent.name for agent in self.manifest.agents if agent.kind != "baseline"]
        label = re.sub(r"[^\w.]+", "-", own[0] if own else "baselines").strip("-.")[-40:]

        def named_after(manifest: RunManifest) -> RunStore:
            inputs = manifest.model_dump(mode="json", exclude={"suite_path"})
            answers = [str(path.resolve()) for path in self.answers]
            return RunStore(Path("runs") / f"{label}-{fingerprint([inputs, *answers])[:8]}")

        if not self.models:
            return named_after(self.manifest)
        # Paid replies must be found again: by the name that release 0.1.0 gave their folder, and
        # whatever values a Python agent now holds.
        former = named_after(self.manifest.without("imports", "variables", "state"))
        if former.started and not former.manifest().differences(self.manifest):
            return former
        return named_after(self.manifest.without("state"))

    def estimate_costs(self) -> list[CostEstimate]:
        """Estimates what each model has still to be asked. Sends nothing and writes nothing."""
        self.store.check(self.manifest)
        self._stored = self.store.replies()
        return [self._estimate(spec) for spec in self.models]

    def run(self, progress: Progress = lambda done, total, spent: None) -> RunStore:
        """Asks whatever has no stored reply, and returns the run's folder."""
        given = [read_answers(path, path.stem, self.prompt_set, self.trials) for path in self.answers]
        self._check_prices()
        self.store.check(self.manifest)  # Before the lock, which would make the folder.
        with sole_writer(self.store.folder):
            self.store.check(self.manifest)
            self._stored = self.store.replies()
            for path, replies in zip(self.answers, given, strict=True):
                self._check_answers(path, replies)
            self._withdraw_stale_answers()
            self.store.begin(self.manifest, self.prompt_set)
            for reply in chain(*given):
                if reply.reply_key not in self._stored:
                    self.store.add(reply)
            self._ask(progress)
        return self.store

    @cached_property
    def _python_agents(self) -> list[PythonAgent]:
        return [PythonAgent(agent) for agent in self.agents if not is_baseline(agent)]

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
        for spec in self.models if self.max_cost_usd is not None else ():
            if self._estimate(spec).cost_usd is None:
                raise price_needed(spec)

    def _check_answers(self, path: Path, replies: list[Reply]) -> None:
        """A file may gain lines between runs, but what is stored must still be in it."""
        given = {reply.reply_key: reply for reply in replies}
        for key, reply in self._stored.items():
            if reply.agent == path.stem and given.get(key) != reply:
                raise InputError(
                    f"{self.store.folder} holds a run with other inputs. Changed: the answers in {path} "
                    f"(the reply to {reply.key}). Choose another --out."
                )

    def _withdraw_stale_answers(self) -> None:
        """Marks as unanswered the cases of each Python agent that may have changed.

        This comes before the manifest is replaced, so that a kill leaves no old answer under a new record.
        """
        records = {agent.name: agent for agent in self.store.manifest().agents} if self.store.started else {}
        for agent in self._python_agents if records else ():
            name = agent.record.name
            if not (cause := agent.why_stale(records[name], read_before := self.store.reads(name))):
                agent.reads |= read_before
                continue
            log.warning("%s is asked again, since %s.", name, cause)
            for key, reply in self._stored.items():
                if reply.agent == name and reply.text is not None:
                    error = f"it is to be asked again, since {cause}"
                    self._stored[key] = Reply(agent=name, key=reply.key, trial=reply.trial, error=error)
                    self.store.add(self._stored[key])

    def _unanswered(self, name: str) -> list[tuple[Prompt, int]]:
        """Lists the prompts and trials for which the agent has no stored reply."""
        record = next(agent for agent in self.manifest.agents if agent.name == name)
        return [
            (prompt, trial)
            for trial in range(1, self.trials + 1)
            for prompt in self.prompt_set.items
            if record.answers(prompt.setting)
            and ((reply := self._stored.get((name, prompt.key, trial))) is None or reply.text is None)
        ]

    def _ask(self, progress: Progress) -> None:
        asked = [agent.name for agent in self.manifest.agents if agent.kind in ("model", "python")]
        wanted = {name: self._unanswered(name) for name in asked}
        kept = [reply for reply in self._stored.values() if reply.agent in asked and reply.text is not None]
        costs = [reply.cost_usd for reply in kept if reply.cost_usd is not None]
        done, spent = len(kept), sum(costs) if costs else None
        total = done + sum(map(len, wanted.values()))
        log.debug("%s: %d replies are stored, and %d are to be asked", self.store.folder, done, total - done)

        def keep(reply: Reply) -> None:
            nonlocal done, spent
            log.debug("%s on %s, trial %d: %s", *reply.reply_key, reply.error or "answered")
            self.store.add(reply)
            done += 1
            if reply.cost_usd is not None:
                spent = (spent or 0) + reply.cost_usd
            progress(done, total, spent)

        progress(done, total, spent)
        for agent in self._python_agents:
            saved = None
            for prompt, trial in wanted[agent.record.name]:
                reply = agent.answer(self.prompt_set.question(prompt), prompt.key, trial)
                if saved != agent.reads:
                    self.store.save_reads(agent.record.name, agent.inputs_read)
                    saved = dict(agent.reads)
                keep(reply)
        if requests := [(spec.name, *request) for spec in self.models for request in wanted[spec.name]]:
            from peakbench.evaluation.asking import Asker, SpendingBudget  # The SDKs are slow to import.

            asker = Asker(self.prompt_set, SpendingBudget(self.max_cost_usd, costs), keep)
            asyncio.run(asker.ask(self.models, requests, self.concurrency, self.retries, self.timeout_s))

    def _estimate(self, spec: ModelSpec) -> CostEstimate:
        from peakbench.models.prices import cost_usd

        max_tokens = spec.options.get("max_tokens")
        output = max_tokens if isinstance(max_tokens, int) else _ASSUMED_OUTPUT_TOKENS
        inputs = [
            sum(len(message["content"]) for message in self.prompt_set.messages(prompt))
            // _CHARACTERS_PER_TOKEN
            for prompt, _ in self._unanswered(spec.name)
        ]
        each = cost_usd(spec, Usage(input_tokens=sum(inputs) // max(len(inputs), 1), output_tokens=output))
        cost = None if each is None else each * len(inputs)
        return CostEstimate(spec.name, len(inputs), sum(inputs), output * len(inputs), cost)
