"""Seeing a harness through one trial: its limits, and the kill of an interruption trial."""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

from peakbench.gate.http_server import HttpFront, serving
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.relay.app import ModelRelay
from peakbench.live.relay.cost import Cost
from peakbench.live.running.harness_sandbox import HarnessExit, HarnessSandbox
from peakbench.live.running.job import TrialJob
from peakbench.live.running.trial_gate import CallLog
from peakbench.live.task import Task
from peakbench.live.trial import Ending
from peakbench.workflow.graph import depths

MODEL_PATH = "/v1"
STOPPED_BY_THE_USER = "the run was stopped during this trial"
RUN_IS_SPENT = "the run reached --max-cost during this trial"


def calls_before_the_kill(task: Task) -> int:
    """Those of the first half of the solution's layers; with no solution, one."""
    depth = depths(task.needs).values()
    half = (max(depth, default=0) + 1) // 2
    return max(sum(one < half for one in depth), 1)


class Supervisor:
    """As an ASGI app it stands before the gate and the relay. A model request is its moment to interrupt."""

    def __init__(self, job: TrialJob, gate: HttpFront, calls: CallLog, model_app: ASGIApp | None) -> None:
        self._job, self._gate, self._calls = job, gate, calls
        self.seconds = 0.0
        self.relay = ModelRelay(job.model, model_app, self._objection, calls.now)
        self.exits: list[HarnessExit] = []
        self.ending: Ending | None = None
        self.unscored: str | None = None
        self.interrupted_at_s: float | None = None
        self._kill_after = calls_before_the_kill(job.task) if job.slot.interrupt else None
        self._kill = asyncio.Event()
        self._exited = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(f"{MODEL_PATH}/"):
            await self._gate(scope, receive, send)
            return
        due = self._kill_after is not None and len(self._calls.finished) >= self._kill_after
        if due and scope["method"] == "POST":
            # By now the harness has seen those calls' results, so it has had its chance to keep them.
            self.interrupted_at_s = self.interrupted_at_s or self._calls.now()
            self._kill.set()
            await self._exited.wait()
            return
        await self.relay(scope, receive, send)
        if self.relay.refusal:
            self._stop("crashed")

    @property
    def refusal(self) -> str | None:
        """Why every further trial would fail too."""
        limited = self._job.left_usd is not None or self._job.conditions.max_trial_usd is not None
        if limited and any(one.cost_usd is None and not one.error for one in self.relay.exchanges):
            cause = "its price is unknown (give --price), or its server counts no tokens"
            return f"the spending of {self._job.model.name} cannot be limited: {cause}"
        return self.relay.refusal

    async def see_through(self, enclosure: HarnessSandbox, harness: Harness, given: HarnessInput) -> None:
        """A cancellation ends the trial at once and is not passed on, so that what was spent is kept."""
        try:
            async with self.relay, serving(self, enclosure.listener):
                await self._run(enclosure, harness, given)
        except asyncio.CancelledError:
            self.unscored = STOPPED_BY_THE_USER

    async def _run(self, enclosure: HarnessSandbox, harness: Harness, given: HarnessInput) -> None:
        began_s = self._calls.now()
        timer = asyncio.get_running_loop().call_later(self._job.conditions.timeout_s, self._stop, "time")
        try:
            self.exits.append(await enclosure.run(harness, given, self._kill))
            self._kill_after = None
            self._exited.set()
            if self.interrupted_at_s is not None and self.ending is None:
                self._kill.clear()
                self.exits.append(await enclosure.run(harness, given, self._kill))
        finally:
            self.seconds = round(self._calls.now() - began_s, 3)
            timer.cancel()
            self._exited.set()
            self._gate.close()
        self.ending = self.ending or ("stopped" if self.exits[-1].status == 0 else "crashed")

    def _objection(self) -> str | None:
        """Asked before each request, so a limit on spending can be passed by the requests under way."""
        conditions, exchanges = self._job.conditions, self.relay.exchanges
        made = [(call.server, call.tool) for call, _ in self._calls.finished]
        spent = Cost.of(exchanges, made, self._calls.now(), conditions.tariff).known_usd
        if len(exchanges) >= conditions.max_steps:
            self._stop("steps")
        elif _reached(spent, conditions.max_trial_usd) or self.refusal:
            self._stop("spending")
        elif _reached(spent, self._job.left_usd):
            self.unscored = RUN_IS_SPENT
            self._stop("spending")
        return self.ending and "this trial has reached its limit"

    def _stop(self, ending: Ending) -> None:
        self.ending = self.ending or ending
        self._kill.set()


def _reached(spent_usd: float, limit_usd: float | None) -> bool:
    return limit_usd is not None and spent_usd >= limit_usd
