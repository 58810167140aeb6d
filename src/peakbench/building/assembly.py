"""Joining a draft, its recovered graph and its figures into one workflow."""

from collections.abc import Mapping

from peakbench.building.drafts import Draft
from peakbench.building.recovery import Recovery
from peakbench.building.timing import NodeFigures, Timings
from peakbench.core.documents import validate
from peakbench.core.units import MEASURED_RESOURCES
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.figures import median_sample
from peakbench.workflow.measurement import Provenance, describe_method
from peakbench.workflow.model import Server, Step, Workflow


def assemble(draft: Draft, recovery: Recovery, figures: NodeFigures) -> Workflow:
    timings = figures.timings
    steps = {name: _step(name, step, recovery, timings) for name, step in draft.workflow.steps.items()}
    servers = {}
    for name, spec in draft.specs.items():
        written = draft.workflow.servers.get(name, Server())
        descriptions = recovery.descriptions[name].items()
        servers[name] = Server(
            description=written.description or spec.description,
            resident=_declared_only(written.resident) | figures.servers[name].resident,
            startup_s=figures.servers[name].startup_s,
            remembers=spec in map(draft.spec_of, recovery.remembering) if spec.stateful else None,
            tools={tool: written.tools.get(tool, description) for tool, description in descriptions},
        )
    enforced = Capacity.parse(timings.quotas).to_data() if timings.quotas else {}
    drawn = {name: quota for name, quota in enforced.items() if any(name in s.demand for s in steps.values())}
    provenance = Provenance(
        method=describe_method(timings.memory_method),
        memory_method=timings.memory_method,
        machine=timings.machine,
        node=figures.node,
        servers={name: spec.identity for name, spec in draft.specs.items() if spec.sandbox},
        unmeasured=timings.unmeasured,
    )
    quotas = draft.workflow.quotas.over(Capacity.parse(drawn))
    found = {"steps": steps, "servers": servers, "quotas": quotas, "provenance": provenance}
    return validate(Workflow, draft.workflow.model_copy(update=found).to_data(), draft.workflow.id)


def _step(name: str, written: Step, recovery: Recovery, timings: Timings) -> Step:
    figures = median_sample(timings.samples[name])
    found = {
        "needs": recovery.needs[name],
        "evidence": recovery.evidence[name],
        "exclusive": tuple(dict.fromkeys([*written.exclusive, *recovery.exclusive.get(name, ())])),
        "duration_s": figures.duration_s,
        "demand": _declared_only(written.demand) | figures.demand,
        "retained_mb": figures.retained_mb,
        "peak_cpu": figures.peak_cpu,
        "tags": tuple(timings.tags[name]),
        "samples": tuple(timings.samples[name]),
    }
    return written.model_copy(update=found)


def _declared_only(amounts: Mapping[str, float]) -> dict[str, float]:
    """Keeps the resources that a draft states and no meter reads, such as browser_slots."""
    return {name: amount for name, amount in amounts.items() if name not in MEASURED_RESOURCES}
