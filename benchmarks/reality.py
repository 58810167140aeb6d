"""Predicted against measured latency and peak memory, on real servers. Run: python -m benchmarks.reality

It needs the catalogue's servers and an otherwise idle machine. The same command resumes it.
"""

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from peakbench.catalogue.servers import ServerChoice
from peakbench.core.storage import fingerprint
from peakbench.execution.executor import execute
from peakbench.execution.job import ExecutionJob
from peakbench.execution.prediction import predict
from peakbench.report.trace_summary import TraceSummary
from peakbench.scheduling.policies import policy_named
from peakbench.scoring.machines import given_case
from peakbench.scoring.replay import replay
from peakbench.system.machine import describe_machine, own_machine
from peakbench.traces import SUFFIX
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.suite import choose, load_suite

POLICIES = ("asap", "serial", "critical-path")
MEMORY = "memory_mb"


@dataclass
class Outcome:
    """Each figure is a pair of seconds and megabytes."""

    workflow: str
    policy: str
    measured: tuple
    predicted: tuple
    replayed: tuple


def plan(suite, count, seed, find_server):
    """The workflows are those of `run --sample`. Each runs its policies in a seeded order of its own."""
    workflows = choose(suite.workflows, None, count, seed)
    cores = own_machine().cores
    peaks = [
        predict(ExecutionJob.of(given_case(one), find_server, "asap"), cores).peak(MEMORY)
        for one in workflows
    ]
    capacity = Capacity({"cpu": cores, MEMORY: round(median(peaks))})
    chance = random.Random(seed)
    return capacity, [
        ExecutionJob.of(given_case(workflow, capacity), find_server, policy)
        for workflow in workflows
        for policy in chance.sample(POLICIES, len(POLICIES))
    ]


def path_of(job, folder):
    """Changes with the figures, the capacity and the machine, so no stale trace is taken up."""
    key = fingerprint([job.workflow.to_data(), str(job.case.capacity), describe_machine()])
    return folder / f"{job.workflow.id}-{job.policy}-{key[:8]}{SUFFIX}"


def is_done(path):
    """A run that failed is done: it is reported, and not tried until it passes."""
    if not (path.exists() and path.stat().st_size):
        return False
    account = TraceSummary.read(path)
    return account.trace.summary is not None and not account.outcomes["cancelled"]


def measure(jobs, folder, seconds):
    """Returns how many are left. It starts none that is predicted to end late, unless it is the first."""
    left = [job for job in jobs if not is_done(path_of(job, folder))]
    deadline, cores = time.monotonic() + seconds, own_machine().cores
    for done, job in enumerate(left):
        if done and time.monotonic() + predict(job, cores).latency_s > deadline:
            return len(left) - done
        path = path_of(job, folder)
        path.unlink(missing_ok=True)
        execute(job, path)
        if not is_done(path):
            sys.exit(130)
        print(
            f"{job.workflow.id} under {job.policy}: {TraceSummary.read(path).findings()[0]}", file=sys.stderr
        )
    return 0


def outcome_of(job, account):
    problem = job.case.problem
    starts = policy_named(job.policy)(problem)
    run = replay(problem, {step: start - problem.ready_at(step, starts) for step, start in starts.items()})
    return Outcome(
        job.workflow.id,
        job.policy,
        measured=(account.latency_s, account.trace.peak(MEMORY)),
        predicted=(account.prediction["latency_s"], account.predicted_peak(MEMORY)),
        replayed=(run.latency / 1000, max(load for _, load in run.curve(MEMORY)) / 1000),
    )


def by_policy(outcomes):
    groups = {f"`{name}`": [one for one in outcomes if one.policy == name] for name in POLICIES}
    return [(name, group) for name, group in (groups | {"all": outcomes}).items() if group]


def error_rows(outcomes, figure, digits):
    for name, group in by_policy(outcomes):
        cells = [name, len(group), f"{median(one.measured[figure] for one in group):,.{digits}f}"]
        for model in ("predicted", "replayed"):
            errors = [getattr(one, model)[figure] / one.measured[figure] - 1 for one in group]
            cells += [
                f"{median(map(abs, errors)):.0%}",
                f"{median(errors):+.0%}",
                f"{max(errors, key=abs):+.0%}",
            ]
        yield cells


def overflow_rows(outcomes, limit):
    for title, model in (("prediction", "predicted"), ("replay", "replayed")):
        for name, group in by_policy(outcomes):
            counts = Counter((getattr(one, model)[1] > limit, one.measured[1] > limit) for one in group)
            yield [title, name, *(counts[said, real] for said in (True, False) for real in (True, False))]


def markdown(columns, rows, names=1):
    rule = ["---"] * names + ["--:"] * (len(columns) - names)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (columns, rule, *rows))


def tables(jobs, folder, capacity, seed):
    accounts = [TraceSummary.read(path_of(job, folder)) for job in jobs]
    outcomes = [
        outcome_of(job, account) for job, account in zip(jobs, accounts, strict=True) if account.passed
    ]
    errors = ["Prediction: median error", "bias", "worst", "Replay: median error", "bias", "worst"]
    overflows = ["Foreseen, and real", "Foreseen, not real", "Real, not foreseen", "Neither"]
    count = len({job.workflow.id for job in jobs})
    yield (
        f"{count} workflows (seed {seed}), once under each policy at `{capacity}`, on "
        f"{describe_machine()}. In {len(outcomes)} of the {len(jobs)} runs every step and check passed."
    )
    for account in accounts:
        if not account.passed:
            yield f"Left out: {account.title}. {account.findings()[0]}"
    yield markdown(["Latency", "Runs", "Measured median s", *errors], error_rows(outcomes, 0, 2))
    yield markdown(["Peak memory", "Runs", "Measured median MB", *errors], error_rows(outcomes, 1, 0))
    limit = capacity.limits[MEMORY]
    yield markdown(
        [f"Over {limit:,} MB, by the", "Policy", *overflows], overflow_rows(outcomes, limit), names=2
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", type=Path, help="a folder, or heavy; default: the first suite")
    parser.add_argument("--servers", type=Path, help="default: the catalogue")
    parser.add_argument("--sample", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--policy", choices=POLICIES, action="append", help="repeatable; default: all three")
    parser.add_argument("--out", type=Path, default=Path("runs/reality"), help="the folder for the traces")
    parser.add_argument("--stop-after", type=float, default=float("inf"), metavar="SECONDS")
    given = parser.parse_args()
    capacity, jobs = plan(load_suite(given.suite), given.sample, given.seed, ServerChoice(given.servers).spec)
    jobs = [job for job in jobs if job.policy in (given.policy or POLICIES)]
    if left := measure(jobs, given.out, given.stop_after):
        sys.exit(f"{left} of {len(jobs)} runs left; the same command goes on")
    print(*tables(jobs, given.out, capacity, given.seed), sep="\n\n")


if __name__ == "__main__":
    main()
