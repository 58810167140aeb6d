"""All that an agent may see of a case, and nothing more."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from peakbench.core.storage import fingerprint
from peakbench.core.units import rounded
from peakbench.evaluation.history import SuiteHistory, ToolHistory
from peakbench.evaluation.settings import Setting
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Server, Step, Workflow

_CPU_AND_MEMORY = ("cpu", "memory_mb")


@dataclass(frozen=True)
class Question:
    """What a planner or scheduler is given: the same facts as a model's prompt holds."""

    setting: str
    """`plan`, `blind`, `durations`, `cpu-memory`, `full`, `rasc` or `history`."""
    workflow: Workflow
    """With only the fields that the setting shows, and with its noise applied."""
    capacity: Capacity = field(default_factory=Capacity)
    """Empty where the setting does not show it."""
    history: Mapping[str, ToolHistory | None] = field(default_factory=dict)
    """In `history`: for each step, what its tool has cost elsewhere."""


def planning_question(workflow: Workflow, seed: int) -> Question:
    # The order comes from the ids alone, so that it says nothing of the order in the file.
    shuffled = sorted(workflow.steps, key=lambda name: fingerprint([seed, workflow.id, name]))
    steps = {name: _described(workflow.steps[name]) for name in shuffled}
    return Question("plan", _outline(workflow, steps, _servers_in_use(workflow)))


def scheduling_question(
    workflow: Workflow, setting: Setting, capacity: Capacity, history: SuiteHistory, seed: int
) -> Question:
    noise = _Noise(setting.noise_percent / 100, [seed, workflow.id])
    steps = {
        name: _described(step, needs=step.needs, **_figures(step, setting.kind, noise.about("step", name)))
        for name, step in workflow.steps.items()
    }
    servers = {
        name: server.model_copy(
            update=_costs(workflow.servers[name], setting.kind, noise.about("server", name))
        )
        for name, server in _servers_in_use(workflow).items()
    }
    known = {}
    if setting.kind == "history":
        for name, step in workflow.steps.items():
            known[name] = _with_noise(history.of(workflow, name), noise.about("tool", step.server, step.tool))
    shown = Capacity() if setting.asked_once else capacity
    return Question(setting.kind, _outline(workflow, steps, servers), shown, known)


@dataclass(frozen=True)
class _Noise:
    """Multiplies a figure by a factor within `share` of 1, which depends only on what the figure is."""

    share: float
    subject: list[object]

    def about(self, *subject: object) -> "_Noise":
        return _Noise(self.share, [*self.subject, *subject])

    def figure(self, name: str, value: float) -> float:
        if not self.share:
            return value
        uniform = int(fingerprint([*self.subject, name]), 16) / 16**16
        return rounded(value * (1 + self.share * (2 * uniform - 1)))

    def optional(self, name: str, value: float | None) -> float | None:
        return None if value is None else self.figure(name, value)

    def amounts(self, amounts: Mapping[str, float], keep: Callable[[str], bool]) -> dict[str, float]:
        return {name: self.figure(name, amount) for name, amount in amounts.items() if keep(name)}


def _figures(step: Step, kind: str, noise: _Noise) -> dict[str, object]:
    if kind in ("blind", "history"):
        return {}
    shown: dict[str, object] = {
        "duration_s": noise.optional("duration_s", step.duration_s),
        "demand": noise.amounts(step.demand, partial(_shows, kind)),
    }
    if kind in ("full", "rasc"):
        shown["retained_mb"] = noise.optional("retained_mb", step.retained_mb)
        shown["peak_cpu"] = noise.optional("peak_cpu", step.peak_cpu)
        shown["tags"] = step.tags
    return shown


def _costs(server: Server, kind: str, noise: _Noise) -> dict[str, object]:
    return {
        "resident": noise.amounts(server.resident, partial(_shows, kind)),
        "startup_s": noise.optional("startup_s", server.startup_s) if kind in ("full", "rasc") else None,
    }


def _shows(kind: str, resource: str) -> bool:
    return kind in ("full", "rasc") or (kind == "cpu-memory" and resource in _CPU_AND_MEMORY)


def _with_noise(known: ToolHistory | None, noise: _Noise) -> ToolHistory | None:
    if known is None:
        return None
    load = {name: spread.scaled(partial(noise.figure, name)) for name, spread in known.load.items()}
    return ToolHistory(known.calls, known.duration_s.scaled(partial(noise.figure, "duration_s")), load)


_BLANK_STEP = Step()


def _described(step: Step, **more: object) -> Step:
    named = {"server": step.server, "tool": step.tool, "purpose": step.purpose}
    return _BLANK_STEP.model_copy(update={**named, "arguments": {}, "demand": {}, "evidence": {}, **more})


def _servers_in_use(workflow: Workflow) -> dict[str, Server]:
    """Lists the servers and tools that steps use. They are sorted, since a file's order is a hint."""
    used = {(step.server, step.tool) for step in workflow.steps.values()}
    return {
        name: Server(
            description=server.description,
            tools={tool: text for tool, text in sorted(server.tools.items()) if (name, tool) in used},
        )
        for name, server in sorted(workflow.servers.items())
        if any(name == user for user, _ in used)
    }


def _outline(workflow: Workflow, steps: dict[str, Step], servers: dict[str, Server]) -> Workflow:
    return Workflow.model_construct(id=workflow.id, task=workflow.task, servers=servers, steps=steps)
