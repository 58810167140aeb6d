"""What an execution will take, going by the workflow's stored figures alone. Nothing in it is fitted.

It runs the executor's own dispatcher on the simulator, with each peak held for the whole call and no kills.
"""

import math
from dataclasses import dataclass, field

from peakbench.execution.dispatcher import Dispatcher
from peakbench.execution.job import ExecutionJob
from peakbench.simulation import SimulatedMachine, cost_of

RESOURCES = ("memory_mb", "cpu")


@dataclass
class Prediction:
    cores: float
    latency_s: float = 0
    calls: dict[str, list[float]] = field(default_factory=dict)
    """When each step is admitted, sent and answered."""
    load: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """For each resource that has figures, the times at which its load changes, with the load from then on."""

    def peak(self, resource: str) -> float | None:
        return max((amount for _, amount in self.load.get(resource, ())), default=None)


def predict(job: ExecutionJob, cores: float) -> Prediction:
    dispatcher, machine, found = Dispatcher(job), SimulatedMachine(cores), Prediction(cores)
    now = 0
    while dispatcher.waiting or machine.busy:
        for step in dispatcher.take(now):
            found.calls[step] = [now / 1000]
            machine.start(step, cost_of(job.workflow.steps[step], job.workflow.server_of(step)))
        sent, ends = machine.advance(dispatcher.next_time(now) or math.inf)
        now = round(machine.now_ms)
        for step in sent:
            found.calls[step].append(now / 1000)
            dispatcher.sent(step, now)
        for end in ends:
            found.calls[end.call].append(now / 1000)
            dispatcher.finish(end.call, now)
            server = job.server(end.call)
            if server not in job.shared or dispatcher.waiting.isdisjoint(job.steps_on(server)):
                machine.stop(end.process)
    found.latency_s = now / 1000
    for name in filter(job.workflow.resources.__contains__, RESOURCES):
        points = [
            (round(span.start_ms) / 1000, round(span.cpu if name == "cpu" else span.end_mb, 2))
            for span in machine.spans
        ]
        found.load[name] = [*points, (found.latency_s, 0)]
    return found
