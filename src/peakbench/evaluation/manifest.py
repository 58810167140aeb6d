"""A run's inputs, and how those of two runs differ."""

import json
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import JsonValue

from peakbench.core.errors import first_few
from peakbench.core.record import Record
from peakbench.core.run_folder import Manifest
from peakbench.core.storage import fingerprint
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.settings import Setting
from peakbench.workflow.capacity import Capacity

Dimension = Literal["planning", "scheduling"]


class AgentRecord(Record):
    """What a run stores about one of its agents."""

    name: str
    kind: Literal["baseline", "model", "python", "answers"]
    identity: dict[str, JsonValue] = {}
    """Everything about it that could change its replies."""
    dimensions: tuple[Dimension, ...] = ("planning", "scheduling")

    def answers(self, setting: Setting) -> bool:
        return ("planning" if setting.kind == "plan" else "scheduling") in self.dimensions

    def without(self, *parts: str) -> Self:
        """Returns the record without these parts of its identity."""
        identity = {part: value for part, value in self.identity.items() if part not in parts}
        return self.model_copy(update={"identity": identity})


class RunManifest(Manifest):
    """A run's inputs. The same ones resume it, and any others are refused."""

    suite: str
    suite_path: str | None = None
    """Only for the commands that a report suggests: a suite may move."""
    fingerprints: dict[str, str]
    """Of every workflow in the suite, since all of them shape the machines and the histories."""
    workflows: tuple[str, ...]
    machines: dict[str, Capacity]
    settings: tuple[str, ...]
    agents: tuple[AgentRecord, ...]
    trials: int
    seed: int
    time_limit_s: float | None = None
    prompts: str | None = None
    """A fingerprint of them all, where an agent reads them."""

    def without(self, *parts: str) -> Self:
        """Returns the manifest without these parts of its agents' identities."""
        return self.model_copy(update={"agents": tuple(agent.without(*parts) for agent in self.agents)})

    def differences(self, new: Self) -> list[str]:
        changed = []
        if names := differing(self.fingerprints, new.fingerprints):
            changed.append(f"the suite's workflows ({first_few(names)})")
        elif self.workflows != new.workflows:
            changed.append(f"the workflows chosen (--limit, --sample: {len(self.workflows)} before)")
        if self.machines != new.machines:
            changed.append(f"the capacity ({_machines(self)} before, now {_machines(new)})")
        for field in ("settings", "trials", "seed", "time_limit_s"):
            before, now = (json.dumps(getattr(manifest, field)) for manifest in (self, new))
            if getattr(self, field) != getattr(new, field):
                changed.append(f"the {field.replace('_limit_s', ' limit')} ({before} before, now {now})")
        changed += agent_differences(self.agents, new.agents)
        return changed or (["the prompts' wording"] if self.prompts != new.prompts else [])


def describe_run(
    prompt_set: PromptSet, agents: list[AgentRecord], trials: int, time_limit_s: float | None
) -> RunManifest:
    """Makes the manifest of a run that asks these agents these prompts."""
    suite, prompts = prompt_set.suite, None
    if any(agent.kind in ("model", "answers") for agent in agents):
        prompts = fingerprint([fingerprint(prompt_set.messages(prompt)) for prompt in prompt_set.items])
    return RunManifest(
        suite=suite.name,
        suite_path=suite.path,
        fingerprints={workflow.id: fingerprint(workflow.to_data()) for workflow in suite.workflows},
        workflows=tuple(workflow.id for workflow in prompt_set.workflows),
        machines=dict(prompt_set.machines),
        settings=tuple(setting.name for setting in prompt_set.settings),
        agents=tuple(agents),
        trials=trials,
        seed=prompt_set.seed,
        time_limit_s=time_limit_s,
        prompts=prompts,
    )


def agent_differences(old: Iterable[AgentRecord], new: Iterable[AgentRecord]) -> list[str]:
    """Describes how the agents of two runs differ."""
    before, now = ({agent.name: agent for agent in agents} for agents in (old, new))
    if before.keys() != now.keys():
        return [f"the agents and models ({first_few(list(before))} before, now {first_few(list(now))})"]
    changed = []
    for name, agent in before.items():
        # Where a Python agent's state differs, or release 0.1.0 stored too little of it, it is asked again.
        ignored = {"state", *({"imports", "variables"} - agent.identity.keys())}
        was, is_now = _flattened(agent.without(*ignored)), _flattened(now[name].without(*ignored))
        for part in differing(was, is_now):
            values = f" ({was.get(part, 'unset')} before, now {is_now.get(part, 'unset')})"
            changed.append(f"the {part} of {name}{'' if agent.kind == 'python' else values}")
    return changed


def _flattened(agent: AgentRecord) -> dict[str, str]:
    parts: dict[str, object] = {"kind": agent.kind, "dimensions": agent.dimensions}
    for name, value in agent.identity.items():
        parts |= value if isinstance(value, dict) else {name: value}
    return {name: json.dumps(value, sort_keys=True) for name, value in parts.items()}


def differing(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """The keys whose values differ, or that one side lacks."""
    return [name for name in {**old, **new} if old.get(name) != new.get(name)]


def _machines(manifest: RunManifest) -> str:
    return " / ".join(str(capacity) or "none" for capacity in manifest.machines.values())
