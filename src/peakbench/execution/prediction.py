"""What an execution will take, going by the workflow's stored figures alone. Nothing in it is fitted.

It adds three things to the benchmark's replay. A new process first takes `startup_s`, one core and its
resident memory. When more cores are wanted than there are, all work slows in proportion. A shared process
keeps its resident and retained memory between its steps.
"""

import math
from dataclasses import dataclass, field

from peakbench.execution.dispatcher import Dispatcher
from peakbench.execution.job import ExecutionJob

RESOURCES = ("memory_mb", "cpu")
_NO_WORK_MS = 1e-6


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
    return _Simulation(job, cores).run()


class _Simulation:
    def __init__(self, job: ExecutionJob, cores: float) -> None:
        self._job, self._workflow = job, job.workflow
        self._dispatcher = Dispatcher(job)
        self._found = Prediction(
            cores, load={name: [] for name in RESOURCES if name in job.workflow.resources}
        )
        self._now = 0.0
        self._work_ms: dict[str, float] = {}
        """What is left of each running step's start-up or call, at full speed."""
        self._starting: set[str] = set()
        self._kept_mb: dict[str, float] = {}
        """What each shared process that is alive holds between calls."""

    def run(self) -> Prediction:
        while self._dispatcher.waiting or self._work_ms:
            for step in self._dispatcher.take(self._clock):
                self._begin(step)
            self._advance()
            for step in [step for step, left in self._work_ms.items() if left < _NO_WORK_MS]:
                (self._send if step in self._starting else self._finish)(step)
        self._found.latency_s = self._clock / 1000
        for points in self._found.load.values():
            points.append((self._found.latency_s, 0))
        return self._found

    @property
    def _clock(self) -> int:
        return round(self._now)

    def _begin(self, step: str) -> None:
        self._found.calls[step] = [self._clock / 1000]
        alive = self._job.server(step) in self._kept_mb
        self._work_ms[step] = 0 if alive else 1000 * (self._workflow.server_of(step).startup_s or 0)
        self._starting.add(step)

    def _send(self, step: str) -> None:
        self._found.calls[step].append(self._clock / 1000)
        self._starting.remove(step)
        self._dispatcher.sent(step, self._clock)
        self._work_ms[step] = self._job.case.problem.durations[step]

    def _finish(self, step: str) -> None:
        self._found.calls[step].append(self._clock / 1000)
        del self._work_ms[step]
        self._dispatcher.finish(step, self._clock)
        server = self._job.server(step)
        self._kept_mb.pop(server, None)
        if server in self._job.shared and not self._dispatcher.waiting.isdisjoint(self._job.steps_on(server)):
            self._kept_mb[server] = self._resident_mb(step) + (self._workflow.steps[step].retained_mb or 0)

    def _advance(self) -> None:
        """Move the clock to the next end of a start-up, a call, a delay or a quota's window."""
        wanted = sum(map(self._cores_of, self._work_ms))
        slowdown = max(wanted / self._found.cores, 1)
        due = self._dispatcher.next_time(self._clock)
        span = min(self._work_ms.values(), default=math.inf) * slowdown
        span = span if due is None else min(span, due - self._now)
        used = {"cpu": wanted / slowdown, "memory_mb": self._memory_mb()}
        for name, points in self._found.load.items() if span else ():
            points.append((self._clock / 1000, round(used[name], 2)))
        self._now += span
        self._work_ms = {step: max(left - span / slowdown, 0) for step, left in self._work_ms.items()}

    def _cores_of(self, step: str) -> float:
        return 1 if step in self._starting else self._workflow.load(step).get("cpu", 0)

    def _memory_mb(self) -> float:
        idle, total = dict(self._kept_mb), 0.0
        for step in self._work_ms:
            calling = 0 if step in self._starting else self._workflow.load(step).get("memory_mb", 0)
            total += max(calling, self._resident_mb(step), idle.pop(self._job.server(step), 0))
        return total + sum(idle.values())

    def _resident_mb(self, step: str) -> float:
        return self._workflow.server_of(step).resident.get("memory_mb", 0)
