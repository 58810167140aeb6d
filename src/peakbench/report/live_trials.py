"""Live trials in words, for `live`, `explain` and the page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from peakbench.compare.live_runs import conditions_of
from peakbench.core.grouping import grouped
from peakbench.live.store import LiveRun
from peakbench.live.trial import Trial
from peakbench.report.table import UNKNOWN, Cell, Figure, Table, number
from peakbench.report.terminal import say, show
from peakbench.report.trace_summary import TraceSummary
from peakbench.report.trace_tables import MAX_CALLS_IN_TERMINAL, calls_table
from peakbench.workflow.wording import capitalized

_ENDINGS = {
    "crashed": "the harness exited with an error",
    "time": "it was ended by --timeout",
    "steps": "it was ended by --max-steps",
    "spending": "it was ended by --max-trial-cost",
}


def severity(trial: Trial) -> tuple[bool, int, bool]:
    """Return a sort key that is greatest for the trial that went most wrong."""
    return trial.passed is False, len(trial.audit.findings), trial.interruption is not None


def trial_trace(run: LiveRun, trial: Trial) -> TraceSummary | None:
    """Return the trial's trace, if it has one, with the capacity by which it was judged."""
    if (trace := run.trace(trial)) is None:
        return None
    return TraceSummary(run.trace_path(trial.slot), replace(trace, capacity=trial.capacity or trace.capacity))


def explain_trial(trial: Trial, trace: TraceSummary | None) -> Iterator[str]:
    """Tell the result, the audit's findings, and the failures, overloads and waits in the trace."""
    if trial.passed is None:
        yield f"Unscored: {trial.error}"
    elif trial.passed:
        yield "Every check passed."
    yield from (f"A check fails: {fault}." for fault in trial.failed_checks)
    if trial.ending in _ENDINGS:
        yield f"{capitalized(_ENDINGS[trial.ending])}."
    if cut := trial.interruption:
        yield (
            f"The harness was killed at {cut.at_s:,.2f} s and started again. Of the calls that had "
            f"succeeded by then, it repeated {cut.calls_repeated} of {cut.calls_before}."
        )
    for finding in trial.audit.findings:
        # An overload with a time came from the trace, which tells it below. A service's refusal has none.
        if not (trace and finding.kind == "overload" and finding.at_s is not None):
            yield f"{finding.kind.replace('-', ' ').capitalize()}: {finding.detail.rstrip('.')}."
    yield from [*trace.failures(), *trace.load_findings()] if trace else ()
    if trial.scripted:
        yield "The model is a script that plays the known solution, and its tokens are estimates."
    if trial.passed is not None and trial.audit.unknown:
        yield f"Could not be judged: {', '.join(trial.audit.unknown).replace('-', ' ')}."


def show_trial(run: LiveRun, trial: Trial) -> None:
    slot, trace = trial.slot, trial_trace(run, trial)
    harness = " + ".join([slot.harness, *conditions_of(slot)])
    say(f"{harness} with {slot.model} on {slot.task}, trial {slot.repeat}", "bold")
    say("\n".join(explain_trial(trial, trace)) + "\n")
    if trace and trace.trace.calls:
        show(calls_table(trace, MAX_CALLS_IN_TERMINAL))


def verdict(trial: Trial) -> str:
    """Describe a trial in a line, then its first failed check and its first finding of each kind."""
    slot = trial.slot
    how = [*["admission"] * slot.admission, *["interrupted"] * bool(trial.interruption)]
    title = ", ".join([slot.task, slot.harness, slot.model, *how])
    if trial.passed is None:
        return f"{title}: unscored: {trial.error}"
    by_kind = grouped(trial.audit.findings, lambda finding: finding.kind)
    firsts = [f"{kind}: {findings[0].detail}" for kind, findings in by_kind.items()]
    notes = filter(None, [_ENDINGS.get(trial.ending or ""), *trial.failed_checks[:1], *firsts])
    head = f"{title}: {'passed' if trial.passed else 'failed'} in {trial.seconds:.1f} s"
    return "\n    ".join([head, *notes])


def interruption_table(trials: Sequence[Trial]) -> Table:
    """Show how each pair fared when its harness was killed, beside the same trials left alone."""
    scored = [trial for trial in trials if trial.passed is not None]
    plain = {one.slot.model_copy(update={"interrupt": True}): one for one in scored if not one.slot.interrupt}
    pairs = grouped((trial for trial in scored if trial.slot.interrupt), _pair)
    rows: list[list[Cell]] = []
    for pair, own in pairs.items():
        killed = [trial for trial in own if trial.interruption]
        twins = [(trial, plain[trial.slot]) for trial in killed if trial.slot in plain]
        moments = [trial.interruption for trial in own if trial.interruption]
        rows.append(
            [
                *pair,
                _share(len(killed), len(own)),
                _share(sum(bool(trial.passed) for trial in killed), len(killed)),
                _share(sum(one.calls_repeated for one in moments), sum(one.calls_before for one in moments)),
                number(_extra(twins, lambda trial: trial.traffic.requests), "+.1f"),
                number(_extra(twins, lambda trial: trial.seconds), "+.1f"),
                number(_extra(twins, lambda trial: trial.cost.total_usd), "+.4f"),
            ]
        )
    extras = ["Extra requests", "Extra s", "Extra USD"]
    columns = ["Harness", "Model", "Killed", "Recovered", "Calls redone", *extras]
    notes = ["An extra is the mean difference from the same trial without the interruption."]
    return Table("interruptions", "Interruptions", columns, rows, notes)


def _pair(trial: Trial) -> tuple[str, str]:
    return trial.slot.harness + " + admission" * trial.slot.admission, trial.slot.model


def _share(part: int, whole: int) -> Figure:
    return Figure(f"{part}/{whole}", part / whole) if whole else Figure(UNKNOWN, None)


def _extra(twins: Iterable[tuple[Trial, Trial]], figure: Callable[[Trial], float | None]) -> float | None:
    pairs = [(figure(killed), figure(plain)) for killed, plain in twins]
    known = [killed - plain for killed, plain in pairs if killed is not None and plain is not None]
    return fmean(known) if known else None
