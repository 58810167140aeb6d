"""The servers that drafts may name: those of the user's own file, or else the catalogue's."""

from pathlib import Path

from peakbench.catalogue.servers import (
    catalogue_specs,
    ready_names,
)
from peakbench.mcp.config import read_config
from peakbench.system.sandbox import sandbox_problem
from peakbench.system.server_spec import ServerSpec


class ServerChoice:
    """Reads a server only when it is named, so that a fault in one that no draft uses does no harm."""

    def __init__(self, config: Path | None) -> None:
        self._config = config
        self._specs: dict[str, ServerSpec] = {}

    def spec(self, name: str) -> ServerSpec:
        if name not in self._specs:
            self._specs |= read_config(self._config, [name]) if self._config else catalogue_specs([name])
        return self._specs[name]

    def every_spec(self) -> dict[str, ServerSpec]:
        self._specs = read_config(self._config) if self._config else catalogue_specs(ready_names())
        return self._specs

    def warnings(self) -> list[str]:
        problem = any(spec.sandbox for spec in self._specs.values()) and sandbox_problem()
        return [f"warning: the servers run outside a sandbox: {problem}"] if problem else []
