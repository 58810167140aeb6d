"""A folder in which servers run, with their network, their homes and their services."""

import asyncio
import json
import os
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from peakbench.core.scratch import scratch_folder
from peakbench.system.process import ServerError, ServerProcess
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.system.sandbox import WRAPPERS, NetworkNamespace
from peakbench.system.server_spec import WORKSPACE, ServerSpec, ServiceSpec

if TYPE_CHECKING:  # The reference harness imports this module, and pydantic would double its start.
    from peakbench.workflow.measurement import MemoryMethod

INHERITED = ("HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER")
"""As in the SDK's client: a server gets no other variable of ours unless its config asks."""
SERVICE_TIMEOUT_S = 60


def fill(value: Any, folder: Path) -> Any:
    """JSON data with `${workspace}` replaced in every string."""
    if isinstance(value, dict):
        return {key: fill(item, folder) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [fill(item, folder) for item in value]
    return value.replace(WORKSPACE, str(folder)) if isinstance(value, str) else value


class Workspace:
    """Starts servers in a folder, which the caller fills and deletes. Closing ends every process.

    `prefix` goes before each server's command, as a cgroup's does. Sandboxed servers cannot see the files
    and folders in `hidden`. Calls are measured by `memory_method`.
    """

    def __init__(
        self,
        folder: Path,
        prefix: Sequence[str] = (),
        hidden: Sequence[Path] = (),
        memory_method: "MemoryMethod" = MEMORY_METHOD,
    ) -> None:
        self.folder = folder.resolve()
        self.memory_method = memory_method
        self.quotas = ""
        """What its services enforce, as in search_api=5/10s."""
        self._prefix, self._hidden = prefix, hidden
        self._network: NetworkNamespace | None = None
        self._scratch: Path | None = None
        self._temporary = ExitStack()
        self._processes: list[ServerProcess] = []
        self._services: dict[str, tuple[ServerProcess, dict[str, str]]] = {}
        self._service_turn = asyncio.Lock()
        self.closers: set[Callable[[], Awaitable[None]]] = set()
        """What else must end with the workspace: its open connections."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def spawn(self, spec: ServerSpec, memory_limit_mb: float | None = None) -> ServerProcess:
        """Starts a local server, after its service. See `ServerProcess.start` for the limit."""
        found = await self._service(spec.service, spec) if spec.service else {}
        return await self._start(spec, found, self._prefix, memory_limit_mb)

    async def usage(self) -> dict[str, float]:
        """The quota units that the services have counted since they were last taken."""
        return await self._ask_services(b"count")

    async def take_usage(self) -> dict[str, float]:
        """Returns `usage`, and resets the counts and the quotas' windows so that no call need wait."""
        return await self._ask_services(b"take")

    async def close(self) -> None:
        processes, self._processes, self._services = self._processes, [], {}
        try:
            await asyncio.gather(*(process.stop() for process in processes), *(end() for end in self.closers))
        finally:
            if self._network:
                self._network.close()
            self._temporary.close()
            self._network = self._scratch = None

    async def _start(
        self,
        spec: ServerSpec,
        found: dict[str, str],
        prefix: Sequence[str],
        memory_limit_mb: float | None = None,
    ) -> ServerProcess:
        env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        cwd = Path(fill(spec.cwd, self.folder))
        words, wrappers = list(prefix), 0
        if spec.sandbox:
            home, tmp = self._private_folders(spec)
            env["HOME"] = str(home)
            if spec.confined:
                self._network = self._network or NetworkNamespace()
                readable = [cwd, *spec.readable, *spec.home_links.values()]
                words += self._network.confine(cwd, [self.folder, home], readable, tmp, self._hidden)
                wrappers = WRAPPERS
        env |= found | fill(dict(spec.env), self.folder)
        words += fill([spec.command, *spec.args], self.folder)
        process = await ServerProcess.start(spec.name, words, env, cwd, wrappers, memory_limit_mb)
        self._processes = [*(other for other in self._processes if other.status is None), process]
        return process

    def _private_folders(self, spec: ServerSpec) -> tuple[Path, Path]:
        """Makes a HOME and a /tmp for one process, so that only the workspace passes to the next."""
        self._scratch = self._scratch or self._temporary.enter_context(scratch_folder())
        own = Path(tempfile.mkdtemp(dir=self._scratch))
        home, tmp = own / "home", own / "tmp"
        home.mkdir()
        tmp.mkdir()
        for name, target in spec.home_links.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).symlink_to(target)
        return home, tmp

    async def _service(self, service: ServiceSpec, user: ServerSpec) -> dict[str, str]:
        """Returns the variables by which a server finds the service."""
        async with self._service_turn:
            if service.name not in self._services:
                own = (service.name, service.command, service.args, service.env)
                spec = ServerSpec(*own, sandbox=user.sandbox, readable=user.readable)
                process = await self._start(spec, {}, ())
                ready = await _answer(process, "at start")
                self.quotas = ",".join(filter(None, [self.quotas, ready.get("quotas")]))
                found = {"PEAKBENCH_SERVICE_URL": ready["url"]} if "url" in ready else {}
                self._services[service.name] = process, found
            return self._services[service.name][1]

    async def _ask_services(self, question: bytes) -> dict[str, float]:
        units: Counter[str] = Counter()
        async with self._service_turn:
            for process, _ in self._services.values():
                process.stdin.write(question + b"\n")
                units.update(await _answer(process, "when asked for its count"))
        return dict(units)


async def _answer(service: ServerProcess, when: str) -> dict[str, Any]:
    try:
        line = await asyncio.wait_for(service.stdout.readline(), SERVICE_TIMEOUT_S)
        return dict(json.loads(line))
    except TimeoutError:
        raise await service.failure(when, SERVICE_TIMEOUT_S) from None
    except (ValueError, TypeError):
        if line:
            raise ServerError(service.name, f"printed {line[:80]!r} {when}, not a JSON object") from None
        raise await service.failure(when) from None
