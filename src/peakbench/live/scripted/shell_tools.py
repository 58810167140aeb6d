"""The shell tools of the coding agents: how to give one a command, and how to read what it shows."""

import re
from collections.abc import Mapping

from peakbench.live.relay.parsing import OfferedTool
from peakbench.models.transport import Json

_PATIENCE_MS = 3_600_000
# For each tool, the argument that holds the command, and the others.
_ARGUMENTS: dict[str, tuple[str, Json]] = {
    "Bash": ("command", {"timeout": _PATIENCE_MS}),  # Claude Code
    "run_shell_command": ("command", {}),  # Gemini CLI
    "exec_command": ("cmd", {"yield_time_ms": _PATIENCE_MS}),  # Codex
    "bash": ("command", {"timeout": _PATIENCE_MS, "description": "Runs a step of the task"}),  # OpenCode
}
_CODEX_HEADING = re.compile(r"\A(?:Chunk ID|Wall time): .*?^Output:\n?", re.DOTALL | re.MULTILINE)
_CLAUDE_HEADING = re.compile(r"\AExit code \d+\n?")
_GEMINI_FRAME = re.compile(r"\AOutput: (.*?)(?:\n(?:Exit Code|Signal|Process Group PGID): \w+)*\Z", re.DOTALL)


def command_call(own: Mapping[str, OfferedTool], command: str) -> tuple[OfferedTool, Json] | None:
    """Return the shell among a harness's own tools, and the arguments that run the command."""
    for name, (argument, others) in _ARGUMENTS.items():
        if name in own:
            return own[name], {argument: command, **others}
    return None


def waiting_call(shown: str) -> tuple[OfferedTool, Json] | None:
    """Return the call that waits on, if the command has not ended. Codex answers after 30 s at the latest."""
    heading = _CODEX_HEADING.match(shown)
    if not (session := heading and re.search(r"running with session ID (\d+)", heading[0])):
        return None
    return OfferedTool("write_stdin"), {"session_id": int(session[1]), "yield_time_ms": _PATIENCE_MS}


def output_in(shown: str) -> str:
    """Return what the command printed, without what the harness put round it."""
    return _GEMINI_FRAME.sub(r"\1", _CLAUDE_HEADING.sub("", _CODEX_HEADING.sub("", shown)))
