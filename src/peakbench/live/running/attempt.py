"""One trial from start to end: a fresh workspace, the servers, the harness, the checks and the audit."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path

from starlette.types import Receive, Scope, Send

from peakbench.admission.state import MEMORY
from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import write_json
from peakbench.gate.http_server import PATH, HttpFront, serving
from peakbench.live.audit import AuditInput, audit, interruption_of, slowdown
from peakbench.live.code.commands import Confinement
from peakbench.live.code.grader import Grader
from peakbench.live.code.starting_files import make_starting_files
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.harnesses.registry import resolve
from peakbench.live.relay.accounting import Cost, Traffic, TrialPrices
from peakbench.live.relay.app import ModelRelay
from peakbench.live.relay.request_log import RequestLog
from peakbench.live.running.harness_sandbox import (
    HarnessExit,
    HarnessSandbox,
    commands_are_sandboxed,
    is_sandboxed,
    paths_to_hide,
)
from peakbench.live.running.job import TrialJob, TrialResult, is_scripted
from peakbench.live.running.trial_gate import CallLog, TrialGate
from peakbench.live.running.trial_shell import TrialShell
from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.trial import Ending, Trial
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.traces import read_trace
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.graph import depths
from peakbench.workspace.workspace import Workspace, fill

log = logging.getLogger(__name__)
_MODEL_PATH = "/v1"
_MAX_FINAL_WORD = 2000


class Supervisor:
    """Runs the harness, holds it to the trial's limits, and kills it once in an interruption trial.

    It is also the ASGI app in front of the gate and the relay. `trial` is what is known before the start.
    """

    def __init__(
        self,
        job: TrialJob,
        trial: Trial,
        sandbox: HarnessSandbox,
        gate: HttpFront,
        calls: CallLog,
        shell: TrialShell,
    ) -> None:
        self._shell = shell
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
        if not scope["path"].startswith((f"{_MODEL_PATH}/", f"{_MODEL_PATH}beta/")):
            await self._gate(scope, receive, send)
            if self._job.conditions.prices.charges_tools:
                self._save_spending()
        elif due and scope["method"] == "POST":
            # By its next request the harness has seen those calls' results, so it could have saved them.
            self.interrupted_at_s = self.interrupted_at_s or self._calls.now()
            self._kill.set()
            await self._exited.wait()
        else:
            self._shell.count_commands(True)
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
        folders = box.workspace, box.home, box.state
        given = HarnessInput(text, *urls, self._relay.model, *folders, task.file_checks)
        began_s = self._calls.now()
        timer = asyncio.get_running_loop().call_later(self._job.conditions.timeout_s, self._stop, "time")
        try:
            self.exits.append(await box.run(harness, given, self._kill, self._shell))
            self._kill_after = None
            self._exited.set()
            if self.interrupted_at_s is not None and self.ending is None:
                log.info("restarting the harness %r after its interruption", harness.name)
                self._kill.clear()
                self.exits.append(await box.run(harness, given, self._kill, self._shell))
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


async def run_trial(job: TrialJob) -> TrialResult:
    """Run one trial. If it is cancelled while the harness runs, it returns unscored with what was spent."""
    log.info("starting the trial %s", job.slot.name)
    began = datetime.now(UTC).isoformat(timespec="milliseconds")
    trial = Trial(slot=job.slot, scripted=is_scripted(job.model), began=began, machine=describe_machine())
    with scratch_folder() as scratch:
        try:
            return await _run_in(scratch.resolve(), job, trial)
        except ServerError as error:
            return TrialResult(trial.model_copy(update={"error": str(error)}))


async def _run_in(scratch: Path, job: TrialJob, trial: Trial) -> TrialResult:
    task, folder = job.task, scratch / "workspace"
    harness = resolve(job.harness) if isinstance(job.harness, str) else job.harness
    servers = job.servers or catalogue_specs(task.server_names)
    hidden = paths_to_hide(job.hidden, harness, servers.values(), job.originals)
    confinement = Confinement(commands_are_sandboxed(task, job.conditions.sandbox), hidden)
    workspace = Workspace(folder, hidden=hidden)
    gate = TrialGate(job, servers, workspace)
    forbidden = task.forbidden.plus(job.conditions.forbidden)
    await make_starting_files(task, scratch, confinement)

    with HarnessSandbox(folder, is_sandboxed(harness, job.conditions.sandbox), hidden) as sandbox:
        async with workspace, gate.open(scratch / "trace", harness.shows_costs) as (front, calls):
            before = forbidden.file_states(folder)  # Only now, since a server may write as it starts.
            grader = Grader(task, folder, confinement)
            supervisor = Supervisor(job, trial, sandbox, front, calls, gate.shell)
            await supervisor.run(harness)
            refused = int((await workspace.usage()).get("refused", 0))

    (trace_file,) = (scratch / "trace").iterdir()
    trace, after = read_trace(trace_file), forbidden.file_states(folder)
    answer = supervisor.exits[-1].stdout.strip() if supervisor.exits else ""
    final_word, failed_checks = answer[-_MAX_FINAL_WORD:], []
    try:
        failed_checks = [] if supervisor.unscored else await grader.failed_checks(answer)
    except asyncio.CancelledError:  # As in `Supervisor.run`, so that what was spent is kept.
        supervisor.unscored = "the run was stopped during this trial's checks"
    evidence = AuditInput(
        task=task,
        trace=trace,
        workspace=folder,
        forbidden=forbidden,
        changed_files=sorted(name for name in before | after if before.get(name) != after.get(name)),
        harmless_to_repeat=gate.harmless_to_repeat(),
        all_measured=gate.all_measured,
        enforced_quotas=Capacity.parse(workspace.quotas or {}),
        refused_requests=refused,
        failed_checks=failed_checks,
        final_word=final_word if supervisor.ending == "stopped" else None,
    )
    exchanges, refusal = supervisor.requests.exchanges, supervisor.refusal()
    unscored = refusal or supervisor.unscored or _outside_failure(supervisor, evidence, trial.scripted)
    outcome = {
        "passed": None if unscored else not evidence.failed_checks,
        "error": unscored,
        "failed_checks": tuple(evidence.failed_checks),
        "ending": supervisor.ending,
        "final_word": final_word,
        "seconds": supervisor.seconds,
        "exchanges": tuple(exchanges),
        "traffic": Traffic.of(exchanges),
        "calls": len(trace.calls),
        "cost": Cost.of(exchanges, trace.calls, supervisor.seconds, job.conditions.prices),
        "capacity": gate.capacity,
        "idle_mb": gate.idle_mb,
        "peak_mb": max(filter(None, (trace.peak(MEMORY), gate.idle_mb)), default=None),
        "slowdown": slowdown(evidence),
        "audit": audit(evidence),
        "interruption": interruption_of(trace, supervisor.interrupted_at_s),
    }
    output = "".join(f"--- start {number}: {one}" for number, one in enumerate(supervisor.exits, start=1))
    output += grader.log
    return TrialResult(trial.model_copy(update=outcome), trace_file.read_text("utf-8"), output, refusal)


def _outside_failure(supervisor: Supervisor, evidence: AuditInput, scripted: bool) -> str | None:
    """Say why a failed trial is the fault of neither the model nor the harness, if it is not."""
    if supervisor.ending == "crashed" and not supervisor.requests.exchanges and not evidence.trace.calls:
        last = supervisor.exits[-1]
        stderr = "".join(f"\n    {line}" for line in last.stderr.strip().splitlines()[-6:])
        return f"the harness exited with status {last.status} before it asked anything{stderr}"
    # The scripted model's outage is planted, to test the harness.
    if evidence.failed_checks and not scripted and (cause := supervisor.requests.provider_failure()):
        return f"the model's server failed: {cause}"
    return None
