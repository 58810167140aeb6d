"""A draft's workspace and servers, which can be put back in any earlier state."""

import asyncio
import hashlib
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
from peakbench.workflow.references import BadReference, as_text
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace

MAX_PARALLEL_STARTS = 2
_LOCAL_PATH = re.compile(r"(?<![\w}.~-])(?<!:/)/(?:[\w.@+=-]+/)+[\w.@+=-]*")


@asynccontextmanager
async def open_workspace(draft: Draft) -> AsyncIterator["RestorableWorkspace"]:
    """A temporary workspace that holds the draft's inputs."""
    with scratch_folder() as scratch:
        await asyncio.to_thread(make_inputs, draft.workflow.inputs, scratch / "workspace")
        async with RestorableWorkspace(draft, scratch / "workspace", Blobs(scratch / "blobs")) as workspace:
            yield workspace


class RestorableWorkspace(Workspace):
    """Runs a draft's steps. A stateless server is reused; a stateful one starts anew after each `restore`."""

    def __init__(self, draft: Draft, folder: Path, blobs: Blobs) -> None:
        super().__init__(folder)
        self.draft, self.blobs = draft, blobs
        self.snapshots = Snapshots(self.folder, blobs)
        self.tools: dict[str, dict[str, ToolInfo]] = {}
        self.calls = self.starts = 0
        self._running: dict[str, Connection] = {}
        self._second_processes: dict[str, Connection] = {}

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
        waiting = list(enumerate(names))
        started: dict[int, Connection] = {}

        async def work() -> None:
            while waiting:
                number, name = waiting.pop(0)
                started[number] = await self.start(name)

        for ended in await asyncio.gather(
            *(work() for _ in range(MAX_PARALLEL_STARTS)), return_exceptions=True
        ):
            if isinstance(ended, BaseException):
                raise ended
        return [started[number] for number in sorted(started)]

    async def start_stateless(self) -> None:
        """Call it before the first snapshot, which must hold any file that they make as they start."""
        names = [name for name, spec in self.draft.specs.items() if not spec.stateful]
        self._running |= zip(names, await self.start_many(names), strict=True)

    async def server(self, name: str) -> Connection:
        """Its running process, which is started if there is none."""
        if name not in self._running:
            self._running[name] = await self.start(name)
        return self._running[name]

    async def second_process(self, name: str) -> Connection:
        """A second process of the same server."""
        if name not in self._second_processes:
            self._second_processes[name] = await self.start(name)
        return self._second_processes[name]

    async def stop(self, *names: str) -> None:
        pools = (self._running, self._second_processes)
        await asyncio.gather(*(pool.pop(name).stop() for pool in pools for name in names if name in pool))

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
        """The step's result, and why it failed if it did."""
        step, name = self.draft.workflow.steps[step_id], self.draft.spec_of(step_id).name
        self.calls += 1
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
