"""Makes the harness's shell commands calls of the trial, which takes the daemon's place for `admit`."""

import asyncio
import re
import shlex
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from peakbench.admission.state import MEMORY
from peakbench.core.scratch import scratch_folder
from peakbench.daemon.command_session import ask_for_command
from peakbench.daemon.link import TRIAL_SOCKET
from peakbench.daemon.server import MAX_MESSAGE_BYTES, next_message, peer_pid, send_message
from peakbench.gate.admission_queue import AdmissionQueue, Refused
from peakbench.gate.costs import Costs
from peakbench.gate.host import QueuedCall
from peakbench.mcp.raw_client import first_of
from peakbench.system.command_kinds import CommandKind, kind_of
from peakbench.system.meter import TreeMeter
from peakbench.traces import Outcome

_ADMIT = "import sys; from peakbench.daemon.admit import admit; admit(sys.argv[1:])"
_HOOK = f"""\
if [ -n "$BASH_EXECUTION_STRING" ] && [ -z "$PEAKBENCH_ADMITTED" ]; then
    export PEAKBENCH_ADMITTED=1
    exec {shlex.join([sys.executable, "-I", "-c", _ADMIT])} "$BASH" -c "$BASH_EXECUTION_STRING" "$0" "$@"
fi
"""
"""Bash reads this before any `bash -c`, which is how coding agents run a command."""
_WORD = r"""((?:'[^']*'|"[^"\\]*"|\\.|[^\s'"\\])++)"""
_QUOTED_COMMAND = re.compile(
    rf" && eval {_WORD}(?: < /dev/null)? && pwd -P >\| \S+\Z"  # Claude Code
    rf"|\n\nexec '[^']+' -c {_WORD}\Z"  # Codex
)
_GEMINI_FRAME = re.compile(r"shopt -u promptvars [^\n]*\n\(\n +trap [^\n]*\n(.*)\n\)\n__code=.*", re.DOTALL)
_OWN_SET_UP = re.compile(r"# Snapshot file|\|\| :; } && env\Z")
"""Claude Code and Codex record the shell's settings before their first command."""


class TrialShell:
    """Queues, measures and records each command. One that is admitted within another is part of that."""

    def __init__(self, queue: AdmissionQueue, costs: Costs) -> None:
        self._queue, self._costs = queue, costs
        self._running: set[int] = set()
        self._sessions: set[asyncio.Task[Any]] = set()
        costs.model.resident = {}

    @property
    def env(self) -> dict[str, str]:
        """The variables that a harness needs, beside the sight of `folder`."""
        # A first-level bash whose input is a socket takes itself for a remote one, and skips BASH_ENV.
        shell = {"SHELL": shutil.which("bash") or "bash", "SHLVL": "1", "BASH_ENV": str(self._hook)}
        return shell | {TRIAL_SOCKET: str(self._socket)}

    def count_commands(self, wanted: bool) -> None:
        """Begin or cease to count. What a harness runs before it has asked the model is its own start."""
        if not wanted:
            self._hook.unlink(missing_ok=True)
        elif not self._hook.exists():
            self._hook.write_text(_HOOK, "utf-8")

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        with scratch_folder("/tmp") as self.folder:  # TMPDIR may be too long for a socket's path.
            self._hook, self._socket = self.folder / "hook", self.folder / "socket"
            server = await asyncio.start_unix_server(self._accept, self._socket, limit=MAX_MESSAGE_BYTES)
            try:
                yield
            finally:
                server.close()
                await asyncio.gather(*self._sessions)  # The harness has gone, so each is about to end.

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        session = asyncio.current_task()
        assert session
        self._sessions.add(session)
        try:
            first = await next_message(reader)
            if first.get("type") == "command":
                pid, command = peer_pid(writer) or first["pid"], model_command(first["words"])
                if command is None or self._is_nested(pid):
                    send_message(writer, "start")
                else:
                    await self._serve(command, pid, writer, asyncio.create_task(next_message(reader)))
        finally:
            self._sessions.discard(session)
            writer.close()

    async def _serve(
        self, command: str, pid: int, writer: asyncio.StreamWriter, ended: asyncio.Task[dict[str, Any]]
    ) -> None:
        queue, host = self._queue, self._queue.add(self._costs)
        call = ask_for_command(queue, host, kind_of_command(command), "", {}, {"command": command})
        entered = asyncio.create_task(queue.enter(call))
        try:
            while not await first_of([entered, ended], 1):
                send_message(writer, "waiting", reason="", waited_s=0)  # A sign of life that shows nothing.
            if entered.cancel():
                await asyncio.wait([entered])
            elif isinstance(refusal := entered.exception(), Refused):
                send_message(writer, "error", text=str(refusal))
            else:
                await self._follow(call, pid, writer, ended)
        finally:
            ended.cancel()
            queue.remove(host)

    async def _follow(
        self, call: QueuedCall, pid: int, writer: asyncio.StreamWriter, ended: asyncio.Task[dict[str, Any]]
    ) -> None:
        queue, meter = self._queue, TreeMeter(pid, wrappers=1)
        self._running.add(pid)
        queue.arrived(call.host, meter, is_fresh=False)
        queue.send(call)
        send_message(writer, "start", report=True)
        status = (await ended).get("status")
        self._running.discard(pid)
        meter.read(quick=True)
        if call.span and call.span.processes:  # Else it ended between two readings, and its size is unknown.
            used = {MEMORY: round(call.span.peak[MEMORY], 1), "cpu_s": round(call.span.cpu_s, 2)}
            queue.recorder.note(call.request["id"], used=used)
        outcome: Outcome = "cancelled" if status is None else "error" if status else "ok"
        queue.leave(call, outcome, f"exit status {status}" if status else "")

    def _is_nested(self, pid: int) -> bool:
        with suppress(psutil.Error):
            return any(parent.pid in self._running for parent in psutil.Process(pid).parents())
        return False


def kind_of_command(command: str) -> CommandKind:
    return kind_of(["bash", "-c", command], Path("/"))


def model_command(words: list[str]) -> str | None:
    """Return the command as the model wrote it, or None for one that the harness runs for itself."""
    if words[1:2] != ["-c"] or len(words) < 3:
        return shlex.join(words)
    if found := _QUOTED_COMMAND.search(script := words[2]):
        return "".join(shlex.split(found[1] or found[2]))
    if found := _GEMINI_FRAME.fullmatch(script):
        return found[1]
    return None if _OWN_SET_UP.search(script) else script
