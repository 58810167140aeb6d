"""What the page needs to list live trials and to draw each one's timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from peakbench.compare.live_runs import conditions_of, run_name
from peakbench.compare.pair import label_of_model
from peakbench.live.store import LiveRun
from peakbench.live.trial import Trial
from peakbench.report.comparison_tables import dollars
from peakbench.report.table import Figure, number
from peakbench.report.trace_drawing import drawing_data
from peakbench.report.trace_summary import TraceSummary

_MOST_POINTS = 400
"""Of a curve. A run may have thousands of trials, and all are in one file."""
_ENDINGS = {
    "crashed": "The harness crashed.",
    "time": "It was stopped at the limit on time.",
    "steps": "It was stopped at the limit on steps.",
    "spending": "It was stopped at the limit on spending.",
}


def trial_data(runs: Sequence[LiveRun]) -> list[dict[str, Any]]:
    """Those that went most wrong first."""
    found = [(run, trial) for run in runs for trial in run.trials()]
    found.sort(key=lambda one: (one[1].passed is not False, -len(one[1].audit.findings), one[1].slot.task))
    return [
        _described(trial, run_name(run, runs)) | {"timeline": _timeline(run, trial)} for run, trial in found
    ]


def _described(trial: Trial, run: str) -> dict[str, Any]:
    slot, traffic = trial.slot, trial.traffic
    figures = {
        "Time s": number(trial.seconds, ",.1f"),
        "Model steps": number(traffic.steps),
        "Tool calls": number(trial.calls),
        "Sub-agents": number(traffic.sub_agents),
        "Retries": number(traffic.retries),
        "Tokens in": number(traffic.input_tokens),
        "of them cached": number(traffic.cached_tokens),
        "Tokens out": number(traffic.output_tokens),
        "of them reasoning": number(traffic.reasoning_tokens),
        "Cost": _cost(trial),
        "Peak MB": number(trial.peak_mb, ",.0f"),
        "Slowdown": number(trial.slowdown, ".2f"),
    }
    node = f", node {trial.node}" if trial.node else ""
    return {
        "task": slot.task,
        "repeat": slot.repeat,
        "harness": " + ".join([slot.harness, *conditions_of(slot)]),
        "model": label_of_model(slot.model, trial.scripted),
        "result": {True: "passed", False: "failed", None: "unscored"}[trial.passed],
        "findings": list(dict.fromkeys(one.kind.replace("-", " ") for one in trial.audit.findings)),
        "where": f"Run {run}. Measured {trial.began[:19].replace('T', ' ')} UTC, on {trial.machine}{node}",
        "sentences": list(_sentences(trial)),
        "figures": {name: figure.text for name, figure in figures.items()},
        "finalWord": trial.final_word,
    }


def _cost(trial: Trial) -> Figure:
    if trial.cost.total_usd is None:
        return dollars(trial.cost.known_usd or None, at_least=True)
    return dollars(trial.cost.total_usd)


def _sentences(trial: Trial) -> Iterator[str]:
    if trial.passed is None:
        yield f"Unscored: {trial.error}"
    elif trial.passed:
        yield "Every check passed."
    yield from (f"A check fails: {fault}." for fault in trial.failed_checks)
    if trial.ending in _ENDINGS:
        yield _ENDINGS[trial.ending]
    if cut := trial.interruption:
        made = (
            f"Of the calls that had succeeded by then, it repeated {cut.calls_repeated} of {cut.calls_before}"
        )
        yield f"The harness was killed at {cut.at_s:,.2f} s and started again. {made}."
    for finding in trial.audit.findings:
        yield f"{finding.kind.replace('-', ' ').capitalize()}: {finding.detail.rstrip('.')}."
    if trial.scripted:
        yield "The model is a script that plays the known solution, and its tokens are estimates."
    if trial.passed is not None and trial.audit.unknown:
        yield f"Could not be judged: {', '.join(trial.audit.unknown).replace('-', ' ')}."


def _timeline(run: LiveRun, trial: Trial) -> dict[str, Any] | None:
    if (trace := run.trace(trial)) is None:
        return None
    account = TraceSummary(
        run.trace_path(trial.slot), replace(trace, capacity=trial.capacity or trace.capacity)
    )
    drawing = drawing_data(account, _MOST_POINTS, {one.call for one in trial.audit.findings})
    lanes: dict[str, list[list[object]]] = {}
    for one in trial.exchanges:
        name = "model, aside" if one.aside else f"model, sub-agent {one.agent}" if one.agent else "model"
        lanes.setdefault(name, []).append([one.start_s, one.end_s, one.error])
    end = max(drawing["end"], trial.seconds or 0)
    for curve in drawing["curves"]:
        if curve["name"] == "memory_mb" and trial.idle_mb is not None:
            # It is sampled during calls, but the servers hold memory from the start to the end.
            curve["measured"] = [(0, trial.idle_mb), *curve["measured"][:-1], (end, 0)]
    kept = ("memory_mb", "cpu", *account.trace.capacity.limits)
    return drawing | {
        "title": trial.slot.task,
        "end": end,
        "curves": [curve for curve in drawing["curves"] if curve["name"] in kept],
        "lanes": [{"name": name, "spans": spans} for name, spans in lanes.items()],
        "interrupted": trial.interruption.at_s if trial.interruption else None,
    }
