"""Timing each step alone on a fresh server, in random orders of the graph, and writing in the figures."""

import asyncio
import logging
import os
import random
from collections.abc import AsyncIterator, Mapping
from statistics import median

from peakbench.building.drafts import Draft, DraftFailed, draft_digest
from peakbench.building.recovery import Recovery
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State
from peakbench.core.documents import validate
from peakbench.core.input_size import input_mb
from peakbench.core.record import Record
from peakbench.core.units import MEASURED_RESOURCES
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import failure_in, step_arguments
from peakbench.system.call_cost import Measurement
from peakbench.system.machine import describe_machine
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.checks import Check
from peakbench.workflow.figures import median_amounts, median_sample, resource_tags
from peakbench.workflow.graph import Needs, ancestors
from peakbench.workflow.measurement import MemoryMethod, Provenance, Sample, describe_method
from peakbench.workflow.model import Server, Step, Workflow
from peakbench.workspace.checks import check_fault

log = logging.getLogger(__name__)

SAMPLES = 3
MAX_RETAKES = 2
MAX_KEPT_BYTES = 32 * 2**20


class ServerFigures(Record):
    """A fresh server's idle size and start-up time."""

    resident: dict[str, float]
    startup_s: float


class Round(Record):
    """One pass through the steps, and what it left."""

    order: list[str]
    final: State | None = None
    """None if it was too large to keep."""
    passed: str = ""
    """The digest of the checks that it passed."""

    def can_be_judged(self, draft: Draft) -> bool:
        return self.final is not None or self.passed == draft.checks_digest


class ParallelRun(Record):
    """A run with the steps in parallel, which passed."""

    outcome: Round
    constraints: str
    """The digest of the locks and limits that it honoured."""


class Timings(Record):
    """The samples and tags of each step, and how they were taken."""

    samples: dict[str, list[Sample]]
    tags: dict[str, list[str]]
    rounds: list[Round]
    unmeasured: dict[str, str]
    quotas: str
    machine: str = ""
    memory_method: MemoryMethod = "resident"
    input_mb: dict[str, float] = {}

    def can_be_judged(self, draft: Draft) -> bool:
        return all(round_.can_be_judged(draft) for round_ in self.rounds)


class NodeFigures(Record):
    """All of a workflow's figures. They come from one node or machine, since nodes may differ."""

    timings: Timings
    servers: dict[str, ServerFigures]
    node: str = ""
    parallel: ParallelRun | None = None


async def measure_server(workspace: RestorableWorkspace, name: str) -> ServerFigures:
    """Measures a server's start and idle size. It starts alone, so that no other start slows it."""
    sizes, starts = [], []
    for _ in range(SAMPLES):
        async with await workspace.start(name) as server:
            sizes.append(await server.resident())
            starts.append(server.startup_s)
    return ServerFigures(resident=median_amounts(sizes), startup_s=median(starts))


async def measure_steps(
    workspace: RestorableWorkspace, initial: State, recovery: Recovery, servers: Mapping[str, ServerFigures]
) -> Timings:
    """Takes `SAMPLES` of each step, and retakes those that other programs disturbed."""
    generator = random.Random(workspace.draft.keys[0])
    taken: dict[str, list[Measurement]] = {step: [] for step in workspace.draft.order}
    read_mb: dict[str, list[float]] = {step: [] for step in taken}
    rounds = []
    for number in range(1, SAMPLES + 1):
        log.info("%s: timing order %d of %d", workspace.draft.workflow.id, number, SAMPLES)
        order = _random_order(recovery.needs, generator)
        async for step, measurement, size in _run_round(workspace, initial, order, recovery, servers):
            taken[step].append(measurement)
            read_mb[step].append(size)
        rounds.append(await judge_round(workspace, order, f"in the order {', '.join(order)}"))
    ancestors_of = ancestors(recovery.needs)
    for _ in range(MAX_RETAKES):
        if short := [step for step, each in taken.items() if sum(not m.disturbed for m in each) < SAMPLES]:
            log.info("%s: retaking disturbed samples of %s", workspace.draft.workflow.id, ", ".join(short))
            needed = set(short).union(*(ancestors_of[step] for step in short))
            order = [step for step in workspace.draft.order if step in needed]
            async for step, measurement, _ in _run_round(workspace, initial, order, recovery, servers):
                taken[step] += [measurement] if step in short else []
    best = {step: sorted(each, key=_disturbance)[:SAMPLES] for step, each in taken.items()}
    samples = {
        step: [m.sample.model_copy(update={"disturbed": m.disturbed}) for m in kept]
        for step, kept in best.items()
    }
    processes = {step: int(median(m.processes for m in kept)) for step, kept in best.items()}
    return Timings(
        samples=samples,
        tags={step: list(resource_tags(median_sample(samples[step]), processes[step])) for step in best},
        rounds=rounds,
        unmeasured={name: why for kept in best.values() for m in kept for name, why in m.unmeasured.items()},
        quotas=workspace.quotas,
        machine=describe_machine(),
        memory_method=workspace.memory_method,
        input_mb={step: round(median(sizes), 4) for step, sizes in read_mb.items()},
    )


async def judge_round(workspace: RestorableWorkspace, order: list[str], when: str) -> Round:
    """Judges the workspace where it lies, since a large one is slow to copy. Raises DraftFailed."""
    draft, snapshots = workspace.draft, workspace.snapshots
    final = snapshots.take() if snapshots.total_bytes() <= MAX_KEPT_BYTES else None
    slots = asyncio.Semaphore(os.cpu_count() or 1)

    async def fault_of(check: Check) -> str | None:
        async with slots:
            return await asyncio.to_thread(check_fault, check, workspace.folder)

    if faults := list(filter(None, await asyncio.gather(*map(fault_of, draft.workflow.checks)))):
        raise DraftFailed(f"{when}, a check fails: {'; '.join(faults)}")
    return Round(order=order, final=final, passed=draft.checks_digest)


def _random_order(needs: Needs, generator: random.Random) -> list[str]:
    order: list[str] = []
    while ready := [step for step in needs if step not in order and set(needs[step]) <= set(order)]:
        order.append(generator.choice(ready))
    return order


def _disturbance(measurement: Measurement) -> float:
    return (measurement.foreign_cpu_s or 0) if measurement.disturbed else 0


def _started_early(draft: Draft, order: list[str], recovery: Recovery) -> list[str]:
    """The steps whose processes can start before any call is timed, and so several at a time.

    A server that holds state may read its files as it starts. So it waits for its turn, unless its first
    step needs nothing and has no lock.
    """
    early = []
    for at, step in enumerate(order):
        spec, locks = draft.spec_of(step), draft.workflow.steps[step].exclusive or step in recovery.exclusive
        is_free = not (recovery.needs[step] or locks or spec in map(draft.spec_of, order[:at]))
        if not spec.stateful or (is_free and spec.confined):
            early.append(step)
    return early


async def _run_round(
    workspace: RestorableWorkspace,
    initial: State,
    order: list[str],
    recovery: Recovery,
    servers: Mapping[str, ServerFigures],
) -> AsyncIterator[tuple[str, Measurement, float]]:
    """Runs the steps in this order, and yields each with its measurement and the MB of its input."""
    await workspace.restore(initial)
    names = {step: workspace.draft.spec_of(step).name for step in order}
    early = _started_early(workspace.draft, order, recovery)
    early.sort(key=lambda step: -servers[names[step]].startup_s)  # So that no core idles beside the slowest.
    ready = dict(zip(early, await workspace.start_many(map(names.__getitem__, early)), strict=True))
    await asyncio.gather(*(server.resident() for server in ready.values()))
    results: dict[str, CallResult] = {}
    for at, step in enumerate(order):
        name = names[step]
        server = workspace.adopt(ready[step]) if step in ready else await workspace.server(name)
        call = workspace.draft.workflow.steps[step]
        arguments = step_arguments(call, workspace.folder, results)
        size = input_mb(arguments, workspace.folder)
        results[step], measurement = await server.measure(call.tool or "", arguments)
        if failure := failure_in(results[step], arguments, workspace.folder):
            cause = f"step {step!r} failed: {workspace.brief(failure)}"
            raise DraftFailed(f"in the order {', '.join(order)}, {cause}")
        yield step, measurement, size
        sharing = [other for other in recovery.remembering if workspace.draft.spec_of(other).name == name]
        if not (set(sharing) & set(order[: at + 1]) and set(sharing) & set(order[at + 1 :])):
            await workspace.stop(name)


def assemble(draft: Draft, recovery: Recovery, figures: NodeFigures) -> Workflow:
    """Joins a draft, its recovered graph and its figures into one workflow."""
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
        draft=draft_digest(draft.workflow),
        recovered_on_small_inputs=draft.is_scaled,
        parallel_run_passed=figures.parallel is not None,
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
        "input_mb": timings.input_mb.get(name),
        "tags": tuple(timings.tags[name]),
        "samples": tuple(timings.samples[name]),
    }
    return written.model_copy(update=found)


def _declared_only(amounts: Mapping[str, float]) -> dict[str, float]:
    """Keeps the resources that a draft states and no meter reads, such as browser_slots."""
    return {name: amount for name, amount in amounts.items() if name not in MEASURED_RESOURCES}
