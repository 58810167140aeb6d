"""What a trace of `execute` or of the gate shows, as figures and as sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

from peakbench.core.storage import distinct
from peakbench.report.table import in_utc
from peakbench.scoring.overloads import MAX_NAMED_STEPS, Overload
from peakbench.scoring.waits import Wait, describe_waits
from peakbench.traces import SUFFIX, Call, Trace, read_trace
from peakbench.traces.activity import Activity, PricedTrace
from peakbench.traces.load import (
    SHORTEST_WAIT_S,
    Avoidance,
    avoidance_of,
    basis_of,
    curve_of,
    describe_trace_overload,
    overloads_of,
    waits_of,
)
from peakbench.workflow.measurement import MEMORY_COUNTED
from peakbench.workflow.wording import amount, counted, listed, quantity, resource_name, seconds, with_repeats

MAX_DESCRIBED = 4
"""Of the calls that went wrong in one way, and of the overloads of one resource."""
_NO_END = "The trace has no end: its writer was killed, or is still running."
_FAILURES = {
    "killed": "was killed by the memory limit",
    "failed": "lost its server",
    "error": "reported an error",
    "refused": "never started",
}


def split_paths(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """Sort paths into the folders of runs and the files of traces. A run's folder may hold traces too."""
    runs, traces = [], []
    for path in paths:
        if path.is_dir():
            found = sorted(file for file in path.glob(f"*{SUFFIX}") if not file.name.startswith("."))
        else:
            found = [path] if path.name.endswith(SUFFIX) or _begins_as_trace(path) else []
        traces += found
        runs += [path] if not found or (path / "run.json").exists() else []
    return runs, distinct(traces)


def split_imported(summaries: Sequence["TraceSummary"]) -> tuple[list["TraceSummary"], list["TraceSummary"]]:
    """Sort traces into those imported from other programs' records and those that were measured here."""
    imported = [one for one in summaries if one.trace.imported]
    return imported, [one for one in summaries if not one.trace.imported]


def _begins_as_trace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"type":"trace"' in file.read(64)


@dataclass(frozen=True)
class TraceSummary:
    """One trace, with what the terminal, the page and `--json` say of it."""

    path: Path
    trace: Trace

    @classmethod
    def read(cls, path: Path) -> "TraceSummary":
        return cls(path, read_trace(path))

    @property
    def executed(self) -> bool:
        return self.trace.source == "execute"

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(SUFFIX)

    @property
    def short_name(self) -> str:
        """The name, or the start of one that is a long id."""
        return self.name[:13] if re.fullmatch(r"[0-9a-f-]{32,}", self.name) else self.name

    @cached_property
    def activity(self) -> Activity:
        """The usage, time and overlap of an imported trace."""
        return Activity([PricedTrace(self.trace)])

    @property
    def title(self) -> str:
        about = self.trace.about
        if self.executed:
            return f"{about.get('workflow')} under {about.get('policy')}"
        return f"{self.trace.source}{' (watching)' if about.get('watch') else ''}, {self.began}"

    @property
    def began(self) -> str:
        return in_utc(self.trace.began)

    @cached_property
    def outcomes(self) -> Counter[str]:
        return Counter(call.outcome for call in self.trace.calls)

    @property
    def failed_checks(self) -> list[str] | None:
        """The workflow's checks that failed, or None where they were not run."""
        return (self.trace.summary or {}).get("failed_checks")

    @property
    def passed(self) -> bool:
        return self.failed_checks == []

    @property
    def latency_s(self) -> float | None:
        """When the last call ended. Only an execution in which every step succeeded has a latency."""
        if self.failed_checks is None:
            return None
        return round(max(call.end_s or 0 for call in self.trace.calls), 3)

    @property
    def prediction(self) -> Mapping[str, Any]:
        return self.trace.about.get("prediction") or {}

    @cached_property
    def overloads(self) -> dict[str, list[Overload]]:
        return {resource: overloads_of(self.trace, resource) for resource in self.trace.capacity.limits}

    @cached_property
    def waits(self) -> list[Wait]:
        return [wait for call in self.trace.calls for wait in waits_of(self.trace, call)]

    @cached_property
    def waiting(self) -> dict[str, Any] | None:
        """How many of a gate's calls waited noticeably, and for how long. None for other traces."""
        if self.trace.source != "gate":
            return None
        times = [time for time in map(self.waited_s, self.trace.calls) if time >= SHORTEST_WAIT_S]
        return {
            "calls": len(times),
            "total_s": round(sum(times), 3),
            "median_s": round(median(times), 3) if times else None,
            "longest_s": max(times, default=None),
        }

    @cached_property
    def avoided(self) -> dict[str, Avoidance]:
        """What a gate's waits avoided, for each limit that is no quota."""
        capacity = self.trace.capacity
        names = [name for name in capacity.limits if self.waiting and name not in capacity.windows_s]
        return {name: avoidance_of(self.trace, name) for name in names}

    def curve(self, resource: str) -> list[tuple[float, float]]:
        """The measured load, or a quota's use within its window: each time, with the load from then on."""
        return [(time / 1000, load / 1000) for time, load in curve_of(self.trace, resource)]

    def predicted_peak(self, resource: str) -> float | None:
        return max((amount for _, amount in self.prediction.get("load", {}).get(resource, ())), default=None)

    def waited_s(self, call: Call) -> float:
        return round(self.trace.wait_end_s(call) - call.queued_s, 3)

    def findings(self) -> list[str]:
        """Describe the trace in sentences, the most serious first."""
        notes = [*self.trace.about.get("notes", ()), *(self.trace.summary or {}).get("notes", ())]
        cut = [_NO_END] if self.trace.summary is None else []
        load = [*self._totals(), *self._effect_of_waiting(), *self.load_findings()]
        return [*cut, *self.failures(), *self._checks(), *load, *notes]

    def load_findings(self) -> list[str]:
        """Describe the overloads, quotas and waits."""
        sentences = [sentence for resource in self.overloads for sentence in self._use_of(resource)]
        if longest := sorted(self.waits, key=lambda wait: wait.start_s - wait.end_s)[:MAX_NAMED_STEPS]:
            sentences.append(f"{describe_waits(longest, len(self.waits) - len(longest))}.")
        return sentences

    def to_data(self) -> dict[str, Any]:
        trace = self.trace
        predicted = {name: self.predicted_peak(name) for name in self.prediction.get("load", ())}
        return {
            "trace": str(self.path),
            "source": trace.source,
            "began": trace.began,
            "machine": trace.machine,
            "memory_method": trace.memory_method,
            "workflow": trace.about.get("workflow"),
            "policy": trace.about.get("policy"),
            "capacity": dict(trace.capacity.limits),
            "complete": trace.summary is not None,
            "passed": self.passed if self.executed else None,
            "failed_checks": self.failed_checks,
            "outcomes": self.outcomes,
            "latency_s": self.latency_s,
            "peak": {name: trace.peak(name) for name in trace.measured_resources},
            "predicted": {"latency_s": self.prediction["latency_s"], "peak": predicted}
            if self.prediction
            else None,
            "findings": self.findings(),
            "overloads": [
                asdict(overload) | {"basis": basis_of(trace, resource)}
                for resource, overloads in self.overloads.items()
                for overload in overloads
            ],
            "waits": list(map(asdict, self.waits)),
            "waiting": self.waiting,
            "avoided": {name: asdict(one) for name, one in self.avoided.items()},
            "overflows": list(map(asdict, trace.overflows)),
            "calls": list(map(vars, trace.calls)),
            "usage": None,
        }

    def failures(self) -> Iterator[str]:
        """Describe the calls that went wrong or were cancelled."""
        for outcome, what in _FAILURES.items():
            calls = [call for call in self.trace.calls if call.outcome == outcome]
            for call in calls[:MAX_DESCRIBED]:
                detail = " ".join(call.detail.split()).rstrip(".")
                yield f"{self.trace.name_of(call)} {what}{': ' if detail else ''}{detail}."
            if more := calls[MAX_DESCRIBED:]:
                yield f"Likewise {self._names(more)}."
        if (kills := (self.trace.summary or {}).get("kills")) and not self.outcomes["killed"]:
            yield f"The memory limit killed {counted(kills, 'process', 'es')}, though no call failed of it."
        if cancelled := [call for call in self.trace.calls if call.outcome == "cancelled"]:
            yield f"Cancelled: {self._names(cancelled)}."

    def _checks(self) -> Iterator[str]:
        yield from (f"A check fails: {fault}." for fault in self.failed_checks or ())
        if self.passed:
            count = self.trace.about.get("checks", 0)
            checks = f"{counted(count, 'check')} passed" if count else "the workflow has no checks"
            yield f"Every step succeeded, and {checks}."
        elif self.executed and self.failed_checks is None:
            yield "The checks were not run."

    def _totals(self) -> Iterator[str]:
        if self.latency_s is not None and self.prediction:
            predicted_s = self.prediction["latency_s"]
            yield (
                f"It took {self.latency_s:.2f} s, against a predicted {predicted_s:.2f} s. "
                "Both include the servers' start-ups."
            )
        if (peak := self.trace.peak("memory_mb")) is None:
            return
        said = f"Memory peaked at {peak:,.0f} MB"
        if (limit := self.trace.capacity.limits.get("memory_mb")) is not None:
            kind = "enforced limit" if self.trace.about.get("enforced") else "capacity"
            said += f", {'over' if peak > limit else 'within'} the {kind} of {limit:,.0f} MB"
        predicted = self.predicted_peak("memory_mb")
        said += "" if predicted is None else f"; the prediction was {predicted:,.0f} MB"
        method = self.trace.memory_method
        yield f"{said}. That is the servers' {MEMORY_COUNTED.get(method, method)}."

    def _effect_of_waiting(self) -> Iterator[str]:
        if not self.waiting or not self.waiting["calls"]:
            return
        count, total_s, median_s, longest_s = self.waiting.values()
        yield (
            f"{count:,} of {counted(len(self.trace.calls), 'call')} waited, for {seconds(total_s)} in all: "
            f"the median wait was {seconds(median_s)}, and the longest {seconds(longest_s)}."
        )
        for resource, avoidance in self.avoided.items():
            yield _describe_avoidance(resource, self.trace.capacity.limits[resource], avoidance)

    def _use_of(self, resource: str) -> Iterator[str]:
        overloads, capacity = self.overloads[resource], self.trace.capacity
        worst = sorted(overloads, key=lambda overload: -overload.peak)[:MAX_DESCRIBED]
        for overload in sorted(worst, key=lambda overload: overload.start_s):
            yield describe_trace_overload(self.trace, overload)
        if rest := len(overloads) - len(worst):
            yield f"Not listed: {counted(rest, 'smaller overload')} of {resource_name(resource)}."
        if overloads:
            return
        if window_s := capacity.windows_s.get(resource):
            if used := max((load for _, load in self.curve(resource)), default=0):
                limit, peak = amount(resource, capacity.limits[resource], window_s), quantity(resource, used)
                yield f"The quota of {limit} was kept: going by the tools' profiles, use peaked at {peak}."
        elif overflows := [one for one in self.trace.overflows if one.resource == resource]:
            ids, needed = {one.call for one in overflows}, max(one.needed for one in overflows)
            yield (
                f"The profiles put {resource_name(resource)} at up to {quantity(resource, needed)}, over the "
                f"capacity of {quantity(resource, capacity.limits[resource])}, at the start of "
                f"{self._names([call for call in self.trace.calls if call.id in ids])}, "
                "but no overload was measured."
            )

    def _names(self, calls: Sequence[Call]) -> str:
        return listed(with_repeats(map(self.trace.name_of, calls)), MAX_DESCRIBED)


def _describe_avoidance(resource: str, limit: float, one: Avoidance) -> str:
    name, capacity = resource_name(resource), f"the capacity of {quantity(resource, limit)}"

    def load(peak: float, over_s: float | None) -> str:
        return quantity(resource, peak) + (
            f", over {capacity} for {seconds(over_s)}" if over_s else ", with no overload"
        )

    if one.estimated_peak is None:
        return f"How much overload of {name} was avoided is unknown: no call that ran has a prediction of it."
    measured = "It was not measured."
    if one.measured_peak is not None:
        measured = f"It was measured at up to {load(one.measured_peak, one.measured_overload_s)}."
    avoided = f"about {seconds(one.estimated_avoided_s)} of" if one.estimated_avoided_s else "no"
    left_out = (
        f" The estimate leaves out {counted(one.calls_left_out, 'call')} with no start or no prediction."
    )
    return (
        f"Estimate: waiting avoided {avoided} {name} overload. Had each call started when queued, their "
        f"predicted {name} would have reached {load(one.estimated_peak, one.estimated_overload_s)}. "
        + measured
        + (left_out if one.calls_left_out else "")
    )
