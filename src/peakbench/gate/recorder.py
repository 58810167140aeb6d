"""Records what the gate does, in its log and in its trace if it has one."""

import logging
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from math import inf
from os import getpid
from os.path import getmtime
from pathlib import Path
from typing import Any

from peakbench.admission.accounts import CallAccount
from peakbench.traces import SUFFIX, Call, Entry, Load, Overflow, ServerEvent, TraceWriter
from peakbench.workflow.capacity import Capacity

log = logging.getLogger(__name__)

_LOAD_EVERY_S = 0.04
_UNCHANGED_MB = 1


class Recorder:
    """Writes a new trace in `folder`, if that is given. With `content`, it holds arguments and results."""

    def __init__(
        self, capacity: Capacity, folder: Path | None = None, content: bool = False, watch: bool = False
    ) -> None:
        self._capacity, self._content, self._watch = capacity, content, watch
        self._files = ExitStack()
        self._writer: TraceWriter | None = None
        self._calls: dict[str, Call] = {}
        self._outcomes: Counter[str] = Counter()
        self._overflows: Counter[str] = Counter()
        self._load, self._traces = Load(0, {}), 0
        if folder:
            self.begin_trace(capacity, folder)

    def begin_trace(
        self, capacity: Capacity, folder: Path, max_mb: float = inf, kept: int | None = None
    ) -> None:
        """Goes on in a new file, and again whenever that has `max_mb`. Only the last `kept` files stay."""
        ended_s = self.now()
        self._end_trace()
        self._traces += 1
        suffix = SUFFIX if self._traces == 1 else f"-{self._traces}{SUFFIX}"
        path = folder / f"gate-{datetime.now():%Y%m%d-%H%M%S}-{getpid()}{suffix}"
        self._writer = self._files.enter_context(TraceWriter(path, "gate", capacity, {"watch": self._watch}))
        self._capacity, self._load, self._rotation = capacity, Load(0, {}), (folder, max_mb, kept)
        for call in self._calls.values():  # The calls that are open seem to begin with the new file.
            times = {"queued_s": 0, "start_s": call.start_s and 0, "sent_s": call.sent_s and 0}
            self.note(call.id, **times, detail=f"open for {ended_s - call.queued_s:.0f} s before this trace")
        for old in sorted(folder.glob(f"*{SUFFIX}"), key=getmtime)[:-kept] if kept else ():
            old.unlink(missing_ok=True)

    def now(self) -> float:
        return self._writer.now() if self._writer else time.monotonic()

    def queued(self, call_id: str, server: str, tool: str, client: str, arguments: Any) -> None:
        shown = arguments if self._content else None
        self._calls[call_id] = Call(call_id, server, tool, self.now(), client=client, arguments=shown)

    def note(self, call_id: str, **known: Any) -> None:
        """Writes a call's line again, with more that is known of it."""
        if self._writer and call_id in self._calls:
            self._calls[call_id] = replace(self._calls[call_id], **known)
            self._write(self._calls[call_id])

    def started(self, call_id: str, account: CallAccount) -> None:
        if not (call := self._calls.get(call_id)):
            return
        amounts = account.claim.keys() - account.request.get("locks", ())
        expected = {name: round(account.claim[name], 3) for name in amounts if account.claim[name] > 0.001}
        self.note(call_id, start_s=self.now(), expected=expected, waited_for=account.waited_for)
        for name in account.overflows.keys() & self._capacity.limits.keys():
            needed, limit = round(account.overflows[name], 3), self._capacity.limits[name]
            self._overflows[name] += 1
            self._write(Overflow(self.now(), call.id, name, needed, limit))
            done = "would have waited" if self._watch else "has it to itself"
            tool = f"{call.server}/{call.tool}"
            log.info("%s may take %s to %g of %g, and %s", tool, name, needed, limit, done)

    def ended(self, call_id: str, outcome: str, detail: str = "", result: Any = None) -> None:
        if call_id in self._calls:
            shown = result if self._content else None
            self.note(call_id, end_s=self.now(), outcome=outcome, detail=detail, result=shown)
            self._outcomes[outcome] += 1
            del self._calls[call_id]

    def server(self, name: str, event: Any, detail: str = "") -> None:
        self._write(ServerEvent(self.now(), name, event, detail))

    def load(self, readings: list[Mapping[str, float]]) -> None:
        """Writes the sum of the servers' readings, unless the gate is idle and they have not changed."""
        if not self._writer or self.now() - self._load.at_s < _LOAD_EVERY_S:
            return
        if self._writer.size_mb > self._rotation[1]:
            with suppress(OSError):
                self.begin_trace(self._capacity, *self._rotation)
        used = {name: round(sum(one.get(name, 0) for one in readings), 2) for one in readings for name in one}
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
        self._end_trace()

    def _end_trace(self) -> None:
        with self._files, suppress(OSError):  # A trace with no end can be read all the same.
            if self._writer:
                self._writer.finish({"outcomes": self._outcomes, "overflows": self._overflows})
        self._writer, self._outcomes, self._overflows = None, Counter(), Counter()

    def _write(self, entry: Entry) -> None:
        try:
            if self._writer:
                self._writer.write(entry)
        except OSError as error:  # A full disk must not stop the agent's tools.
            log.warning("the trace ends here: %s", error.strerror)
            self._writer = None
