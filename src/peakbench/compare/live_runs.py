"""Read trials from the folders of `peakbench live`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from peakbench.compare.pair import LoadedTrials, TrialOutcome
from peakbench.core.grouping import grouped
from peakbench.live.store import LiveRun
from peakbench.live.trial import FINDING_KINDS, Trial, TrialKey

ADMISSION = "admission"


def conditions_of(key: TrialKey) -> tuple[str, ...]:
    return tuple(name for name, on in ((ADMISSION, key.admission), ("interrupted", key.interrupt)) if on)


def read_live_runs(runs: Sequence[LiveRun]) -> LoadedTrials:
    """Read the runs' trials. If two runs' inputs differ, a harness and model in both is shown for each."""
    attempts = {run: grouped(run.attempts(), lambda one: one.slot) for run in runs}
    outcomes = {run: list(map(_outcome, attempts[run].values())) for run in runs}
    to_split: set[object] = set()
    notes = []
    for one, other in combinations(runs, 2):
        if changed := one.manifest().differences(other.manifest()):
            notes.append(f"{one.folder} and {other.folder} ran on different inputs: {'; '.join(changed[:3])}")
            to_split |= {own.pair for own in outcomes[one]} & {own.pair for own in outcomes[other]}
    return LoadedTrials(
        [
            replace(own, conditions=(*own.conditions, run_name(run, runs))) if own.pair in to_split else own
            for run in runs
            for own in outcomes[run]
        ],
        notes,
    )


def run_name(run: LiveRun, among: Sequence[LiveRun]) -> str:
    """Name a run by its folder, or by its whole path where two folders have one name."""
    name = run.folder.resolve().name
    return name if sum(other.folder.resolve().name == name for other in among) == 1 else str(run.folder)


def _outcome(attempts: Sequence[Trial]) -> TrialOutcome:
    """Take the last attempt's result and the cost of all. An attempt that never started is free."""
    trial, key = attempts[-1], attempts[-1].slot
    known = math.fsum(one.cost.known_usd for one in attempts)
    partial = any(one.cost.total_usd is None and (one.ending or one.exchanges) for one in attempts)
    priced = known > 0 or any(one.cost.total_usd is not None for one in attempts)
    return TrialOutcome(
        harness=key.harness,
        model=key.model,
        task=key.task,
        passed=trial.passed,
        cost_usd=known if priced else None,
        cost_is_partial=partial,
        duration_s=trial.seconds,
        steps=trial.traffic.steps,
        peak_mb=trial.peak_mb,
        slowdown=trial.slowdown,
        findings={kind: found for kind in FINDING_KINDS if (found := trial.audit.found(kind)) is not None},
        conditions=conditions_of(key),
        scripted=trial.scripted,
        unscored_because=trial.error or "",
    )
