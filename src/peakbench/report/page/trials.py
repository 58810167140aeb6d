"""The data from which scripts/8-trials.js lists live trials and shows each one."""

from collections.abc import Sequence
from typing import Any

from peakbench.compare.live_runs import run_name
from peakbench.compare.pair import label_of_model
from peakbench.live.store import LiveRun
from peakbench.live.trial import Trial
from peakbench.report.live_trials import explain_trial, severity, trial_trace
from peakbench.report.page.timelines import timeline_data
from peakbench.report.table import dollars, in_utc, number
from peakbench.report.trace_summary import TraceSummary

MAX_POINTS = 400  # Of one curve. A run may have thousands of trials, and all are in one file.


def trial_data(runs: Sequence[LiveRun]) -> list[dict[str, Any]]:
    """Describe every trial: real ones before scripted ones, and those that went most wrong first."""
    found = sorted(((run, trial) for run in runs for trial in run.trials()), key=lambda one: one[1].slot.task)
    found.sort(key=lambda one: (not one[1].scripted, severity(one[1])), reverse=True)
    return [_described(trial, trial_trace(run, trial), run_name(run, runs)) for run, trial in found]


def _described(trial: Trial, trace: TraceSummary | None, run: str) -> dict[str, Any]:
    slot, traffic, total_usd = trial.slot, trial.traffic, trial.cost.total_usd
    cost = dollars(trial.cost.known_usd or None, at_least=True) if total_usd is None else dollars(total_usd)
    figures = {
        "Time (s)": number(trial.seconds, ",.1f"),
        "Model steps": number(traffic.steps),
        "Tool calls": number(trial.calls),
        "Sub-agents": number(traffic.sub_agents),
        "Retries": number(traffic.retries),
        "Tokens in": number(traffic.input_tokens),
        "of them cached": number(traffic.cached_tokens),
        "of them written to a cache": number(traffic.cache_write_tokens),
        "Tokens out": number(traffic.output_tokens),
        "of them reasoning": number(traffic.reasoning_tokens),
        "Cost": cost,
        "Peak memory (MB)": number(trial.peak_mb, ",.0f"),
        "Slowdown": number(trial.slowdown, ".2f"),
    }
    node = f", node {trial.node}" if trial.node else ""
    where = trial.began and f"Measured {in_utc(trial.began)}, on {trial.machine}{node}"
    return slot.model_dump() | {
        "id": slot.name,
        "twin": slot.model_copy(update={"admission": not slot.admission}).name,
        "run": run,
        "model": label_of_model(slot.model, trial.scripted),
        "result": {True: "passed", False: "failed", None: "unscored"}[trial.passed],
        "findings": list(dict.fromkeys(one.kind.replace("-", " ") for one in trial.audit.findings)),
        "where": f"Run {run}. {where}",
        "sentences": list(explain_trial(trial, trace)),
        "seconds": trial.seconds,
        "cost": cost.value,
        "figures": {name: figure.text for name, figure in figures.items()},
        "finalWord": trial.final_word,
        "timeline": trace and _timeline(trial, trace),
    }


def _timeline(trial: Trial, trace: TraceSummary) -> dict[str, Any]:
    timeline = timeline_data(trace, MAX_POINTS, {one.call for one in trial.audit.findings})
    lanes: dict[str, list[list[object]]] = {}
    for one in trial.exchanges:
        name = "model, aside" if one.aside else f"model, sub-agent {one.agent}" if one.agent else "model"
        lanes.setdefault(name, []).append([one.start_s, one.end_s, one.error])
    end = max(trace.trace.end_s, trial.seconds or 0)
    shown = ("memory_mb", "cpu", *trace.trace.capacity.limits)
    curves = [curve for curve in timeline["curves"] if curve["resource"] in shown]
    for curve in curves:
        if curve["resource"] == "memory_mb" and trial.idle_mb is not None and not curve["profiled"]:
            # It is sampled during calls, but the servers hold memory from the start to the end.
            curve["load"] = [(0, trial.idle_mb), *curve["load"][:-1], (end, 0)]
    return timeline | {
        "title": trial.slot.task,
        "end": max(end, timeline["end"]),
        "curves": curves,
        "lanes": [{"name": name, "spans": spans} for name, spans in lanes.items()],
        "interrupted": trial.interruption.at_s if trial.interruption else None,
    }
