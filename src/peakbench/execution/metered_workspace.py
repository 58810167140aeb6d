"""A workspace that measures what all its servers use together, from the moment that each is spawned."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from peakbench.system.meter import TreeMeter, why_time_only
from peakbench.system.process import ServerProcess
from peakbench.system.server_spec import ServerSpec
from peakbench.traces import Load, TraceWriter
from peakbench.workspace.workspace import Workspace

READ_EVERY_S = 0.025
WRITE_EVERY_S = 0.05


class MeteredWorkspace(Workspace):
    """Adds up its servers' meters, and writes the sum to the trace."""

    def __init__(self, folder: Path, prefix: Sequence[str], trace: TraceWriter) -> None:
        super().__init__(folder, prefix, memory_method=trace.memory_method)
        self._trace = trace
        self._meters: dict[ServerProcess, TreeMeter] = {}
        self._peak_mb = self._written_cpu_s = self._written_s = 0.0

    async def spawn(self, spec: ServerSpec, memory_limit_mb: float | None = None) -> ServerProcess:
        process = await super().spawn(spec, memory_limit_mb)
        if not why_time_only(spec):
            self._meters[process] = TreeMeter(process.pid, process.wrappers, method=self.memory_method)
        return process

    def meter_of(self, process: ServerProcess | None) -> TreeMeter | None:
        return self._meters.get(process) if process else None

    def read(self) -> None:
        """Read every meter. Call it before a server is stopped, or a spike since the last reading is lost."""
        alive = [meter for process, meter in self._meters.items() if process.status is None]
        for meter in alive:
            meter.read()
        self._peak_mb = max(self._peak_mb, sum(meter.reading.peak_mb for meter in alive))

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
        now, cpu_s = self._trace.now(), sum(meter.cpu_s for meter in self._meters.values())
        cores = (cpu_s - self._written_cpu_s) / max(now - self._written_s, WRITE_EVERY_S)
        cores = min(cores, os.cpu_count() or cores)  # A child's time arrives late, and all at once.
        if self._meters:
            self._trace.write(Load(now, {"memory_mb": round(self._peak_mb, 1), "cpu": round(cores, 2)}))
        self._peak_mb, self._written_cpu_s, self._written_s = 0, cpu_s, now
