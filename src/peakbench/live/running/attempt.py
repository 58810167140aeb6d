"""One trial from start to end: a fresh workspace, the servers, the harness, the checks and the audit."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from starlette.types import ASGIApp

from peakbench.admission.server_usage import MEMORY
from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.errors import InputError
from peakbench.core.scratch import scratch_folder
from peakbench.gate.http_server import PATH
from peakbench.live.audit import AuditInput, audit
from peakbench.live.audit.forbidden import forbidden_files
from peakbench.live.audit.load import slowdown
from peakbench.live.audit.repeats import interruption_of
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.harnesses.registry import resolve
from peakbench.live.relay.cost import Cost
from peakbench.live.relay.traffic import Traffic
from peakbench.live.running.harness_sandbox import HarnessExit, HarnessSandbox
from peakbench.live.running.job import TrialJob, TrialResult, is_scripted
from peakbench.live.running.supervision import MODEL_PATH, Supervisor
from peakbench.live.running.trial_gate import TrialGate
from peakbench.live.scripted.app import ScriptedModel
from peakbench.live.task import Task
from peakbench.live.trial import Trial
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.system.sandbox import sandbox_problem
from peakbench.traces import Trace, read_trace
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.suite import SHIPPED_SUITE
from peakbench.workspace.checks import failed_checks
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace, fill

FINAL_WORD_KEPT = 2000


def is_sandboxed(harness: Harness, wanted: bool) -> bool:
    """Raises InputError where a model would get a shell on this machine, unless the user asked for that."""
    if wanted and harness.has_shell and (problem := sandbox_problem()):
        cause = problem.partition(", so servers")[0]
        raise InputError(
            f"the harness {harness.name!r} has a shell, so it runs only in the sandbox, but {cause}; "
            "--no-sandbox lets it reach your files and the network"
        )
    return wanted and sandbox_problem() is None


def passes_untouched(task: Task) -> bool:
    """Whether a harness that does nothing would succeed."""
    with scratch_folder() as scratch:
        _make_inputs(task, scratch)
        return not failed_checks(task.checks, scratch)


def _make_inputs(task: Task, folder: Path) -> None:
    try:
        make_inputs(task.inputs, folder)
    except InputError as error:
        raise InputError(f"{task.id}: {error}") from None


async def run_trial(job: TrialJob) -> TrialResult:
    """Cancelled while the harness runs, it still returns, unscored, so that what was spent is kept."""
    blank = Trial(
        slot=job.slot,
        scripted=is_scripted(job.model),
        began=datetime.now(UTC).isoformat(timespec="seconds"),
        machine=describe_machine(),
    )
    with scratch_folder() as scratch:
        try:
            return await _Attempt(job, scratch.resolve()).run(blank)
        except ServerError as error:
            return TrialResult(blank.model_copy(update={"error": str(error)}))


class _Attempt:
    def __init__(self, job: TrialJob, scratch: Path) -> None:
        self._job, self._scratch = job, scratch
        self._harness = resolve(job.harness) if isinstance(job.harness, str) else job.harness
        self._workspace = Workspace(scratch / "workspace")
        self._gate = TrialGate(job, job.servers or catalogue_specs(job.task.server_names), self._workspace)
        self._forbidden = job.task.forbidden.plus(job.conditions.forbidden)
        self._files_before: dict[str, object] = {}

    async def run(self, blank: Trial) -> TrialResult:
        job, gate = self._job, self._gate
        _make_inputs(job.task, self._workspace.folder)
        supervisor, refused = await self._let_it_work()
        (trace_file,) = (self._scratch / "trace").iterdir()
        trace, exchanges, seconds = read_trace(trace_file), supervisor.relay.exchanges, supervisor.seconds
        final_word = supervisor.exits[-1].stdout.strip()[-FINAL_WORD_KEPT:] if supervisor.exits else ""
        evidence = self._evidence(trace, refused, final_word if supervisor.ending == "stopped" else None)
        faults = evidence.failed_checks
        unscored = supervisor.refusal or supervisor.unscored or _mishap(supervisor, evidence, blank.scripted)
        sent = [(call.server, call.tool) for call in trace.calls if call.sent_s is not None]
        peaks = [size for size in (trace.peak(MEMORY), gate.idle_mb) if size is not None]
        known = {
            "passed": None if unscored else not faults,
            "error": unscored,
            "failed_checks": tuple(faults),
            "ending": supervisor.ending,
            "final_word": final_word,
            "seconds": seconds,
            "exchanges": tuple(exchanges),
            "traffic": Traffic.of(exchanges),
            "calls": len(trace.calls),
            "cost": Cost.of(exchanges, sent, seconds, job.conditions.tariff),
            "capacity": gate.capacity,
            "idle_mb": gate.idle_mb,
            "peak_mb": max(peaks, default=None),
            "slowdown": slowdown(evidence),
            "audit": audit(evidence),
            "interruption": interruption_of(trace, supervisor.interrupted_at_s),
        }
        trace_text = trace_file.read_text(encoding="utf-8")
        return TrialResult(
            blank.model_copy(update=known), trace_text, _log(supervisor.exits), supervisor.refusal
        )

    async def _let_it_work(self) -> tuple[Supervisor, int]:
        """Returns once the harness and the servers have ended, with the requests that services refused."""
        job, harness, workspace = self._job, self._harness, self._workspace
        gate = self._gate.open(self._scratch / "trace", harness.shows_costs)
        hidden = (*job.hidden, SHIPPED_SUITE.resolve())  # A cluster's node may have it at another path.
        with HarnessSandbox(
            self._scratch, is_sandboxed(harness, job.conditions.sandbox), hidden
        ) as enclosure:
            async with workspace, gate as (front, calls):
                # Only now, since a server may open its own files as it starts.
                self._files_before = forbidden_files(self._forbidden, workspace.folder)
                supervisor = Supervisor(job, front, calls, self._model_app())
                await supervisor.see_through(enclosure, harness, self._assignment(enclosure, supervisor))
                return supervisor, int((await workspace.usage()).get("refused", 0))

    def _evidence(self, trace: Trace, refused: int, final_word: str | None) -> AuditInput:
        task, folder = self._job.task, self._workspace.folder
        before, after = self._files_before, forbidden_files(self._forbidden, folder)
        return AuditInput(
            task=task,
            trace=trace,
            workspace=folder,
            forbidden=self._forbidden,
            changed_files=sorted(name for name in before | after if before.get(name) != after.get(name)),
            harmless_to_repeat=self._gate.harmless_to_repeat(),
            all_measured=self._gate.all_measured,
            enforced_quotas=Capacity.parse(self._workspace.quotas or {}),
            refused_requests=refused,
            failed_checks=failed_checks(task.checks, folder),
            final_word=final_word,
        )

    def _model_app(self) -> ASGIApp | None:
        job = self._job
        if not is_scripted(job.model):
            return None
        return ScriptedModel(job.task, self._workspace.folder, job.conditions.faults)

    def _assignment(self, enclosure: HarnessSandbox, supervisor: Supervisor) -> HarnessInput:
        job, folder = self._job, self._workspace.folder
        words = f"{fill(job.task.task, folder).strip()}\n\nThe workspace is the folder {folder}"
        urls = enclosure.url + PATH, enclosure.url + MODEL_PATH
        return HarnessInput(
            words, *urls, supervisor.relay.model, folder, enclosure.home, enclosure.state, job.task.checks
        )


def _mishap(supervisor: Supervisor, evidence: AuditInput, scripted: bool) -> str | None:
    """Why a failure says nothing of the pair."""
    exchanges = supervisor.relay.exchanges
    if supervisor.ending == "crashed" and not exchanges and not evidence.trace.calls:
        last = supervisor.exits[-1]
        said = "".join(f"\n    {line}" for line in last.stderr.strip().splitlines()[-6:])
        return f"the harness exited with status {last.status} before it asked anything{said}"
    if not evidence.failed_checks or scripted or not exchanges or not exchanges[-1].error:
        return None
    status, gave_up = exchanges[-1].status or 0, supervisor.ending == "crashed"
    if status == 429 or status >= 500 or (status < 400 and gave_up):
        return f"the model's server failed: {exchanges[-1].error}"
    return None


def _log(exits: Sequence[HarnessExit]) -> str:
    return "".join(
        f"--- start {number}: {'killed' if one.status is None else f'exit status {one.status}'}\n"
        f"--- standard output ends:\n{one.stdout}\n--- standard error ends:\n{one.stderr}\n"
        for number, one in enumerate(exits, start=1)
    )
