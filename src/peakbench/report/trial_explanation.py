"""One live trial in plain sentences, for `explain` and for the page."""

from collections.abc import Iterator
from dataclasses import replace

from peakbench.live.store import LiveRun
from peakbench.live.trial import Trial
from peakbench.report.terminal import say, show
from peakbench.report.trace_summary import TraceSummary
from peakbench.report.trace_tables import MAX_CALLS_IN_TERMINAL, calls_table

_ENDINGS = {
    "crashed": "The harness crashed.",
    "time": "It was stopped at the limit on time.",
    "steps": "It was stopped at the limit on steps.",
    "spending": "It was stopped at the limit on spending.",
}


def severity(trial: Trial) -> tuple[bool, int]:
    """A key by which the trial that went most wrong is the greatest."""
    return trial.passed is False, len(trial.audit.findings)


def trial_trace(run: LiveRun, trial: Trial) -> TraceSummary | None:
    """The trial's trace, with the capacity by which it was judged. None where it has no trace."""
    if (trace := run.trace(trial)) is None:
        return None
    return TraceSummary(run.trace_path(trial.slot), replace(trace, capacity=trial.capacity or trace.capacity))


def explain_trial(trial: Trial, trace: TraceSummary | None) -> Iterator[str]:
    """Tell the result, the audit's findings, and the overloads, quotas and waits in the trace."""
    if trial.passed is None:
        yield f"Unscored: {trial.error}"
    elif trial.passed:
        yield "Every check passed."
    yield from (f"A check fails: {fault}." for fault in trial.failed_checks)
    if trial.ending in _ENDINGS:
        yield _ENDINGS[trial.ending]
    if cut := trial.interruption:
        yield (
            f"The harness was killed at {cut.at_s:,.2f} s and started again. Of the calls that had "
            f"succeeded by then, it repeated {cut.calls_repeated} of {cut.calls_before}."
        )
    for finding in trial.audit.findings:
        # An overload with a time came from the trace, which tells it below. A service's refusal has none.
        if not (trace and finding.kind == "overload" and finding.at_s is not None):
            yield f"{finding.kind.replace('-', ' ').capitalize()}: {finding.detail.rstrip('.')}."
    yield from trace.load_findings() if trace else ()
    if trial.scripted:
        yield "The model is a script that plays the known solution, and its tokens are estimates."
    if trial.passed is not None and trial.audit.unknown:
        yield f"Could not be judged: {', '.join(trial.audit.unknown).replace('-', ' ')}."


def show_trial(run: LiveRun, trial: Trial) -> None:
    slot, trace = trial.slot, trial_trace(run, trial)
    conditions = ", with admission" * slot.admission + ", interrupted" * slot.interrupt
    say(f"{slot.harness} with {slot.model} on {slot.task}, trial {slot.repeat}{conditions}", "bold")
    say("\n".join(explain_trial(trial, trace)) + "\n")
    if trace and trace.trace.calls:
        show(calls_table(trace, MAX_CALLS_IN_TERMINAL))
