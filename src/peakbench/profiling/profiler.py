"""Profiling servers. The profiles file is rewritten after every input, and so is also the state to resume."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from peakbench.cluster import Cluster
from peakbench.core.errors import InputError, suggestion
from peakbench.mcp.client import CALL_TIMEOUT_S
from peakbench.mcp.results import ToolInfo
from peakbench.models.client import ModelClient
from peakbench.models.spec import Ask, ModelSpec, ModelUnavailable
from peakbench.profiling.calls import INPUTS_PER_TOOL, ProfileCall, arguments_key, write_inputs
from peakbench.profiling.trials import CallFailed, ProfileTrials, overlap_candidate, tool_profile, with_tools
from peakbench.system.machine import describe_machine
from peakbench.system.process import ServerError
from peakbench.system.process_tree import MEMORY_METHOD
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.measurement import describe_method
from peakbench.workflow.profiles import (
    InputProfile,
    ProfileFailure,
    Profiles,
    ServerProfile,
    read_profiles,
    write_profiles,
)
from peakbench.workspace.workspace import Workspace

MODEL_ROUNDS = 2


@dataclass(frozen=True)
class ProfilePlan:
    servers: Mapping[str, ServerSpec]
    calls: Sequence[ProfileCall]
    folder: Path
    """The servers' workspace."""
    out: Path
    model: ModelSpec | None = None
    """A model that writes the inputs which `calls` lacks."""
    allowed: Collection[tuple[str, str]] = ()
    """Each server and tool for which it may do so although the tool is not marked read-only."""
    fresh: bool = False
    timeout_s: float = CALL_TIMEOUT_S


async def profile(plan: ProfilePlan, say: Callable[[str], None]) -> Profiles:
    """Profiles on this machine. A server or a call that fails is listed in `failures`; the others go on."""
    return await Profiler(plan, read_earlier(plan), say, partial(write_profiles, plan.out)).run()


async def try_calls(
    servers: Mapping[str, ServerSpec],
    calls: Sequence[ProfileCall],
    timeout_s: float,
    say: Callable[[str], None],
) -> int:
    """Makes each call once, at its smallest size, and stores nothing. Returns how many failed."""
    failed = 0
    async with Workspace(Path.cwd()) as workspace:
        for call in calls:
            trials = ProfileTrials(servers[call.server], workspace, timeout_s)
            try:
                outcome = await trials.try_once(call.tool, call.at_each_size()[0])
            except (CallFailed, ServerError) as error:
                outcome, failed = f"FAILED: {error}", failed + 1
            say(f"{call.server}/{call.tool}: {outcome}")
    return failed


def read_earlier(plan: ProfilePlan) -> Profiles | None:
    """Reads the figures that the output file holds already, unless the plan replaces them whole."""
    if plan.out.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{plan.out}: profiles are written as JSON; choose a name that ends in .json")
    if not plan.out.exists() or not plan.out.stat().st_size:
        return None
    try:
        earlier = read_profiles(plan.out)
    except InputError as error:
        raise InputError(f"{error}\n{plan.out} is not a profiles file, so it is left as it is") from None
    # One file never mixes memory methods, so --fresh changes the method only if it measures every server.
    replaced = plan.fresh and earlier.servers.keys() <= plan.servers.keys()
    return None if replaced and earlier.memory_method != MEMORY_METHOD else earlier


class Profiler:
    """Measures what a plan names and the `earlier` profiles lack. It calls `save` after every input."""

    def __init__(
        self,
        plan: ProfilePlan,
        earlier: Profiles | None,
        say: Callable[[str], None],
        save: Callable[[Profiles], None] = lambda _: None,
    ) -> None:
        if earlier and earlier.machine != describe_machine():
            if not plan.fresh:
                place = earlier.machine and f"was measured on another machine ({earlier.machine})"
                cause = f"{plan.out} {place or 'was not measured'}"
                raise InputError(f"{cause}; choose another --out, or replace it with --fresh")
            earlier = None
        self.plan, self.say, self._write = plan, say, save
        self.servers = dict(earlier.servers) if earlier else {}
        self.failures: list[ProfileFailure] = []
        self._method = earlier.memory_method if earlier else MEMORY_METHOD
        self._ask: Ask | None = None
        if self._method != MEMORY_METHOD:
            say(f"note: {plan.out} holds resident sizes, so new figures are too; --fresh measures all anew")

    async def run(self) -> Profiles:
        async with AsyncExitStack() as stack:
            if self.plan.model:
                self._ask = (await stack.enter_async_context(ModelClient(self.plan.model))).complete
            workspace = Workspace(self.plan.folder, memory_method=self._method)
            stack.push_async_exit(workspace)
            listed = await self._list_tools(workspace)
            self._save()
            for name, tools in listed.items():
                trials = ProfileTrials(self.plan.servers[name], workspace, self.plan.timeout_s)
                await self._profile_server(name, tools, trials)
        return self._save()

    def _save(self) -> Profiles:
        profiles = Profiles(
            machine=describe_machine(),
            method=describe_method(self._method),
            memory_method=self._method,
            servers=self.servers,
            failures=tuple(self.failures),
        )
        self._write(profiles)
        return profiles

    async def _list_tools(self, workspace: Workspace) -> dict[str, dict[str, ToolInfo]]:
        """Starts every server once, so that a misspelt tool is refused before any call is made."""
        listed = {}
        for name, spec in self.plan.servers.items():
            first = next((call.at_each_size()[0] for call in self.plan.calls if call.server == name), None)
            trials = ProfileTrials(spec, workspace, self.plan.timeout_s)
            try:
                async with trials.fresh_server(first or InputProfile()) as server:
                    listed[name] = server.tools
                    profile = ServerProfile(resident=await server.resident(), startup_s=server.startup_s)
            except (CallFailed, ServerError) as error:
                self._fail(name, None, error)
                continue
            if (
                not self.plan.fresh
                and (known := self.servers.get(name))
                and known.identity in spec.identities
            ):
                profile = known
            self.servers[name] = profile.model_copy(update={"identity": spec.identity})
        named = [(call.server, call.tool) for call in self.plan.calls]
        named += [(call.server, each.tool) for call in self.plan.calls for each in call.setup]
        for name, tool in (*named, *self.plan.allowed):
            if name in listed and tool not in listed[name]:
                raise InputError(f"the server {name!r} has no tool {tool!r}{suggestion(tool, listed[name])}")
        return listed

    async def _profile_server(self, name: str, tools: Mapping[str, ToolInfo], trials: ProfileTrials) -> None:
        calls = [call for call in self.plan.calls if call.server == name]
        open_to_model = [tool for tool in tools if tools[tool].read_only or (name, tool) in self.plan.allowed]
        wanted = dict.fromkeys([*(call.tool for call in calls), *(open_to_model if self._ask else [])])
        if self._ask and (left := [tool for tool in tools if tool not in wanted]):
            self.say(f"{name}: not marked read-only, so left out unless --tool names them: {', '.join(left)}")
        for tool in wanted:
            given = [each for call in calls if call.tool == tool for each in call.at_each_size()]
            ask = self._ask if tool in open_to_model else None
            await self._profile_tool(name, tools[tool], given, ask, trials)
        # A tool that only an earlier run named may not be called now.
        measured = {tool: found for tool, found in self.servers[name].tools.items() if tool in wanted}
        if self.servers[name].overlaps_calls is None and (candidate := overlap_candidate(measured)):
            try:
                self._note(name, overlaps_calls=await trials.overlaps(*candidate), overlap_tool=candidate[0])
            except (CallFailed, ServerError) as error:
                self.say(f"{name}: could not tell whether it overlaps calls: {error}")

    async def _profile_tool(
        self, name: str, tool: ToolInfo, given: list[InputProfile], ask: Ask | None, trials: ProfileTrials
    ) -> None:
        earlier = self.servers[name].tools.get(tool.name)
        known = {_key(each): each for each in earlier.inputs} if earlier else {}
        wanted = {_key(each): each for each in given}
        done = [each for key, each in known.items() if key in wanted or (ask and each.source == "model")]
        tried = {arguments_key(each.arguments): "worked" for each in done}

        async def measure(each: InputProfile) -> None:
            self.say(f"{name}/{tool.name}: measuring input {len(done) + 1}")
            try:
                done.append(await trials.measure(tool.name, each))
            except (CallFailed, ServerError) as error:
                tried[arguments_key(each.arguments)] = str(error)
                if each.source == "calls":
                    self._fail(name, tool.name, error)
            else:
                tried[arguments_key(each.arguments)] = "worked"
                self._keep(name, tool, done, trials)

        for key, each in wanted.items():
            if key not in known:
                await measure(each)
        try:
            for _ in range(MODEL_ROUNDS):
                if ask and (count := INPUTS_PER_TOOL - len(done)) > 0:
                    for each in await write_inputs(ask, tool, self.plan.folder, count, tried):
                        await measure(each)
        except ModelUnavailable as error:
            self._fail(name, tool.name, error)
        else:
            if not done and not given:
                last = [*tried.values()][-1] if tried else "its replies held none"
                self._fail(name, tool.name, f"no input that the model wrote worked: {last}")
        if done:
            self._keep(name, tool, done, trials)

    def _keep(self, name: str, tool: ToolInfo, inputs: list[InputProfile], trials: ProfileTrials) -> None:
        tools = self.servers[name].tools | {tool.name: tool_profile(tool, inputs)}
        self.servers[name] = server = with_tools(self.servers[name], tools)
        self._note(name, unmeasured=server.unmeasured if trials.unmeasured is None else trials.unmeasured)

    def _note(self, name: str, **facts: object) -> None:
        self.servers[name] = self.servers[name].model_copy(update=facts)
        self._save()

    def _fail(self, name: str, tool: str | None, error: object) -> None:
        self.failures.append(ProfileFailure(server=name, tool=tool, error=str(error)))
        self.say(f"{name}/{tool}: {error}" if tool else str(error))


def _key(given: InputProfile) -> str:
    return arguments_key(given.model_dump(mode="json", include={"arguments", "setup", "inputs"}))


async def profile_on(cluster: Cluster, plan: ProfilePlan, say: Callable[[str], None]) -> Profiles:
    """Profiles each server on a node of its own. The nodes must be alike."""
    earlier, kept = read_earlier(plan), None
    jobs = ((replace(plan, servers={name: spec}), earlier) for name, spec in plan.servers.items())
    async for done in cluster.map(_profile_on_node, jobs):
        found, lines = done.result
        for line in lines:
            say(line)
        if kept and found.machine != kept.machine:
            cause = f"the nodes differ: one has {kept.machine}, and another {found.machine}"
            raise InputError(f"{cause}; {plan.out} can hold figures from only one kind of machine")
        if kept:
            measured = {name: server for name, server in found.servers.items() if name in done.job[0].servers}
            merged = {"servers": kept.servers | measured, "failures": kept.failures + found.failures}
            found = kept.model_copy(update=merged)
        write_profiles(plan.out, kept := found)
    return kept or Profiles(servers={})


async def _profile_on_node(job: tuple[ProfilePlan, Profiles | None]) -> tuple[Profiles, list[str]]:
    """Returns the earlier profiles with one server's new figures, and the lines to show."""
    plan, earlier = job
    if not plan.folder.is_dir():
        raise InputError(f"there is no folder {plan.folder}; the calls' workspace must be on every node")
    lines: list[str] = []
    return await Profiler(plan, earlier, lines.append).run(), lines
