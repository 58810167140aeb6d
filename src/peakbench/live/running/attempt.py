"""One trial from start to end: a fresh workspace, the servers, the harness, the checks and the audit."""

import logging
from datetime import UTC, datetime
from pathlib import Path

from peakbench.admission.state import MEMORY
from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.scratch import scratch_folder
from peakbench.live.audit import AuditInput, audit, interruption_of, slowdown
from peakbench.live.harnesses.registry import resolve
from peakbench.live.relay.accounting import Cost, Traffic
from peakbench.live.running.harness_sandbox import HarnessSandbox, is_sandboxed, paths_to_hide
from peakbench.live.running.job import TrialJob, TrialResult, is_scripted
from peakbench.live.running.supervisor import Supervisor
from peakbench.live.running.trial_gate import TrialGate
from peakbench.live.trial import Trial
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.traces import read_trace
from peakbench.workflow.capacity import Capacity
from peakbench.workspace.checks import failed_checks
from peakbench.workspace.workspace import Workspace

log = logging.getLogger(__name__)
_MAX_FINAL_WORD = 2000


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
    hidden = paths_to_hide(job.hidden, harness, servers.values())
    workspace = Workspace(folder, hidden=hidden)
    gate = TrialGate(job, servers, workspace)
    forbidden = task.forbidden.plus(job.conditions.forbidden)
    task.make_inputs(folder)

    with HarnessSandbox(folder, is_sandboxed(harness, job.conditions.sandbox), hidden) as sandbox:
        async with workspace, gate.open(scratch / "trace", harness.shows_costs) as (front, calls):
            before = forbidden.file_states(folder)  # Only now, since a server may write as it starts.
            supervisor = Supervisor(job, trial, sandbox, front, calls)
            await supervisor.run(harness)
            refused = int((await workspace.usage()).get("refused", 0))

    (trace_file,) = (scratch / "trace").iterdir()
    trace, after = read_trace(trace_file), forbidden.file_states(folder)
    final_word = supervisor.exits[-1].stdout.strip()[-_MAX_FINAL_WORD:] if supervisor.exits else ""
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
        failed_checks=failed_checks(task.checks, folder),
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
        "peak_mb": max((mb for mb in (trace.peak(MEMORY), gate.idle_mb) if mb is not None), default=None),
        "slowdown": slowdown(evidence),
        "audit": audit(evidence),
        "interruption": interruption_of(trace, supervisor.interrupted_at_s),
    }
    output = "".join(f"--- start {number}: {one}" for number, one in enumerate(supervisor.exits, start=1))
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
