"""The timed pass: each step alone on a fresh server, in rounds that are random orders of the graph."""

import asyncio
import random
from statistics import median

from peakbench.building.drafts import DraftFailed
from peakbench.building.recovery import Recovery
from peakbench.building.restorable_workspace import RestorableWorkspace
from peakbench.building.snapshots import State
from peakbench.core.record import Record
from peakbench.mcp.client import Connection
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import failure_in, step_arguments
from peakbench.system.call_cost import Measurement
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.workflow.figures import median_sample, resource_tags
from peakbench.workflow.graph import Needs, ancestors
from peakbench.workflow.measurement import MemoryMethod, Sample

SAMPLES = 3
MOST_RETAKES = 2


class ServerFigures(Record):
    resident: dict[str, float]
    startup_s: float


class Round(Record):
    order: list[str]
    final: State


class Timings(Record):
    samples: dict[str, list[Sample]]
    tags: dict[str, list[str]]
    rounds: list[Round]
    unmeasured: dict[str, str]
    quotas: str
    machine: str = ""
    memory_method: MemoryMethod = "resident"


async def measure_server(rig: RestorableWorkspace, name: str) -> ServerFigures:
    """Alone, so that neither figure depends on what else was starting."""
    sizes, starts = [], []
    for _ in range(SAMPLES):
        async with await rig.start(name) as server:
            sizes.append(await server.resident())
            starts.append(server.startup_s)
    resident = {resource: median(size[resource] for size in sizes) for resource in sizes[0]}
    return ServerFigures(resident=resident, startup_s=median(starts))


async def measure_steps(
    rig: RestorableWorkspace, initial: State, recovery: Recovery, machine: str
) -> Timings:
    chance = random.Random(rig.draft.key)
    taken: dict[str, list[Measurement]] = {step: [] for step in rig.draft.order}
    rounds = []
    for _ in range(SAMPLES):
        order = random_order(recovery.needs, chance)
        await _run_round(rig, initial, order, recovery.remembering, taken)
        rounds.append(Round(order=order, final=rig.snapshots.take()))
    above = ancestors(recovery.needs)
    for _ in range(MOST_RETAKES):
        if short := [step for step, all_ in taken.items() if sum(not m.disturbed for m in all_) < SAMPLES]:
            needed = set(short).union(*(above[step] for step in short))
            order = [step for step in rig.draft.order if step in needed]
            await _run_round(rig, initial, order, recovery.remembering, {step: taken[step] for step in short})
    best = {step: sorted(all_, key=_disturbance)[:SAMPLES] for step, all_ in taken.items()}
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
        quotas=rig.workspace.quotas,
        machine=machine,
        memory_method=MEMORY_METHOD,
    )


def random_order(needs: Needs, chance: random.Random) -> list[str]:
    order: list[str] = []
    while ready := [step for step in needs if step not in order and set(needs[step]) <= set(order)]:
        order.append(chance.choice(ready))
    return order


def _disturbance(measurement: Measurement) -> float:
    return (measurement.foreign_cpu_s or 0) if measurement.disturbed else 0


async def _run_round(
    rig: RestorableWorkspace,
    initial: State,
    order: list[str],
    remembering: list[str],
    taken: dict[str, list[Measurement]],
) -> None:
    await rig.restore(initial)
    # A server that holds state may read its files as it starts, so it starts only when its turn comes.
    early = [step for step in order if not rig.draft.spec_of(step).stateful]
    ready = dict(
        zip(early, await rig.start_many(rig.draft.spec_of(step).name for step in early), strict=True)
    )
    await asyncio.gather(*(server.resident() for server in ready.values()))
    results: dict[str, CallResult] = {}
    for at, step in enumerate(order):
        name = rig.draft.spec_of(step).name
        server = ready.get(step) or await rig.server(name)
        measurement = await _measure(rig, server, order, step, results)
        taken.get(step, []).append(measurement)
        sharing = [other for other in remembering if rig.draft.spec_of(other).name == name]
        if step in ready:
            await server.stop()
        elif not (set(sharing) & set(order[: at + 1]) and set(sharing) & set(order[at + 1 :])):
            await rig.stop(name)


async def _measure(
    rig: RestorableWorkspace,
    server: Connection,
    order: list[str],
    step_id: str,
    results: dict[str, CallResult],
) -> Measurement:
    step = rig.draft.workflow.steps[step_id]
    arguments = step_arguments(step, rig.folder, results)
    results[step_id], measurement = await server.measure(step.tool or "", arguments)
    if failure := failure_in(results[step_id], arguments, rig.folder):
        raise DraftFailed(
            f"in the order {', '.join(order)}, step {step_id!r} failed: {rig.publishable(failure)}"
        )
    return measurement
