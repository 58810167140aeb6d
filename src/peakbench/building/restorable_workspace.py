"""A draft's workspace and servers, which can be put back in any earlier state."""

import asyncio
import hashlib
import logging
import re
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from peakbench.building.drafts import Draft, DraftFailed
from peakbench.building.snapshots import Blobs, Snapshots, State
from peakbench.core.errors import suggestion
from peakbench.core.scratch import scratch_folder
from peakbench.core.secrets import MIN_KEY_LENGTH
from peakbench.mcp.client import Connection, connect
from peakbench.mcp.results import CallResult, ToolInfo
from peakbench.mcp.steps import run_step
from peakbench.system.process import ServerError
from peakbench.system.server_spec import WORKSPACE
from peakbench.workflow.measurement import MemoryMethod
from peakbench.workflow.references import BadReference, as_text
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace

log = logging.getLogger(__name__)

MAX_PARALLEL_STARTS = 2
_LOCAL_PATH = re.compile(r"(?<![\w}.~-])(?<!:/)/(?:[\w.@+=-]+/)+[\w.@+=-]*")


@asynccontextmanager
async def open_workspace(draft: Draft, method: MemoryMethod) -> AsyncIterator["RestorableWorkspace"]:
    """Opens a temporary workspace that holds the draft's inputs."""
    with scratch_folder() as scratch:
        await asyncio.to_thread(make_inputs, draft.workflow.inputs, scratch / "workspace")
        async with RestorableWorkspace(draft, scratch, method) as workspace:
            yield workspace


class RestorableWorkspace(Workspace):
    """Runs a draft's steps. A stateless server is reused; a stateful one starts anew after each `restore`."""

    def __init__(self, draft: Draft, scratch: Path, method: MemoryMethod) -> None:
        super().__init__(scratch / "workspace", memory_method=method)
        self.draft, self.blobs = draft, Blobs(scratch / "blobs")
        self.snapshots = Snapshots(self.folder, self.blobs)
        self.tools: dict[str, dict[str, ToolInfo]] = {}
        self.calls = self.starts = 0
        self._running: dict[tuple[str, int], Connection] = {}

    async def start(self, name: str) -> Connection:
        """Starts a fresh process, which the caller stops."""
        self.starts += 1
        try:
            server = await connect(self.draft.specs[name], self)
        except ServerError:
            if name not in self.tools:
                raise
            # It has started before, and a passing fault in a trial would be taken for an edge.
            server = await connect(self.draft.specs[name], self)
        self.tools[name] = server.tools
        for step_id, step in self.draft.workflow.steps.items():
            if step.server == name and step.tool not in server.tools:
                hint = suggestion(step.tool or "", server.tools, most=30)
                raise DraftFailed(f"step {step_id!r}: server {name!r} has no tool {step.tool!r}{hint}")
        return server

    async def start_many(self, names: Iterable[str]) -> list[Connection]:
        """Starts a fresh process for each name, a few at a time."""
        slots = asyncio.Semaphore(MAX_PARALLEL_STARTS)

        async def start(name: str) -> Connection:
            async with slots:
                return await self.start(name)

        starts = [asyncio.create_task(start(name)) for name in names]
        await asyncio.gather(*starts, return_exceptions=True)  # None may go on starting after a failure.
        return [task.result() for task in starts]

    async def start_stateless(self) -> None:
        """Starts the stateless servers. The first snapshot must hold any file that their start makes."""
        names = [name for name, spec in self.draft.specs.items() if not spec.stateful]
        self._running |= {(server.spec.name, 0): server for server in await self.start_many(names)}

    def adopt(self, server: Connection) -> Connection:
        """Makes a process from `start` the running one of its server, which has none."""
        self._running[server.spec.name, 0] = server
        return server

    async def server(self, name: str, copy: int = 0) -> Connection:
        """Returns its running process, which is started if there is none. `copy` 1 is a second process."""
        if (name, copy) not in self._running:
            self._running[name, copy] = await self.start(name)
        return self._running[name, copy]

    async def stop(self, *names: str) -> None:
        servers = [self._running.pop(key) for key in list(self._running) if key[0] in names]
        await asyncio.gather(*(server.stop() for server in servers))

    async def stop_stateful(self) -> None:
        await self.stop(*(name for name, spec in self.draft.specs.items() if spec.stateful))

    async def restore(self, state: State) -> None:
        await self.stop_stateful()
        self.snapshots.restore(state)

    async def final_state(self) -> State:
        await self.stop_stateful()  # They may write as they stop.
        return self.snapshots.take()

    async def call(
        self, step_id: str, results: Mapping[str, CallResult], server: Connection | None = None
    ) -> tuple[CallResult, str | None]:
        """Runs a step. Returns its result, and why it failed if it did."""
        step, name = self.draft.workflow.steps[step_id], self.draft.spec_of(step_id).name
        self.calls += 1
        log.debug("%s: call %d, the step %r", self.draft.workflow.id, self.calls, step_id)
        try:
            outcome = await run_step(step, server or await self.server(name), self.folder, results)
        except BadReference as error:
            outcome = CallResult(is_error=True), str(error)
        except ServerError as error:
            await self.stop(name)
            outcome = CallResult(is_error=True), str(error)
        await self.take_usage()  # So that no trial waits for a quota, or is refused.
        return outcome

    def comparable_text(self, result: CallResult) -> str:
        """All that a result says, as text to compare."""
        media = (block.get("resource", block) for block in result.content)
        encoded = (block.get("data") or block.get("blob") or block.get("uri") for block in media)
        digests = [hashlib.sha256(data.encode()).hexdigest() for data in encoded if data]
        wraps_text = result.structured in (None, {"result": result.text}, {"content": result.text})
        data = [] if wraps_text else [as_text(result.structured)]
        return self.scrub("\n".join([result.text, *digests, *data]))

    def scrub(self, text: str) -> str:
        """Removes the workspace's path, and anything that the user's config gave a server."""
        text = text.replace(str(self.folder), WORKSPACE)
        for spec in self.draft.specs.values():
            tokens = [word for value in spec.headers.values() for word in value.split()]
            options = [word.rpartition("=")[2] for word in spec.args if re.search(r"[\d/]", word)]
            for value in (*spec.env.values(), *tokens, *options, spec.url or ""):
                if len(value) >= MIN_KEY_LENGTH and WORKSPACE not in value:
                    text = text.replace(value, "...")
        return text

    def brief(self, detail: str, length: int = 200) -> str:
        """Shortens a message to one line, with no path of this machine."""
        line = " ".join(_LOCAL_PATH.sub("...", self.scrub(detail[:4000])).split())
        return line if len(line) <= length else f"{line[: length - 3]}..."
