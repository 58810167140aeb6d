"""A question as chat messages: instructions, then one JSON block."""

import json
from dataclasses import asdict
from typing import Any

from peakbench.core.units import plain
from peakbench.evaluation.history import ToolHistory
from peakbench.evaluation.question import Question
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.graph import depths
from peakbench.workflow.model import Workflow

Messages = list[dict[str, str]]

_PLAN = """\
You work out the dependencies among the tool calls that carry out a task. The steps are listed in \
random order.

Step B needs step A when B uses A's result, or when running B before A would change a result or the \
final state. That includes side effects: reading what A writes, overwriting or removing what A reads, \
and writing to the same place where the order matters. Steps with no such relation run in parallel, \
so list no prerequisite that is not real.

End your reply with one JSON object that gives each step's direct prerequisites, by id:
{"needs": {"<step>": ["<step>", ...], ...}}"""

_SCHEDULE = """\
You schedule the tool calls that carry out a task, on one machine with limited resources. The \
dependencies given are correct.

Give each step a delay in seconds. A step starts that long after its last prerequisite finishes, or \
after time 0 if it has none: a delay is not a clock time. A step that you leave out has delay 0. \
Steps that run at the same time add up their loads. Avoid overloading the machine, and otherwise \
finish as early as you can."""

_LOADS = """\
A step holds its load from its start until its end; another may start at that very instant. Only the \
resources named in "capacity" are limited. A step that is too big for a resource must still run: give \
it that resource to itself."""

_QUOTAS = """\
A quota allows "units" in any "window_s" seconds: a step holds its load of that resource for the whole \
window from its start, whatever its duration."""

_HISTORY = """\
The steps' own costs are unknown. "history" gives what each step's tool has cost on other inputs."""

_ANSWER = 'End your reply with one JSON object:\n{"delays": {"<step>": <seconds>, ...}}'
_ANSWER_WITH_RATIONALE = (
    'End your reply with one JSON object:\n{"rationale": "<a sentence or two>", '
    '"delays": {"<step>": <seconds>, ...}}'
)
_OBJECTIVE = ["obey the dependencies", "stay within capacity", "then finish as early as possible"]


def messages_for(question: Question) -> Messages:
    block = json.dumps(_whole_numbers(context_of(question)), ensure_ascii=False)
    return [{"role": "system", "content": _instructions(question)}, {"role": "user", "content": block}]


def context_of(question: Question) -> dict[str, Any]:
    workflow = question.workflow
    context: dict[str, Any] = {"task": workflow.task}
    if question.setting == "rasc":
        context["objective"] = _OBJECTIVE
    if question.capacity:
        context["capacity"] = _capacity(question.capacity)
    if tools := _tools(workflow):
        context["tools"] = tools
    steps = {name: _identity(workflow, name) for name in workflow.steps}
    if question.setting != "plan":
        for name, depth in depths(workflow.needs).items():
            steps[name] |= {"needs": workflow.steps[name].needs, "depth": depth, **_figures(question, name)}
    if question.setting == "rasc":
        for name, ratios in _ratios(workflow, question.capacity).items():
            steps[name] |= ratios
    return {**context, "steps": list(steps.values())}


def _instructions(question: Question) -> str:
    if question.setting == "plan":
        return _PLAN
    parts = [
        _SCHEDULE,
        _LOADS if question.capacity else "",
        _QUOTAS if question.capacity.windows_s else "",
        _HISTORY if question.setting == "history" else "",
        _ANSWER_WITH_RATIONALE if question.setting == "rasc" else _ANSWER,
    ]
    return "\n\n".join(filter(None, parts))


def _capacity(capacity: Capacity) -> dict[str, Any]:
    windows = capacity.windows_s
    return {
        name: {"units": limit, "window_s": windows[name]} if name in windows else limit
        for name, limit in capacity.limits.items()
    }


def _tools(workflow: Workflow) -> list[dict[str, str]]:
    return [
        {"server": name, "tool": tool, "description": description}
        for name, server in workflow.servers.items()
        for tool, description in server.tools.items()
    ]


def _identity(workflow: Workflow, name: str) -> dict[str, Any]:
    step = workflow.steps[name]
    return _known(id=name, server=step.server, tool=step.tool, purpose=step.purpose)


def _figures(question: Question, name: str) -> dict[str, Any]:
    if question.setting == "history":
        return {"history": _history(question.history[name])}
    workflow = question.workflow
    step, server = workflow.steps[name], workflow.server_of(name)
    figures = _known(duration_s=step.duration_s, load=workflow.load(name), tags=step.tags)
    if question.setting in ("full", "rasc"):
        unscored = _known(startup_s=server.startup_s, retained_mb=step.retained_mb, peak_cpu=step.peak_cpu)
        figures |= _known(idle_server_part_of_load=server.resident, not_counted=unscored)
    return figures


def _history(known: ToolHistory | None) -> object:
    return asdict(known) if known else "none: this tool has no other measured call"


def _ratios(workflow: Workflow, capacity: Capacity) -> dict[str, dict[str, Any]]:
    figures = {
        name: {"duration_s": step.duration_s or 0, **workflow.load(name)}
        for name, step in workflow.steps.items()
    }
    largest: dict[str, float] = {}
    for own in figures.values():
        largest |= {name: max(figure, largest.get(name, 0)) for name, figure in own.items()}
    return {
        step: {
            "share_of_largest": _shares(own, largest),
            "share_of_capacity": _shares(own, dict(capacity.limits)),
            "fits_alone": all(own.get(name, 0) <= limit for name, limit in capacity.limits.items()),
        }
        for step, own in figures.items()
    }


def _shares(figures: dict[str, float], whole: dict[str, float]) -> dict[str, float]:
    return {name: round(figure / whole[name], 3) for name, figure in figures.items() if whole.get(name)}


def _known(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", (), {})}


def _whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_numbers(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(inner) for inner in value]
    return plain(value) if isinstance(value, float) else value
