"""A connection to one server, for commands that call its tools themselves and measure what they cost."""

import asyncio
from collections.abc import Mapping
from typing import Any, Self

from peakbench.mcp import stateless
from peakbench.mcp.listings import TOOLS
from peakbench.mcp.raw_client import OWN_HELLO, RawClient
from peakbench.mcp.results import CallResult, ToolInfo
from peakbench.mcp.rpc import INVALID_REQUEST, ROOTS, Message, RpcError, list_in, notification, part, response
from peakbench.system.call_cost import CallSampler, Measurement, time_only
from peakbench.system.meter import why_time_only
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from peakbench.workspace.workspace import Workspace

CALL_TIMEOUT_S = 300.0
# A server with a session is offered no roots, since it would put them in place of its configured folders.
_STATELESS_CAPABILITIES: Message = {"roots": {}, "elicitation": {}}


async def connect(spec: ServerSpec, workspace: Workspace) -> "Connection":
    """Start a fresh process of a local server, or open a session with a remote one."""
    connection = Connection(spec, workspace)
    await connection.connect()
    return connection


class Connection(RawClient):
    """Nobody is there to be asked, so requests for input are answered from the server's spec."""

    def __init__(self, spec: ServerSpec, workspace: Workspace) -> None:
        super().__init__(spec, workspace)
        self.workspace, self.folder = workspace, workspace.folder
        self.tools: dict[str, ToolInfo] = {}
        self.sampler: CallSampler | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def connect(self) -> None:
        """Start the server, or open a session with it. Its `process` can be read meanwhile."""
        spec, workspace = self.spec, self.workspace
        capabilities: Message = {"elicitation": {}} if spec.answers else {}
        await self.open(
            OWN_HELLO | {"protocolVersion": stateless.STATELESS_VERSION, "capabilities": capabilities}
        )
        if (process := self.process) and not why_time_only(spec):
            self.sampler = CallSampler(process.pid, process.wrappers, workspace.memory_method)
        workspace.closers.add(self.stop)

    async def call(
        self, tool: str, arguments: Mapping[str, Any], timeout_s: float = CALL_TIMEOUT_S
    ) -> CallResult:
        """Call a tool. A server that hangs is stopped, since it may ignore a cancel and go on working."""
        return (await self._timed_call(tool, arguments, timeout_s))[0]

    async def resident(self) -> dict[str, float]:
        """Return the idle size as it was at the first asking, which must come before any call."""
        return await self.sampler.settle() if self.sampler else {}

    async def measure(
        self, tool: str, arguments: Mapping[str, Any], timeout_s: float = CALL_TIMEOUT_S
    ) -> tuple[CallResult, Measurement]:
        """Call a tool and measure it. Nothing else may use this server or the workspace's quotas then."""
        if not self.sampler:
            result, duration_s = await self._timed_call(tool, arguments, timeout_s)
            return result, time_only(duration_s, why_time_only(self.spec))
        await self.sampler.settle()  # What an earlier call left running is not this one's cost.
        await self._workspace.take_usage()
        with self.sampler.sampling():
            result, duration_s = await self._timed_call(tool, arguments, timeout_s)
        units = await self._workspace.take_usage()
        units.pop("refused", None)
        return result, self.sampler.result(duration_s, units)

    async def stop(self) -> None:
        self._workspace.closers.discard(self.stop)
        await super().stop()

    async def prepare(self) -> None:
        if self.stateless:
            self.hello = self.hello | {"capabilities": _STATELESS_CAPABILITIES}
        answer = await self.fetch_list(TOOLS) if self.offers("tools") else {}
        if error := part(answer, "error"):
            raise ServerError(self.spec.name, f"could not list its tools: {error.get('message')}")
        self.tools = {tool["name"]: ToolInfo.of(tool) for tool in list_in(part(answer, "result"), "tools")}

    def hear(self, message: Message) -> None:
        if "id" in message:
            try:
                self.link.send(response(message["id"], {"result": self._input_for(message)}))
            except RpcError as error:
                self.link.send(response(message["id"], error.answer))

    async def _timed_call(
        self, tool: str, arguments: Mapping[str, Any], timeout_s: float
    ) -> tuple[CallResult, float]:
        request = notification("tools/call", {"name": tool, "arguments": dict(arguments)})
        sent_at: list[float] = []

        async def send(message: Message) -> Message:
            answer = self.begin(message)[1]
            sent_at.append(self.link.sent_at)
            return await answer

        async def supply(question: Message) -> Message:
            return self._input_for(question)

        self.when = f"during {tool}"
        try:
            async with asyncio.timeout(timeout_s):
                answer = await stateless.supplying_input(request, send, supply)
        except TimeoutError:
            raise await self.link.failure(f"during {tool}", timeout_s) from None
        except RpcError as error:
            answer = error.answer
        self.when = f"after {tool}"
        return CallResult.of(answer), max(self.link.received_at - sent_at[0], 0)

    def _input_for(self, question: Message) -> Message:
        """Answer a request for input, or raise RpcError: a call that was refused its input does no work."""
        method, params = question.get("method"), part(question, "params")
        if method == ROOTS and self.stateless:
            return {"roots": [{"uri": self._workspace.folder.resolve().as_uri()}]}
        if method != "elicitation/create":
            raise RpcError(
                INVALID_REQUEST, f"the tool needs {method} from its client, which nobody can answer"
            )
        form = part(params, "requestedSchema")
        fields, given = part(form, "properties"), self.spec.answers
        content = {name: given.get(name, part(fields, name).get("default")) for name in fields}
        if not fields.keys() & given.keys() or None in map(content.get, list_in(form, "required")):
            advice = f'; give {", ".join(fields)} under "peakbench": {{"answers": {{...}}}} in its entry'
            cause = f"the tool asks its user {params.get('message')!r}"
            raise RpcError(INVALID_REQUEST, cause + (advice if fields else ", which nobody can answer"))
        return {"action": "accept", "content": {k: v for k, v in content.items() if v is not None}}
