"""Ten times the steps, and ten times the replies, each beside the smaller size."""

import cProfile
import random
import time
import tracemalloc
from statistics import median

from benchmarks.measuring import PEAKBENCH, at_most, usage_of
from benchmarks.samples import ANSWER, run_command, write_suite
from peakbench.cli.options import collect_garbage_rarely
from peakbench.scheduling.policies import policy_named
from peakbench.scheduling.problem import Problem
from peakbench.scoring.replay import replay
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import save_workflows
from tests.model_server import ModelServer

STEPS, REPLIES = (2_000, 20_000), (3_000, 30_000)
MAX_GROWTH = 12
ROUNDS, TRIALS = 5, 10
CAPACITY = Capacity.parse("cpu=8,memory_mb=8000,api=40/10s")


def steps(folder):
    """The whole `schedule` command, then its scheduling and replay alone."""
    collect_garbage_rarely()  # As the command does.
    workflows = [_workflow(count) for count in STEPS]
    save_workflows(workflows, folder)
    options = ["--policy", "critical-path", "--capacity", CAPACITY, "--json"]
    usages = [usage_of(PEAKBENCH, "schedule", f"{one.id}.json", *options, folder=folder) for one in workflows]
    rounds = [[_seconds(workflow) for workflow in workflows] for _ in range(ROUNDS)]
    figures = {
        "the command's time": ([usage.seconds for usage in usages], "{:.2f} s"),
        "the command's memory": ([usage.peak_mb for usage in usages], "{:.0f} MB"),
        "time of the work alone": (map(median, zip(*rounds, strict=True)), "{:.3f} s"),
        "memory of the work alone": (map(_peak_mb, workflows), "{:.1f} MB"),
        "function calls in the work alone": (map(_calls, workflows), "{:,}"),
    }
    for name, ((small, large), form) in figures.items():
        yield at_most(f"{STEPS[1]:,} steps: {name}", large, small, MAX_GROWTH, form, f"{STEPS[0]:,} steps")


def replies(folder):
    """Whole runs against an instant server, the larger with ten times the workflows."""
    usages = []
    for count in REPLIES:
        with ModelServer(lambda body: ANSWER) as server:
            command = run_command(write_suite(folder, count // TRIALS), server, 10)
            usages.append(usage_of(*command, "--trials", TRIALS, folder=folder))
        assert len(server.requests) == count
    (small, large), work, peer = usages, f"A run of {REPLIES[1]:,} replies", f"{REPLIES[0]:,} replies"
    yield at_most(f"{work}: time", large.seconds, small.seconds, MAX_GROWTH, "{:.1f} s", peer)
    yield at_most(f"{work}: memory", large.peak_mb, small.peak_mb, MAX_GROWTH, "{:.0f} MB", peer)


def _workflow(count):
    """A quarter of its steps need nothing, so thousands wait at once."""
    chance = random.Random(0)

    def step(index):
        needs = chance.sample(range(index), min(index, chance.randint(0, 3)))
        demand = {"cpu": chance.randint(1, 30) / 10, "memory_mb": chance.uniform(50, 3000)}
        demand["api"] = chance.randint(0, 3)
        return {"needs": needs, "duration_s": chance.uniform(0.1, 10), "demand": demand}

    return Workflow(id=f"steps-{count}", steps={str(index): step(index) for index in range(count)})


def _schedule_and_replay(workflow):
    problem = Problem.of(workflow, CAPACITY)
    starts = policy_named("critical-path")(problem)
    run = replay(problem, {step: start - problem.ready_at(step, starts) for step, start in starts.items()})
    assert not any(run.excess.values())


def _seconds(workflow):
    """The small one is repeated, or the garbage collector's rare full pass would fall on the large alone."""
    times, began = STEPS[1] // len(workflow.steps), time.process_time()
    for _ in range(times):
        _schedule_and_replay(workflow)
    return (time.process_time() - began) / times


def _peak_mb(workflow):
    tracemalloc.start()
    _schedule_and_replay(workflow)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def _calls(workflow):
    """A measure of work that the processor's caches do not change."""
    with cProfile.Profile() as profile:
        _schedule_and_replay(workflow)
    return sum(entry.callcount for entry in profile.getstats())
