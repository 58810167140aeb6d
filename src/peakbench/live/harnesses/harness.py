"""What `live` knows of a harness, and how it starts one."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from peakbench.core.storage import write_atomically
from peakbench.workflow.checks import Check

DUMMY_KEY = "held-by-the-relay"
PLACEHOLDERS = ("task", "mcp_url", "base_url", "model", "workspace", "home", "state")
_QUOTING_FILES = (".json", ".jsonc", ".toml", ".yaml", ".yml")


@dataclass(frozen=True)
class HarnessInput:
    """What one trial gives its harness."""

    task: str
    mcp_url: str
    base_url: str
    model: str
    workspace: Path
    home: Path
    state: Path
    """A folder outside the workspace that survives an interruption."""
    checks: tuple[Check, ...] = ()
    """Given only to a harness that `reads_checks`."""

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Replace the placeholders, in one pass so that a task which holds "{model}" stays as it is."""
        pattern = rf"\{{({'|'.join(PLACEHOLDERS)})\}}"
        return re.sub(pattern, lambda found: escape(str(getattr(self, found[1]))), text)


@dataclass(frozen=True)
class Harness:
    """A program to start. `command`, `env` and `files` may hold a HarnessInput's fields, such as {task}."""

    name: str
    """The name that results show. Equal settings give equal names."""
    command: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Texts to write in its HOME, by relative path."""
    identity: str = ""
    """Changes with whatever may change what it does. No local paths."""
    former_identity: str = ""
    """Its identity in release 0.1.0, if that differs. Only for resuming what that release stored."""
    readable: tuple[Path, ...] = ()
    """Folders that it must see in the sandbox even if they lie under /tmp."""
    has_shell: bool = False
    """Whether its model can run commands, so that it belongs in the sandbox."""
    shows_costs: bool = False
    """Whether the gate is to add each tool's cost to its description."""
    reads_checks: bool = False

    def prepare(self, given: HarnessInput) -> tuple[list[str], dict[str, str]]:
        """Write its files. Return its command line, and its variables other than PATH and the like."""
        for path, text in self.files.items():
            escape = _within_quotes if path.endswith(_QUOTING_FILES) else str
            write_atomically(given.home / path, given.fill(text, escape))
        env = {
            "HOME": str(given.home),
            "PEAKBENCH_TASK": given.task,
            "PEAKBENCH_MCP_URL": given.mcp_url,
            "PEAKBENCH_MODEL": given.model,
            "PEAKBENCH_STATE": str(given.state),
            "OPENAI_BASE_URL": given.base_url,
            "OPENAI_API_KEY": DUMMY_KEY,
        }
        if self.reads_checks:
            env["PEAKBENCH_CHECKS"] = json.dumps([check.to_data() for check in given.checks])
        env |= {name: given.fill(value) for name, value in self.env.items()}
        return [given.fill(word) for word in self.command], env


def _within_quotes(text: str) -> str:
    """Escape text for a double-quoted string of JSON, TOML or YAML."""
    return json.dumps(text, ensure_ascii=False)[1:-1]
