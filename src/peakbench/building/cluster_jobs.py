"""One stage of one draft, as a cluster's node carries it out. The node keeps nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from peakbench.building.builder import Attempt, Builder
from peakbench.building.cache import BuildCache
from peakbench.building.drafts import Draft
from peakbench.building.recovery import Recovery
from peakbench.building.snapshots import State
from peakbench.building.timing import ServerFigures, Timings
from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.record import Record
from peakbench.core.scratch import scratch_folder

Stage = Literal["try", "recover", "measure"]


class NodeFigures(Record):
    """All of a workflow's figures come from one node, its servers' too, since nodes may differ."""

    timings: Timings
    servers: dict[str, ServerFigures]
    node: str = ""


@dataclass(frozen=True)
class StageJob:
    stage: Stage
    draft: Draft
    from_catalogue: bool
    """Then the node finds the servers in its own installation."""
    recovery: Recovery | None = None


@dataclass(frozen=True)
class StageResult:
    record: Attempt | Recovery | NodeFigures
    files: Mapping[str, bytes]
    """By digest: those of the final states, on which checks are judged."""


async def carry_out(order: StageJob) -> StageResult | str:
    """Text says why the draft failed. A node that is set up wrongly stops the build instead."""
    draft = (
        replace(order.draft, specs=catalogue_specs(order.draft.specs))
        if order.from_catalogue
        else order.draft
    )
    if draft.key != order.draft.key:
        raise InputError("its servers are other versions; install the same peakbench on every node")
    with scratch_folder() as folder:
        builder = Builder(cache=BuildCache(folder))
        try:
            record, states = await _stage(builder, draft, order)
        except (PeakBenchError, OSError) as error:
            return str(error)
        digests = {entry.content for state in states for entry in state.values() if entry.is_file}
        return StageResult(
            record, {name: (builder.cache.blobs.folder / name).read_bytes() for name in digests}
        )


async def _stage(
    builder: Builder, draft: Draft, order: StageJob
) -> tuple[Attempt | Recovery | NodeFigures, Iterable[State]]:
    if order.stage == "try":
        attempt, _ = await builder.attempt(draft)
        return attempt, [attempt.final]
    if order.stage == "recover":
        recovery = (await builder.recover(draft)).recovery
        return recovery, [recovery.final, *recovery.left_out.values()]
    assert order.recovery
    timings, servers = await builder.take_figures(draft, order.recovery)
    return NodeFigures(timings=timings, servers=servers), [round_.final for round_ in timings.rounds]
