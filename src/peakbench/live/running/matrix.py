"""Every trial that a command asks for, checked before the first starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.storage import fingerprint
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.registry import resolve
from peakbench.live.harnesses.template import ENDINGS
from peakbench.live.running.budget import profiles_of
from peakbench.live.running.harness_sandbox import is_sandboxed
from peakbench.live.running.job import SCRIPTED, Conditions, TrialJob, is_scripted
from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.store import LiveManifest, LiveRun
from peakbench.live.task import Task
from peakbench.live.trial import TrialKey
from peakbench.mcp.config import read_config
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.spec import ModelSpec
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.profiles import check_limits_apply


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
        return read_config(self.config, names) if self.config else catalogue_specs(names)

    def servers_of(self, task: Task) -> dict[str, ServerSpec]:
        return {name: self.servers[name] for name in task.server_names}

    def check(self) -> None:
        """Raise InputError for whatever is known to fail before anything has started."""
        for harness in self.harnesses.values():
            is_sandboxed(harness, self.conditions.sandbox)
        for model in self.models:
            if not is_scripted(model):
                ModelEndpoint.of(model)
        if any(map(is_scripted, self.models)):
            for file, task in self.tasks.items():
                self._check_script(file, task)
        elif self.conditions.faults:
            raise InputError(f"--fault needs --model {SCRIPTED}")
        self._check_headroom()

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
            tasks={task.id: fingerprint(task.to_data()) for task in self.tasks.values()},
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

    def _check_headroom(self) -> None:
        given = self.conditions.profiles
        profiles = [one for task in self.tasks.values() for one in profiles_of(task, given).values()]
        check_limits_apply(self.conditions.headroom, profiles, "--headroom")
        for file, task in self.tasks.items():
            if not task.steps:
                check_limits_apply(task.capacity.over(task.quotas), profiles, str(file))
