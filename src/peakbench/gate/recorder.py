"""Telling what the gate does: to its trace if it has one, and to its log."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from os import getpid
from pathlib import Path
from typing import Any

from peakbench.admission.policy import PendingCall
from peakbench.gate.cache import log
from peakbench.system.gauge import Gauge
from peakbench.traces import SUFFIX, Call, Entry, Load, Overflow, ServerEvent, TraceWriter
from peakbench.workflow.capacity import Capacity

_LOAD_EVERY_S = 0.04
_UNCHANGED_MB = 1


class Recorder:
    """Each gate writes a file of its own in `folder`. With `content`, it holds arguments and results."""

    def __init__(
        self, capacity: Capacity, folder: Path | None = None, content: bool = False, watch: bool = False
    ) -> None:
        self._capacity, self._content, self._watch = capacity, content, watch
        self._files = ExitStack()
        self._writer: TraceWriter | None = None
        if folder:
            path = folder / f"gate-{datetime.now():%Y%m%d-%H%M%S}-{getpid()}{SUFFIX}"
            self._writer = self._files.enter_context(TraceWriter(path, "gate", capacity, {"watch": watch}))
        self._calls: dict[PendingCall, Call] = {}
        self._outcomes: Counter[str] = Counter()
        self._overflows: Counter[str] = Counter()
        self._cpu_s: dict[Gauge, float] = {}
        self._load = Load(0, {})

    def now(self) -> float:
        return self._writer.now() if self._writer else time.monotonic()

    def queued(self, ticket: PendingCall, tool: str, client: str, arguments: Any) -> None:
        shown = arguments if self._content else None
        call = Call(str(ticket.number), ticket.account.name, tool, self.now(), client=client, arguments=shown)
        self._calls[ticket] = call

    def note(self, ticket: PendingCall, **known: Any) -> None:
        if self._writer and ticket in self._calls:
            self._calls[ticket] = replace(self._calls[ticket], **known)
            self._write(self._calls[ticket])

    def started(self, ticket: PendingCall) -> None:
        if not (call := self._calls.get(ticket)):
            return
        expected = {name: amount / 1000 for name, amount in ticket.demand.load.items() if amount > 1}
        self.note(ticket, start_s=self.now(), expected=expected, waited_for=ticket.waited_for)
        for name in ticket.overflows.keys() & self._capacity.limits.keys():
            needed, limit = ticket.overflows[name] / 1000, self._capacity.limits[name]
            self._overflows[name] += 1
            self._write(Overflow(self.now(), call.id, name, needed, limit))
            done = "would have waited" if self._watch else "has it to itself"
            log.info("%s/%s takes %s to %g of %g, and %s", call.server, call.tool, name, needed, limit, done)

    def ended(self, ticket: PendingCall, outcome: str, detail: str = "", result: Any = None) -> None:
        if ticket in self._calls:
            known = {"outcome": outcome, "detail": detail, "result": result if self._content else None}
            self.note(ticket, end_s=self.now(), waited_for=ticket.waited_for, **known)
            self._outcomes[outcome] += 1
            del self._calls[ticket]

    def server(self, name: str, event: Any, detail: str = "") -> None:
        self._write(ServerEvent(self.now(), name, event, detail))

    def load(self, gauges: Iterable[Gauge]) -> None:
        """An idle gate whose servers keep their size writes nothing."""
        if not self._writer or (span_s := self.now() - self._load.at_s) < _LOAD_EVERY_S:
            return
        used: dict[str, float] = {}
        before, self._cpu_s = self._cpu_s, {gauge: gauge.cpu_s for gauge in gauges}
        for gauge, cpu_s in self._cpu_s.items():
            for name, amount in (gauge.size | {"cpu": (cpu_s - before.get(gauge, cpu_s)) / span_s}).items():
                used[name] = round(used.get(name, 0) + amount, 2)
        change_mb = abs(used.get("memory_mb", 0) - self._load.used.get("memory_mb", 0))
        if self._calls or change_mb >= _UNCHANGED_MB or self._load.used.get("cpu", 0) >= 0.05:
            self._load = Load(self.now(), used)
            self._write(self._load)
        else:
            self._load = replace(self._load, at_s=self.now())

    def close(self) -> None:
        if self._watch:
            over = ", ".join(f"{count} over {name}" for name, count in self._overflows.items())
            log.info("watched %d calls: %s", self._outcomes.total(), over or "all fitted")
        with self._files, suppress(OSError):  # A trace with no end can be read all the same.
            if self._writer:
                self._writer.finish({"outcomes": self._outcomes, "overflows": self._overflows})
        self._writer = None

    def _write(self, entry: Entry) -> None:
        try:
            if self._writer:
                self._writer.write(entry)
        except OSError as error:  # A full disk must not stop the agent's tools.
            log.warning("the trace ends here: %s", error.strerror)
            self._writer = None
