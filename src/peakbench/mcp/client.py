"""A connection to one server: its tools, its calls, and what they cost."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any, Self

from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from pydantic import ValidationError

from peakbench.core.errors import first_fault
from peakbench.mcp.results import CallResult, ToolInfo
from peakbench.mcp.transport import Pipes, http_streams
from peakbench.system.call_cost import CallSampler, Measurement, time_only
from peakbench.system.meter import why_time_only
from peakbench.system.process import ServerError, ServerProcess
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace

CALL_TIMEOUT_S = 300.0
FLUSH_S = 0.5


async def connect(spec: ServerSpec, workspace: Workspace) -> "Connection":
    """Starts a fresh process of a local server, or opens a session with a remote one."""
    process = None if spec.remote else await workspace.spawn(spec)
    connection = Connection(spec, workspace, process)
    try:
        await connection._open()
    except BaseException:
        await connection._close(0)
        raise
    return connection


class Connection:
    """Any task may use or stop it, because the SDK's client lives in a task of its own."""

    def __init__(self, spec: ServerSpec, workspace: Workspace, process: ServerProcess | None) -> None:
        self.spec, self.process = spec, process
        self.tools: dict[str, ToolInfo] = {}
        self.startup_s = 0.0
        self._workspace = workspace
        self._pipes = Pipes(process) if process else None
        self._unseen = why_time_only(spec)
        self._sampler: CallSampler | None = None
        if process and not self._unseen:
            self._sampler = CallSampler(process.pid, process.wrappers, workspace.memory_method)
        self._ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._closing = asyncio.Event()
        self._fault: BaseException | None = None
        self._session = asyncio.create_task(self._hold_session())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def call(
        self, tool: str, arguments: Mapping[str, Any], timeout_s: float = CALL_TIMEOUT_S
    ) -> CallResult:
        """A server that hangs is stopped, since it may ignore a cancel and go on working."""
        return _plain(await self._call(tool, arguments, timeout_s))

    async def resident(self) -> dict[str, float]:
        """The idle size at the first asking, which must come before any call."""
        return await self._sampler.settle() if self._sampler else {}

    async def measure(
        self, tool: str, arguments: Mapping[str, Any], timeout_s: float = CALL_TIMEOUT_S
    ) -> tuple[CallResult, Measurement]:
        """Nothing else may run on this server, or draw on the workspace's quotas, meanwhile."""
        if not (self._sampler and self._pipes):
            began = time.perf_counter()
            answer = await self._call(tool, arguments, timeout_s)
            return _plain(answer), time_only(time.perf_counter() - began, self._unseen)
        await self._sampler.settle()  # What an earlier call left running is not this one's cost.
        await self._workspace.take_usage()
        with self._sampler.sampling():
            answer = await self._call(tool, arguments, timeout_s)
        duration_s = self._pipes.answered_at - self._pipes.asked_at
        units = await self._workspace.take_usage()
        units.pop("refused", None)
        return _plain(answer), self._sampler.result(duration_s, units)

    async def stop(self) -> None:
        """A server that may hold open files gets a moment to close them."""
        await self._close(FLUSH_S if self.spec.stateful else 0)

    async def _open(self) -> None:
        began, limit_s = time.perf_counter(), self.spec.startup_timeout_s
        waits: list[asyncio.Future[Any]] = [self._ready, self._session]
        await asyncio.wait(waits, timeout=limit_s, return_when=asyncio.FIRST_COMPLETED)
        if not self._ready.done():
            raise await self._failure("at start", None if self._session.done() else limit_s)
        self.startup_s = time.perf_counter() - began
        self._workspace.closers.add(self._leave)

    async def _hold_session(self) -> None:
        try:
            streams = self._pipes.streams() if self._pipes else http_streams(self.spec)
            async with Client(streams, mode="legacy") as client:
                self.tools = await _list_tools(client)
                self._ready.set_result(client)
                await self._closing.wait()
        except Exception as error:
            self._fault = error

    async def _call(self, tool: str, arguments: Mapping[str, Any], timeout_s: float) -> types.CallToolResult:
        # Not `call_tool`, which would check the result against its schema at our expense.
        request = types.CallToolRequest(
            params=types.CallToolRequestParams(name=tool, arguments=dict(arguments))
        )
        if self._session.done():
            raise await self._failure(f"before {tool}")
        try:
            async with asyncio.timeout(timeout_s):
                return await self._ready.result().session.send_request(request, types.CallToolResult)
        except TimeoutError:
            raise await self._failure(f"during {tool}", timeout_s) from None
        except ConnectionClosedError as error:
            self._fault = self._fault or error
            raise await self._failure(f"during {tool}") from None
        except (MCPError, ValidationError) as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)

    async def _failure(self, when: str, timeout_s: float | None = None) -> ServerError:
        fault = self._fault and first_fault(self._fault)
        if self.process and (fault is None or isinstance(fault, ConnectionClosedError)):
            return await self.process.failure(when, timeout_s)
        cause = (
            f"failed {when}: {fault}" if timeout_s is None else f"gave no answer in {timeout_s:g} s {when}"
        )
        return ServerError(self.spec.name, cause, stderr=self.process.stderr if self.process else "")

    async def _close(self, grace_s: float) -> None:
        self._closing.set()
        if self.process:
            await self.process.stop(grace_s)
        await self._leave()

    async def _leave(self) -> None:
        self._workspace.closers.discard(self._leave)
        self._closing.set()
        if self._ready.done():
            await asyncio.wait([self._session], timeout=2)
        self._session.cancel()


async def _list_tools(client: Client) -> dict[str, ToolInfo]:
    tools: dict[str, ToolInfo] = {}
    cursor = None
    while client.server_capabilities.tools is not None:
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            read_only = bool(tool.annotations and tool.annotations.read_only_hint)
            tools[tool.name] = ToolInfo(tool.name, tool.description or "", tool.input_schema, read_only)
        if (cursor := page.next_cursor) is None:  # An empty cursor is a cursor.
            break
    return tools


def _plain(result: types.CallToolResult) -> CallResult:
    blocks = [block.model_dump(by_alias=True, exclude_none=True) for block in result.content]
    return CallResult(blocks, result.structured_content, result.is_error)
