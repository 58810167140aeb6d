"""Which steps may start now. It has no clock, so the executor and its prediction share it."""

from collections import Counter

from peakbench.execution.job import ExecutionJob
from peakbench.scheduling.ledger import Load
from peakbench.scheduling.policies import list_rule
from peakbench.workflow.graph import dependents


class Dispatcher:
    """Applies a job's policy to its steps. Times are milliseconds.

    A step is taken, then sent once its server has started, then finished.
    """

    def __init__(self, job: ExecutionJob) -> None:
        self._job, problem = job, job.case.problem
        policy = job.policy if job.delays is None else "asap"
        self._ranked, self._claim_of, self._ledger = list_rule(problem, policy)
        self._dependents = dependents(problem.needs)
        self._ends: dict[str, int] = {}
        self._unsent: dict[str, Load] = {}
        self._one_at_a_time = set(job.shared)
        self.waiting = set(self._ranked)
        self.running: set[str] = set()
        self.ready_at = {step: 0 for step in self._ranked if not problem.needs[step]}
        self.wait_causes: dict[str, list[tuple[int, str]]] = {step: [] for step in self._ranked}
        """Each thing that held a step back, with the time from which it did."""

    def take(self, now: int) -> list[str]:
        """Starts the best ready step that fits, until none does."""
        self._ledger.expire(now)
        taken = []
        for step in self._ranked:
            if step not in self.waiting or step not in self.ready_at:
                continue
            if obstacle := self._obstacle(step, now):
                causes = self.wait_causes[step]
                if not causes or causes[-1][1] != obstacle:
                    causes.append((now if causes else self.ready_at[step], obstacle))
                continue
            claim = self._ledger.claim(self._claim_of(step))
            # A quota's window opens only when the call is sent, which is a start-up later.
            self._unsent[step] = {name: claim.pop(name) for name in self._ledger.windows if name in claim}
            self._ledger.hold(step, claim)
            self.waiting.remove(step)
            self.running.add(step)
            taken.append(step)
        return taken

    def sent(self, step: str, now: int) -> None:
        self._ledger.hold(step, self._unsent.pop(step), now)

    def finish(self, step: str, now: int) -> list[str]:
        """End a step that succeeded. Returns the steps that are ready now."""
        self._release(step)
        self._ends[step] = now
        needs = self._job.case.problem.needs
        ready = [after for after in self._dependents[step] if self._ends.keys() >= set(needs[after])]
        self.ready_at |= {after: max(self._ends[before] for before in needs[after]) for after in ready}
        return ready

    def fail(self, step: str) -> list[str]:
        """End a step that failed. Returns the steps that can no longer run."""
        self._release(step)
        lost = [step]
        for one in lost:
            lost += [after for after in self._dependents[one] if after in self.waiting]
            self.waiting.difference_update(self._dependents[one])
        return lost[1:]

    def retry_alone(self, step: str) -> None:
        """Queue a step again. From now on its server has one process at a time."""
        self._release(step)
        self._one_at_a_time.add(self._job.server(step))
        self.waiting.add(step)

    def next_time(self, now: int) -> int | None:
        """When a delay or a quota's window next ends."""
        due = [self._due(step) for step in self.waiting & self.ready_at.keys()]
        expiry = self._ledger.next_expiry() if due else None
        return min((time for time in (*due, expiry) if time is not None and time > now), default=None)

    def _due(self, step: str) -> int:
        return self.ready_at[step] + (self._job.delays or {}).get(step, 0)

    def _obstacle(self, step: str, now: int) -> str:
        """What keeps a ready step from starting now, or an empty string."""
        if now < self._due(step):
            return "its delay"
        steps, server = self._job.workflow.steps, self._job.server(step)
        for other in sorted(self.running):
            if locks := set(steps[step].exclusive) & set(steps[other].exclusive):
                return f"lock {min(locks)}"
            if server in self._one_at_a_time and self._job.server(other) == server:
                return f"server {server}"
        promised = sum(map(Counter, self._unsent.values()), Counter[str]())
        claim = self._ledger.claim(self._claim_of(step)).items()
        return next((name for name, amount in claim if amount + promised[name] > self._ledger.free[name]), "")

    def _release(self, step: str) -> None:
        self.running.remove(step)
        self._unsent.pop(step, None)
        self._ledger.release(step)
