"""A workspace that measures what all its servers use together, from the moment that each is spawned."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from peakbench.system.meter import why_time_only
from peakbench.system.process import ServerProcess
from peakbench.system.process_tree import ProcessTree
from peakbench.system.server_spec import ServerSpec
from peakbench.traces import Load, TraceWriter
from peakbench.workspace.workspace import Workspace

READ_EVERY_S = 0.025
WRITE_EVERY_S = 0.05


class WatchedWorkspace(Workspace):
    def __init__(self, folder: Path, prefix: Sequence[str], trace: TraceWriter) -> None:
        super().__init__(folder, prefix)
        self._trace = trace
        self._trees: dict[ServerProcess, tuple[ProcessTree, float]] = {}
        """With the CPU seconds that are already counted."""
        self._measuring = False
        self._cpu_s = self._peak_mb = self._written_s = 0.0

    async def spawn(self, spec: ServerSpec) -> ServerProcess:
        process = await super().spawn(spec)
        if not why_time_only(spec):
            self._trees[process] = ProcessTree(process.pid, process.wrappers), 0
            self._measuring = True
        return process

    def read(self) -> None:
        """Call it before a server is stopped, or a spike since the last reading is lost."""
        memory_mb = 0.0
        for process, (tree, counted_s) in list(self._trees.items()):
            if process.status is not None:
                del self._trees[process]
                continue
            reading = tree.read()
            memory_mb += reading.peak_mb
            self._cpu_s += reading.cpu_s - counted_s
            self._trees[process] = tree, reading.cpu_s
        self._peak_mb = max(self._peak_mb, memory_mb)

    async def keep_recording(self) -> None:
        try:
            while True:
                await asyncio.sleep(READ_EVERY_S)
                self.read()
                if self._trace.now() - self._written_s >= WRITE_EVERY_S:
                    self._write()
        finally:
            self._write()

    def _write(self) -> None:
        now = self._trace.now()
        cores = self._cpu_s / max(now - self._written_s, WRITE_EVERY_S)
        cores = min(cores, os.cpu_count() or cores)  # A child's time arrives late, and all at once.
        if self._measuring:
            self._trace.write(Load(now, {"memory_mb": round(self._peak_mb, 1), "cpu": round(cores, 2)}))
        self._cpu_s, self._peak_mb, self._written_s = 0, 0, now
