"""What `live` prints beside the comparison: each trial's verdict, and what an interruption cost."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from peakbench.core.grouping import grouped
from peakbench.live.trial import Trial
from peakbench.report.table import UNKNOWN, Cell, Figure, Table, number

_ENDINGS = {
    "crashed": "the harness exited with an error",
    "time": "it was ended by --timeout",
    "steps": "it was ended by --max-steps",
    "spending": "it was ended by --max-trial-cost",
}


def verdict(trial: Trial) -> str:
    """Describe a trial in a line, then its first failed check and its first finding of each kind."""
    slot = trial.slot
    how = [*["admission"] * slot.admission, *["interrupted"] * bool(trial.interruption)]
    title = ", ".join([slot.task, slot.harness, slot.model, *how])
    if trial.passed is None:
        return f"{title}: unscored: {trial.error}"
    firsts: dict[str, str] = {}
    for finding in trial.audit.findings:
        firsts.setdefault(finding.kind, f"{finding.kind}: {finding.detail}")
    notes = filter(None, [_ENDINGS.get(trial.ending or ""), *trial.failed_checks[:1], *firsts.values()])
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
