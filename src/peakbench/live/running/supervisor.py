"""Supervising a harness during a trial: its limits, its spending, and the kill of an interruption trial."""

import asyncio
import logging

from starlette.types import Receive, Scope, Send

from peakbench.core.storage import write_json
from peakbench.gate.http_server import PATH, HttpFront, serving
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.relay.accounting import Cost, Traffic, TrialPrices
from peakbench.live.relay.app import ModelRelay
from peakbench.live.relay.request_log import RequestLog
from peakbench.live.running.harness_sandbox import HarnessExit, HarnessSandbox
from peakbench.live.running.job import TrialJob
from peakbench.live.running.trial_gate import CallLog
from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.trial import Ending, Trial
from peakbench.workflow.graph import depths
from peakbench.workspace.workspace import fill

log = logging.getLogger(__name__)
_MODEL_PATH = "/v1"


class Supervisor:
    """An ASGI app in front of the gate and the relay. `trial` is what is known before the harness starts."""

    def __init__(
        self, job: TrialJob, trial: Trial, sandbox: HarnessSandbox, gate: HttpFront, calls: CallLog
    ) -> None:
        self._job, self._trial, self._sandbox, self._gate, self._calls = job, trial, sandbox, gate, calls
        self.requests = RequestLog(calls.now, self._save_spending)
        model = ScriptedModel(job.task, sandbox.workspace, job.conditions.faults) if trial.scripted else None
        self._relay = ModelRelay(job.model, self.requests, model, self._check_limits)
        self.seconds = 0.0
        self.exits: list[HarnessExit] = []
        self.ending: Ending | None = None
        self.unscored: str | None = None
        self.interrupted_at_s: float | None = None
        # The kill comes after the first half of the solution's layers or, with no solution, after one call.
        layers = depths(job.task.needs).values()
        first_half = sum(layer < (max(layers) + 1) // 2 for layer in layers)
        self._kill_after = max(first_half, 1) if job.slot.interrupt else None
        self._kill, self._exited = asyncio.Event(), asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        due = self._kill_after is not None and len(self._calls.finished) >= self._kill_after
        if not scope["path"].startswith(f"{_MODEL_PATH}/"):
            await self._gate(scope, receive, send)
            if self._job.conditions.prices.charges_tools:
                self._save_spending()
        elif due and scope["method"] == "POST":
            # By its next request the harness has seen those calls' results, so it could have saved them.
            self.interrupted_at_s = self.interrupted_at_s or self._calls.now()
            self._kill.set()
            await self._exited.wait()
        else:
            await self._relay(scope, receive, send)
            if self.requests.provider_failure(fatal=True, ended=False):
                self._stop("crashed")

    def refusal(self) -> str | None:
        """Say why every further trial would fail too, if it would."""
        fatal = self.requests.provider_failure(fatal=True)
        return self._unknown_price() or (fatal and f"{self._job.model.name}: {fatal}")

    async def run(self, harness: Harness) -> None:
        """Run the harness to its end. A cancellation only ends the trial, so that what was spent is kept."""
        try:
            async with self._relay, serving(self, self._sandbox.listener):
                await self._run_and_restart(harness)
        except asyncio.CancelledError:
            self.unscored = "the run was stopped during this trial"

    async def _run_and_restart(self, harness: Harness) -> None:
        task, box = self._job.task, self._sandbox
        text = f"{fill(task.task, box.workspace).strip()}\n\nThe workspace is the folder {box.workspace}"
        urls = box.url + PATH, box.url + _MODEL_PATH
        given = HarnessInput(text, *urls, self._relay.model, box.workspace, box.home, box.state, task.checks)
        began_s = self._calls.now()
        timer = asyncio.get_running_loop().call_later(self._job.conditions.timeout_s, self._stop, "time")
        try:
            self.exits.append(await box.run(harness, given, self._kill))
            self._kill_after = None
            self._exited.set()
            if self.interrupted_at_s is not None and self.ending is None:
                log.info("restarting the harness %r after its interruption", harness.name)
                self._kill.clear()
                self.exits.append(await box.run(harness, given, self._kill))
        finally:
            self.seconds = round(self._calls.now() - began_s, 3)
            timer.cancel()
            self._exited.set()
            self._gate.close()
        self.ending = self.ending or ("stopped" if self.exits[-1].status == 0 else "crashed")

    def _cost(self) -> Cost:
        prices = self._job.conditions.prices
        return Cost.of(self.requests.exchanges, self._calls.finished, self._calls.now(), prices)

    def _save_spending(self) -> None:
        """Store the trial as it would stand if this process were killed now. A free trial needs no record."""
        folder, exchanges = self._job.unfinished_folder, tuple(self.requests.exchanges)
        is_free = self._trial.scripted and self._job.conditions.prices == TrialPrices()
        if folder and folder.is_dir() and not is_free:  # A cluster's node may not see the run's folder.
            spent = {"exchanges": exchanges, "traffic": Traffic.of(exchanges), "cost": self._cost()}
            trial = self._trial.model_copy(update=spent | {"error": "the trial was killed before it ended"})
            write_json(folder / trial.file_name, trial.to_data())

    def _check_limits(self) -> str | None:
        """End the trial if it has reached a limit. Requests that are under way can pass one on spending."""
        conditions, spent_usd = self._job.conditions, self._cost().known_usd
        if len(self.requests.exchanges) >= conditions.max_steps:
            self._stop("steps")
        elif self._unknown_price() or _reached(spent_usd, conditions.max_trial_usd):
            self._stop("spending")
        elif _reached(spent_usd, self._job.left_usd):
            self.unscored = "the run reached --max-cost during this trial"
            self._stop("spending")
        return self.ending and "this trial has reached its limit"

    def _unknown_price(self) -> str | None:
        limited = self._job.left_usd is not None or self._job.conditions.max_trial_usd is not None
        if limited and any(one.cost_usd is None and not one.error for one in self.requests.exchanges):
            cause = "its price is unknown (give --price), or its server counts no tokens"
            return f"the spending of {self._job.model.name} cannot be limited: {cause}"
        return None

    def _stop(self, ending: Ending) -> None:
        self.ending = self.ending or ending
        self._kill.set()


def _reached(spent_usd: float, limit_usd: float | None) -> bool:
    return limit_usd is not None and spent_usd >= limit_usd
