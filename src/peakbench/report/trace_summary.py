"""What a trace of `execute` or of the gate shows, as figures and as sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from peakbench.core.errors import first_few
from peakbench.core.storage import distinct
from peakbench.traces import SUFFIX, Call, Trace, read_trace

NOTICEABLE_WAIT_S = 0.02
_MOST_NAMED = 4
_TROUBLES = {
    "killed": "was killed by the memory limit",
    "failed": "lost its server",
    "error": "reported an error",
    "refused": "never started",
}


def split_paths(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The folders of runs, and the files of traces. A run's folder may hold traces too."""
    runs, traces = [], []
    for path in paths:
        if path.is_dir():
            found = sorted(file for file in path.glob(f"*{SUFFIX}") if not file.name.startswith("."))
        else:
            found = [path] if path.name.endswith(SUFFIX) or _begins_as_trace(path) else []
        traces += found
        runs += [path] if not found or (path / "run.json").exists() else []
    return runs, distinct(traces)


def _begins_as_trace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"type":"trace"' in file.read(64)


@dataclass(frozen=True)
class TraceSummary:
    path: Path
    trace: Trace

    @classmethod
    def read(cls, path: Path) -> "TraceSummary":
        return cls(path, read_trace(path))

    @property
    def executed(self) -> bool:
        return self.trace.source == "execute"

    @property
    def title(self) -> str:
        about = self.trace.about
        if self.executed:
            return f"{about.get('workflow')} under {about.get('policy')}"
        return f"{self.trace.source}{' (watching)' if about.get('watch') else ''}, {self.began}"

    @property
    def began(self) -> str:
        return f"{self.trace.began[:19].replace('T', ' ')} UTC"

    @cached_property
    def outcomes(self) -> Counter[str]:
        return Counter(call.outcome for call in self.trace.calls)

    @property
    def failed_checks(self) -> list[str] | None:
        """None where the checks were not run."""
        return (self.trace.summary or {}).get("failed_checks")

    @property
    def passed(self) -> bool:
        return self.failed_checks == []

    @cached_property
    def end_s(self) -> float:
        """The last time of which anything is known."""
        times = (call.end_s or call.sent_s or call.start_s or call.queued_s for call in self.trace.calls)
        return max([0, *times, *(load.at_s for load in self.trace.loads[-1:])])

    @property
    def latency_s(self) -> float | None:
        """Only an execution in which every step succeeded has one."""
        if self.failed_checks is None:
            return None
        return round(max(call.end_s or 0 for call in self.trace.calls), 3)

    @property
    def prediction(self) -> Mapping[str, Any]:
        return self.trace.about.get("prediction") or {}

    @cached_property
    def resources(self) -> list[str]:
        """Those that were measured, memory first."""
        found = {name for load in self.trace.loads for name in load.used}
        return sorted(found, key=lambda name: (name != "memory_mb", name))

    def predicted_peak(self, resource: str) -> float | None:
        return max((amount for _, amount in self.prediction.get("load", {}).get(resource, ())), default=None)

    def name(self, call: Call) -> str:
        return call.id if self.executed else "/".join(filter(None, (call.server, call.tool)))

    def waited_s(self, call: Call) -> float:
        until = next(time for time in (call.start_s, call.end_s, self.end_s) if time is not None)
        return round(until - call.queued_s, 3)

    def findings(self) -> list[str]:
        """The gravest first."""
        notes = [*self.trace.about.get("notes", ()), *(self.trace.summary or {}).get("notes", ())]
        return [*self._troubles(), *self._checks(), *self._load(), *self._overflows(), *self._waits(), *notes]

    def to_data(self) -> dict[str, Any]:
        trace = self.trace
        predicted = {name: self.predicted_peak(name) for name in self.prediction.get("load", ())}
        return {
            "trace": str(self.path),
            "source": trace.source,
            "began": trace.began,
            "machine": trace.machine,
            "workflow": trace.about.get("workflow"),
            "policy": trace.about.get("policy"),
            "capacity": dict(trace.capacity.limits),
            "complete": trace.summary is not None,
            "passed": self.passed if self.executed else None,
            "failed_checks": self.failed_checks,
            "outcomes": self.outcomes,
            "latency_s": self.latency_s,
            "peak": {name: trace.peak(name) for name in self.resources},
            "predicted": {"latency_s": self.prediction["latency_s"], "peak": predicted}
            if self.prediction
            else None,
            "findings": self.findings(),
            "overflows": list(map(asdict, trace.overflows)),
            "calls": list(map(asdict, trace.calls)),
        }

    def _troubles(self) -> Iterator[str]:
        if self.trace.summary is None:
            yield "The trace has no end: its writer was killed, or is still running."
        for outcome, what in _TROUBLES.items():
            calls = [call for call in self.trace.calls if call.outcome == outcome]
            for call in calls[:_MOST_NAMED]:
                detail = " ".join(call.detail.split()).rstrip(".")
                yield f"{self.name(call)} {what}{': ' if detail else ''}{detail}."
            if more := calls[_MOST_NAMED:]:
                yield f"Likewise {self._names(more)}."
        if (kills := (self.trace.summary or {}).get("kills")) and not self.outcomes["killed"]:
            yield f"The memory limit killed {_counted(kills, 'process', 'es')}, though no call failed of it."
        if self.outcomes["cancelled"]:
            cancelled = [call for call in self.trace.calls if call.outcome == "cancelled"]
            yield f"Cancelled: {self._names(cancelled)}."

    def _checks(self) -> Iterator[str]:
        yield from (f"A check fails: {fault}." for fault in self.failed_checks or ())
        if self.passed:
            count = self.trace.about.get("checks", 0)
            checks = f"{_counted(count, 'check')} passed" if count else "the workflow has no checks"
            yield f"Every step succeeded, and {checks}."
        elif self.executed and self.failed_checks is None:
            yield "The checks were not run."

    def _load(self) -> Iterator[str]:
        if self.latency_s is not None and self.prediction:
            predicted_s = self.prediction["latency_s"]
            yield f"It took {self.latency_s:.2f} s with start-ups; the prediction was {predicted_s:.2f} s."
        if (peak := self.trace.peak("memory_mb")) is None:
            return
        said = f"Memory peaked at {peak:,.0f} MB"
        if (limit := self.trace.capacity.limits.get("memory_mb")) is not None:
            kind = "enforced limit" if self.trace.about.get("enforced") else "capacity"
            said += f", {'over' if peak > limit else 'within'} the {kind} of {limit:,.0f} MB"
        predicted = self.predicted_peak("memory_mb")
        yield said + ("." if predicted is None else f"; the prediction was {predicted:,.0f} MB.")

    def _overflows(self) -> Iterator[str]:
        calls = {call.id: call for call in self.trace.calls}
        what = "would have overflowed" if self.trace.about.get("watch") else "started without room in"
        for resource in dict.fromkeys(one.resource for one in self.trace.overflows):
            found = [one for one in self.trace.overflows if one.resource == resource]
            worst = max(found, key=lambda one: one.needed)
            names = self._names([calls[one.call] for one in found if one.call in calls])
            figures = f"up to {round(worst.needed, 1):,.10g} of {round(worst.capacity, 1):,.10g}"
            yield f"By their profiles, {_counted(len(found), 'call')} {what} {resource} ({figures}): {names}."

    def _waits(self) -> Iterator[str]:
        by_cause = defaultdict(list)
        for call in self.trace.calls:
            if call.waited_for and self.waited_s(call) >= NOTICEABLE_WAIT_S:
                by_cause[call.waited_for].append(call)
        for cause, calls in by_cause.items():
            longest = max(map(self.waited_s, calls))
            yield f"Waited for {cause}, up to {longest:,.2f} s: {self._names(calls)}."

    def _names(self, calls: Sequence[Call]) -> str:
        counts = Counter(map(self.name, calls)).most_common()
        return first_few([name if n == 1 else f"{name} ({n:,} times)" for name, n in counts], _MOST_NAMED)


def _counted(count: int, noun: str, plural: str = "s") -> str:
    return f"{count:,} {noun}{'' if count == 1 else plural}"
