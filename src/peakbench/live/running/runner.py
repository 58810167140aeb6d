"""The trials that a command asks for: checking them, running those with no verdict, and storing each."""

import asyncio
import math
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from peakbench.catalogue.servers import catalogue_specs
from peakbench.cluster import Cluster
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.secrets import known_keys, scrub
from peakbench.core.storage import fingerprint, sole_writer
from peakbench.live.harnesses.harness import ENDINGS, Harness
from peakbench.live.harnesses.pairs import check_pairs
from peakbench.live.harnesses.registry import resolve
from peakbench.live.running.attempt import run_trial
from peakbench.live.running.harness_sandbox import commands_are_sandboxed, is_sandboxed
from peakbench.live.running.job import SCRIPTED, Conditions, TrialJob, is_scripted
from peakbench.live.running.trial_gate import profiles_of
from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.store import LiveManifest, LiveRun
from peakbench.live.task import Task, is_shell_step
from peakbench.live.trial import Trial, TrialKey
from peakbench.mcp.config import read_config
from peakbench.models.spec import ModelRefusal, ModelSpec
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.profiles import check_limits_apply

Progress = Callable[[Trial, int, int], None]
"""Is given each trial as it ends, the number that have ended, and the number to run."""


@dataclass(frozen=True)
class Matrix:
    """Each combination of its tasks, models, harnesses, admissions and interrupts is a trial."""

    tasks: Mapping[Path, Task]
    """By the file that each came from."""
    models: Sequence[ModelSpec]
    harness_names: Sequence[str]
    config: Path | None = None
    """The user's MCP client file. Without one, servers are the catalogue's."""
    conditions: Conditions = field(default_factory=Conditions)
    admissions: Sequence[bool] = (False,)
    interrupts: Sequence[bool] = (False,)
    repeats: int = 1

    @cached_property
    def harnesses(self) -> dict[str, Harness]:
        """Each harness, by what the user typed. Two spellings of one count once."""
        found: dict[str, tuple[str, Harness]] = {}
        for typed in self.harness_names:
            harness = resolve(typed)
            if found.setdefault(harness.name, (typed, harness))[1] != harness:
                raise InputError(f"two harnesses are named {harness.name!r}")
        return dict(found.values())

    @cached_property
    def servers(self) -> dict[str, ServerSpec]:
        names = list(dict.fromkeys(name for task in self.tasks.values() for name in task.server_names))
        return read_config(self.config, names) if self.config and names else catalogue_specs(names)

    def servers_of(self, task: Task) -> dict[str, ServerSpec]:
        return {name: self.servers[name] for name in task.server_names}

    def check(self) -> None:
        """Raise InputError for whatever is known to fail before anything has started."""
        for harness in self.harnesses.values():
            is_sandboxed(harness, self.conditions.sandbox)
        for file, task in self.tasks.items():
            commands_are_sandboxed(task, self.conditions.sandbox)
            self._check_shell(file, task)
        check_pairs([model for model in self.models if not is_scripted(model)], self.harnesses.values())
        if any(map(is_scripted, self.models)):
            for file, task in self.tasks.items():
                self._check_script(file, task)
        elif self.conditions.faults:
            raise InputError(f"--fault needs --model {SCRIPTED}")
        self._check_headroom()

    @cached_property
    def originals(self) -> tuple[Path, ...]:
        """What any task copies. One task's starting point may hold another's solution."""
        return tuple({path for file, task in self.tasks.items() for path in task.private_paths(file)})

    def manifest(self) -> LiveManifest:
        conditions, given = self.conditions, self.conditions.prices
        profiles = {name: profile.to_data() for name, profile in sorted(conditions.profiles.items())}
        prices = asdict(given) | (asdict(given.tokens) if given.tokens else {})
        shared: dict[str, Any] = {
            "headroom": conditions.headroom.to_data(),
            "profiles": fingerprint(profiles) if profiles else None,
            "forbid-tool": sorted(conditions.forbidden.tools),
            "forbid-path": sorted(conditions.forbidden.paths),
            "price": {
                name: price for name, price in prices.items() if name != "tokens" and price not in (None, {})
            },
            "timeout": conditions.timeout_s,
            "max-steps": conditions.max_steps,
            "max-trial-cost": conditions.max_trial_usd,
            "no-sandbox": not conditions.sandbox,
        }
        return LiveManifest(
            tasks={task.id: task.identity for task in self.tasks.values()},
            servers={name: spec.identity for name, spec in self.servers.items()},
            models={self._name_of(model): model.identity() for model in self.models},
            harnesses={harness.name: harness.identity for harness in self.harnesses.values()},
            conditions=shared,
            former={
                part: {one.name: one.former_identity or one.identity for one in named.values()}
                for part, named in (("servers", self.servers), ("harnesses", self.harnesses))
            },
        )

    def jobs(self, run: LiveRun) -> Iterator[TrialJob]:
        """Yield a task's trials together, so that a run cut short still has pairs to compare."""
        every = product(
            range(1, self.repeats + 1),
            self.tasks.items(),
            self.models,
            self.harnesses.items(),
            self.admissions,
            self.interrupts,
        )
        others = [
            file.parent for name in ("live", "run") for file in run.folder.parent.glob(f"*/{name}.json")
        ]
        private = (*run.evidence_paths, *others, *filter(None, [self.config]))
        for repeat, (file, task), model, (typed, harness), admission, interrupt in every:
            slot = TrialKey(
                task=task.id,
                model=self._name_of(model),
                harness=harness.name,
                admission=admission,
                interrupt=interrupt,
                repeat=repeat,
            )
            yield TrialJob(
                slot,
                task,
                model,
                harness if typed.lower().endswith(ENDINGS) else typed,
                self.servers_of(task) if self.config else None,
                self.conditions,
                hidden=tuple(path.resolve() for path in (file, *private)),
                originals=self.originals,
                unfinished_folder=run.unfinished_folder.resolve(),
            )

    def _name_of(self, model: ModelSpec) -> str:
        return " ".join([model.name, *(self.conditions.faults if is_scripted(model) else ())])

    def _check_script(self, file: Path, task: Task) -> None:
        if not task.steps:
            raise InputError(
                f"{file}: the scripted model plays a task's steps, and this has none; give --model"
            )
        try:
            ScriptedModel(task, Path(), self.conditions.faults)
        except PeakBenchError as error:
            raise InputError(f"{file}: {error}") from None

    def _check_shell(self, file: Path, task: Task) -> None:
        plays_commands = any(map(is_scripted, self.models)) and any(map(is_shell_step, task.steps.values()))
        for harness in self.harnesses.values():
            if (task.needs_a_shell or plays_commands) and not harness.has_shell:
                cause = "its solution has shell commands" if task.server_names else "it has no servers"
                raise InputError(
                    f"{file}: {cause}, and the harness {harness.name!r} has no shell; "
                    "name a coding agent, such as --harness codex"
                )

    def _check_headroom(self) -> None:
        given = self.conditions.profiles
        profiles = [one for task in self.tasks.values() for one in profiles_of(task, given).values()]
        check_limits_apply(self.conditions.headroom, profiles, "--headroom")
        for file, task in self.tasks.items():
            if not task.steps:
                check_limits_apply(task.capacity.over(task.quotas), profiles, str(file))


class LiveRunner:
    """Runs a matrix within the run's limits. Raises InputError if it is wrong, or `out` holds another."""

    def __init__(
        self,
        matrix: Matrix,
        out: Path | None,
        max_usd: float | None = None,
        stop_after_s: float | None = None,
    ) -> None:
        matrix.check()
        self._manifest = matrix.manifest()
        self.store = LiveRun(out) if out else LiveRun.named_after(self._manifest)
        self.store.check(self._manifest)
        self._jobs = list(matrix.jobs(self.store))
        self._max_usd, self._stop_after_s = max_usd, stop_after_s
        self._spent_usd = 0.0
        self._refusal: str | None = None
        self.stopped_by: str | None = None
        """The option whose limit ended the run, or "a signal"."""

    def trials(self) -> list[Trial]:
        """Return this matrix's stored trials, in its order. The folder may hold others too."""
        stored = {trial.slot: trial for trial in self.store.trials()} if self.store.started else {}
        return [stored[job.slot] for job in self._jobs if job.slot in stored]

    def waiting(self) -> list[TrialJob]:
        scored = {trial.slot for trial in self.trials() if trial.passed is not None}
        return [job for job in self._jobs if job.slot not in scored]

    def run(self, cluster: Cluster, progress: Progress = lambda *_: None) -> None:
        """Run until done, SIGINT or SIGTERM. Raises ModelRefusal if every trial would fail alike."""
        with sole_writer(self.store.folder):
            self.store.begin(self._manifest)
            self._spent_usd = math.fsum(trial.cost.known_usd for trial in self.store.attempts())
            asyncio.run(self._run_until_a_signal(cluster, progress))
        if self._refusal:
            raise ModelRefusal(self._refusal)

    async def _run_until_a_signal(self, cluster: Cluster, progress: Progress) -> None:
        work = asyncio.create_task(self._run(cluster, progress))

        def stop() -> None:
            self.stopped_by = "a signal"
            work.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        await asyncio.wait([work])
        if not work.cancelled():
            work.result()

    async def _run(self, cluster: Cluster, progress: Progress) -> None:
        waiting, count = self.waiting(), 0
        async for done in cluster.map(run_trial, self._within_limits(waiting)):
            outcome, keys = done.result, known_keys(done.job.model.base_url)
            # A server has keys of its own, and may repeat one in an error.
            error = outcome.trial.error and scrub(outcome.trial.error, keys)
            trial = outcome.trial.model_copy(update={"node": done.node, "error": error})
            self.store.add(trial, scrub(outcome.trace, keys), scrub(outcome.log, keys))
            self._spent_usd += trial.cost.known_usd
            self._refusal = self._refusal or outcome.refusal
            progress(trial, count := count + 1, len(waiting))

    def _within_limits(self, jobs: list[TrialJob]) -> Iterator[TrialJob]:
        began = time.monotonic()
        for job in jobs:
            left_usd = None if self._max_usd is None else self._max_usd - self._spent_usd
            if left_usd is not None and left_usd <= 0:
                self.stopped_by = self.stopped_by or "--max-cost"
            if self._stop_after_s is not None and time.monotonic() - began >= self._stop_after_s:
                self.stopped_by = self.stopped_by or "--stop-after"
            if self.stopped_by or self._refusal:
                return
            yield replace(job, left_usd=left_usd)
