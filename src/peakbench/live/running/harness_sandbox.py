"""Where a harness runs: in a network of its own, in which one port leads to the gate and the relay."""

import asyncio
import os
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.storage import cache_folder
from peakbench.live.code.commands import certificates, tail
from peakbench.live.code.sources import CACHE
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.running.trial_shell import TrialShell
from peakbench.live.task import CODING_TASKS, Task
from peakbench.system.process import ServerProcess
from peakbench.system.sandbox import NetworkNamespace, sandbox_problem
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.suite import SHIPPED_SUITES
from peakbench.workspace.workspace import INHERITED

_SOLUTION_NAMES = ("drafts", "drafts-heavy", "runs", ".git", "examples/strong-model.jsonl")
# A socket stays in the network in which it was made, whichever process then holds it.
_SEND_A_SOCKET = (
    "import socket as s; made = s.socket(); s.send_fds(s.socket(fileno=0), [b'.'], [made.fileno()])"
)


def is_sandboxed(harness: Harness, wanted: bool) -> bool:
    """Say whether the sandbox will be used. Raises InputError if a harness with a shell must go without."""
    if wanted and harness.has_shell and (problem := sandbox_problem()):
        raise InputError(
            f"the harness {harness.name!r} has a shell, so it runs only in the sandbox, but "
            f"{problem.partition(', so servers')[0]}; --no-sandbox lets it reach your files and the network"
        )
    return wanted and sandbox_problem() is None


def commands_are_sandboxed(task: Task, wanted: bool) -> bool:
    """Say the same of a task's setup and checks. A check runs code that the model wrote."""
    if wanted and task.runs_commands and (problem := sandbox_problem()):
        raise InputError(
            f"the task {task.id!r} runs commands, which belong in the sandbox, but "
            f"{problem.partition(', so servers')[0]}; --no-sandbox lets them reach your files and the network"
        )
    return wanted and sandbox_problem() is None


def paths_to_hide(
    private: Sequence[Path], harness: Harness, servers: Iterable[ServerSpec], originals: Sequence[Path] = ()
) -> list[Path]:
    """List the run's private paths, the shipped suites, and the drafts, runs and history in folders above.

    A folder that holds a program of the trial stays visible, or that program could not start. Of
    `originals`, the folders that tasks copy, only the way to such a program stays visible.
    """
    suites = [folder.resolve() for folder in (*SHIPPED_SUITES.values(), CODING_TASKS)]
    known = [*private, *suites, cache_folder(CACHE).resolve(), *cache_folder("").resolve().glob("build-*")]
    above = {folder for path in (*known, Path.cwd() / "any") for folder in path.parents}
    found = {
        path.resolve()
        for folder in above
        for name in _SOLUTION_NAMES
        if os.path.exists(path := folder / name)  # noqa: PTH110 (a parent folder may be unreadable)
    }
    needed = [Path(__file__), Path(sys.prefix), Path(harness.command[0]), *harness.readable]
    needed += [path for server in servers if server.sandbox for path in server.readable]
    hidden = {path for path in {*known, *found} if not any(one.is_relative_to(path) for one in needed)}
    needed += [Path(sys.base_prefix), Path(__file__).parents[2]]
    return sorted(hidden.union(*(_all_but(needed, original) for original in originals)))


def _all_but(needed: Sequence[Path], path: Path) -> Iterator[Path]:
    """Yield the fewest paths that cover all of `path` except what is needed, such as our own .venv in it."""
    if not any(one.is_relative_to(path) for one in needed):
        yield path
    elif path not in needed and path.is_dir():
        for child in path.iterdir():
            yield from () if child.is_symlink() else _all_but(needed, child)


@dataclass(frozen=True)
class HarnessExit:
    """How one start of a harness ended. `status` is None if it was killed."""

    status: int | None
    stdout: str
    stderr: str

    def __str__(self) -> str:
        ending = "killed" if self.status is None else f"exit status {self.status}"
        return (
            f"{ending}\n--- standard output ends:\n{self.stdout}\n--- standard error ends:\n{self.stderr}\n"
        )


class HarnessSandbox:
    """Starts and ends a harness. Without `sandboxed`, it gets only its own HOME and temporary folder."""

    def __init__(self, workspace: Path, sandboxed: bool, hidden: Sequence[Path]) -> None:
        self.workspace, self._sandboxed, self._hidden = workspace, sandboxed, hidden
        self.home, self.state, self._tmp = map(workspace.with_name, ("home", "state", "tmp"))

    def __enter__(self) -> Self:
        for folder in (self.home, self.state, self._tmp):
            folder.mkdir(exist_ok=True)
        with ExitStack() as stack:
            self._network = NetworkNamespace() if self._sandboxed else None
            if self._network:
                stack.callback(self._network.close)
            self.listener = stack.enter_context(
                _socket_in(self._network) if self._network else socket.socket()
            )
            self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.listener.bind(("127.0.0.1", 0))
            self.listener.listen(socket.SOMAXCONN)
            self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    async def run(
        self, harness: Harness, given: HarnessInput, kill: asyncio.Event, shell: TrialShell
    ) -> HarnessExit:
        """Run the harness until it exits or `kill` is set. Either way, nothing that it started is left."""
        command, own_env = harness.prepare(given)
        shell.count_commands(False)
        env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        env |= {name: str(path) for name, path in certificates().items()} | shell.env
        env |= {"LANG": "C.UTF-8", "TMPDIR": "/tmp" if self._network else str(self._tmp), **own_env}
        if self._network:
            writable = [self.workspace, self.home, self.state]
            readable = [*harness.readable, *certificates().values(), shell.folder]
            command[:0] = self._network.confine(self.workspace, writable, readable, self._tmp, self._hidden)
        process = await ServerProcess.start(harness.name, command, env, self.workspace)
        process.stdin.close()
        output = asyncio.create_task(tail(process.stdout))
        either = [asyncio.create_task(process.wait()), asyncio.create_task(kill.wait())]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            status = process.status
        finally:
            process.kill()  # As a crash or a power cut would, with no chance to save anything.
            for task in either:
                task.cancel()
            await process.stop()
        return HarnessExit(status, await output, process.stderr)


def _socket_in(network: NetworkNamespace) -> socket.socket:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        command = [*network.enter(), sys.executable, "-I", "-S", "-c", _SEND_A_SOCKET]
        done = subprocess.run(command, stdin=theirs.fileno(), capture_output=True, text=True, check=False)
        if done.returncode:
            raise PeakBenchError(f"cannot listen inside the sandbox: {done.stderr.strip()}")
        made = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
    made.set_inheritable(False)
    return made
