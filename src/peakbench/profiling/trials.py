"""Taking a profile's samples, cold and warm, and reducing them to figures for a tool and a server."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from statistics import median, median_low

from peakbench.cluster import current_node
from peakbench.core.errors import InputError, PeakBenchError
from peakbench.core.input_size import input_mb
from peakbench.core.scratch import scratch_folder
from peakbench.mcp.client import Connection, connect
from peakbench.mcp.results import CallResult, ToolInfo
from peakbench.mcp.steps import failure_in
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.figures import greatest_sample, median_amounts, median_sample, resource_tags
from peakbench.workflow.profiles import InputProfile, ProfileSample, ServerProfile, Start, ToolProfile
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace, fill

REPEATS = 3
MIN_OVERLAP_TRIAL_S = 0.05


class CallFailed(PeakBenchError):
    """The tool answered with an error, so what was measured is not the cost of its work."""


class ProfileTrials:
    """Measures one server, each time on a fresh process."""

    def __init__(self, spec: ServerSpec, workspace: Workspace, timeout_s: float) -> None:
        self._spec, self._workspace, self._timeout_s = spec, workspace, timeout_s
        self.unmeasured: Mapping[str, str] | None = None
        self._possible_error: str | None = None

    async def measure(self, tool: str, given: InputProfile) -> InputProfile:
        starts: list[Start] = []
        cold: list[ProfileSample] = []
        warm: list[ProfileSample] = []
        repeat_error = read_mb = None
        # Processes that share neither files nor a network can start together, which saves time.
        for count in (1, REPEATS - 1) if given.inputs and self._spec.confined else [1] * REPEATS:
            async with AsyncExitStack() as stack:
                servers = await self._start_together(stack, given, count)
                for server in servers:
                    startup_s = server.startup_s if count == 1 else None
                    starts.append(Start(startup_s=startup_s, resident=await server.resident()))
                for server in servers:
                    try:
                        await self._set_up(server, given)
                        if not cold:  # Later, the call's own output may be among the files that it names.
                            read_mb = round(input_mb(fill(given.arguments, server.folder), server.folder), 4)
                        cold.append(await self._sample(server, tool, given, first=not cold))
                        warm.append(await self._sample(server, tool, given, first=False))
                    except CallFailed as error:
                        if not cold:
                            raise
                        repeat_error = str(error)
                    await server.stop()
        taken = {"starts": tuple(starts), "cold": tuple(cold), "warm": tuple(warm), "input_mb": read_mb}
        notes = {"repeat_error": repeat_error, "possible_error": self._possible_error}
        return given.model_copy(update=taken | notes | {"node": current_node.get()})

    async def try_once(self, tool: str, given: InputProfile) -> str:
        """Makes the call once, and says what it cost and what it answered."""
        async with self.fresh_server(given) as server:
            await server.resident()
            await self._set_up(server, given)
            arguments = fill(given.arguments, server.folder)
            read_mb = input_mb(arguments, server.folder)
            result, cost = await server.measure(tool, arguments, self._timeout_s)
            if failure := failure_in(result, arguments, server.folder):
                raise CallFailed(f"the call failed: {_brief(failure)}")
        figures = [f"{read_mb:.3g} MB of input", f"{cost.sample.duration_s:.2f} s"]
        figures += [f"{name} {amount:g}" for name, amount in cost.sample.demand.items() if amount]
        return f"{', '.join(figures)}: {_brief(result.text)}"

    async def _start_together(
        self, stack: AsyncExitStack, given: InputProfile, count: int
    ) -> list[Connection]:
        starts = [
            asyncio.create_task(stack.enter_async_context(self.fresh_server(given))) for _ in range(count)
        ]
        await asyncio.gather(*starts, return_exceptions=True)  # None may go on starting after a failure.
        return [task.result() for task in starts]

    @asynccontextmanager
    async def fresh_server(self, given: InputProfile) -> AsyncIterator[Connection]:
        """Starts a process. If the call has inputs, it does so in a new workspace that holds them."""
        async with AsyncExitStack() as stack:
            workspace = self._workspace
            if given.inputs:
                folder = stack.enter_context(scratch_folder()) / "workspace"
                try:
                    make_inputs(given.inputs, folder)
                except InputError as error:
                    raise CallFailed(str(error)) from None
                workspace = Workspace(folder, memory_method=workspace.memory_method)
                stack.push_async_exit(workspace)
            yield await stack.enter_async_context(await connect(self._spec, workspace))

    async def overlaps(self, tool: str, given: InputProfile) -> bool:
        """Tells whether the server overlaps calls, by sending one call twice at once.

        Served in turn, the first ends in half the time of both. Else they end together, even on one core.
        """

        async def finish() -> float:
            _check(await server.call(tool, fill(given.arguments, server.folder), 2 * self._timeout_s))
            return time.perf_counter()

        async with self.fresh_server(given) as server:
            await self._set_up(server, given)
            await finish()  # A cold cost would fall on the first call alone.
            await server.workspace.take_usage()
            began = time.perf_counter()
            first, second = sorted(end - began for end in await asyncio.gather(finish(), finish()))
        return first > 0.75 * second

    async def _set_up(self, server: Connection, given: InputProfile) -> None:
        for call in given.setup:
            arguments = fill(call.arguments, server.folder)
            _check(await server.call(call.tool, arguments, self._timeout_s), f"its setup call {call.tool}")

    async def _sample(self, server: Connection, tool: str, given: InputProfile, first: bool) -> ProfileSample:
        arguments = fill(given.arguments, server.folder)
        result, cost = await server.measure(tool, arguments, self._timeout_s)
        _check(result)
        # A failure that is reported only in text is a guess, so it does not overrule the user's call.
        failure = failure_in(result, arguments, server.folder)
        if first:
            self._possible_error = _brief(failure) if failure and given.source == "calls" else None
        if failure and not self._possible_error:
            raise CallFailed(f"the call failed: {_brief(failure)}")
        self.unmeasured = cost.unmeasured
        return ProfileSample(
            **cost.sample.model_dump(exclude={"disturbed"}),
            processes=cost.processes or None,
            foreign_cpu_s=cost.foreign_cpu_s,
            disturbed=cost.disturbed,
        )


def overlap_candidate(tools: Mapping[str, ToolProfile]) -> tuple[str, InputProfile] | None:
    """Picks a call that can be repeated: read-only if possible, and as near to half a second as there is."""
    ranked = [
        ((not tool.read_only, max(duration_s / 0.5, 0.5 / duration_s)), name, given)
        for name, tool in tools.items()
        for given in tool.inputs
        if given.warm and not given.repeat_error
        if (duration_s := median_sample(given.warm).duration_s) >= MIN_OVERLAP_TRIAL_S
    ]
    return min(ranked, key=lambda entry: entry[0])[1:] if ranked else None


def _check(result: CallResult, what: str = "the call") -> None:
    if result.is_error:
        raise CallFailed(f"{what} failed: {_brief(result.text)}")


def _brief(text: str) -> str:
    return " ".join(text[:300].split())


def tool_profile(tool: ToolInfo, inputs: Sequence[InputProfile]) -> ToolProfile:
    cold = [sample for given in inputs for sample in given.cold]
    warm = [sample for given in inputs for sample in given.warm]
    typical = median_sample(cold)
    return ToolProfile(
        description=tool.description,
        read_only=tool.read_only,
        **typical.model_dump(exclude={"disturbed"}),
        tags=resource_tags(typical, median_low(sample.processes or 0 for sample in cold)),
        warm=median_sample(warm) if warm else None,
        greatest=greatest_sample(cold + warm),
        inputs=tuple(inputs),
    )


def with_tools(server: ServerProfile, tools: Mapping[str, ToolProfile]) -> ServerProfile:
    """Returns the server's profile with these tools, and its own figures taken from their samples."""
    starts = [start for tool in tools.values() for given in tool.inputs for start in given.starts]
    start_times = [start.startup_s for start in starts if start.startup_s is not None]
    kept = [tool.greatest.retained_mb for tool in tools.values() if tool.greatest]
    figures = {
        "resident": server.resident | median_amounts([start.resident for start in starts]),
        "startup_s": median(start_times) if start_times else server.startup_s,
        "retained_mb": max((size for size in kept if size is not None), default=None),
    }
    return ServerProfile.model_validate(dict(server) | figures | {"tools": tools})
