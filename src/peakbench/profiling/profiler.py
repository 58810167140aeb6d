"""Profiling servers. The profiles file is rewritten after every input, and so is also the state to resume."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from peakbench.core.errors import InputError, suggestion
from peakbench.mcp.client import CALL_TIMEOUT_S, connect
from peakbench.mcp.results import ToolInfo
from peakbench.models.spec import ModelSpec, ModelUnavailable
from peakbench.profiling.calls import INPUTS_PER_TOOL, Ask, ProfileCall, arguments_key, write_inputs
from peakbench.profiling.figures import sum_up_server, sum_up_tool
from peakbench.profiling.trials import CallFailed, ProfileTrials, overlap_candidate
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
    ask: Ask | None = None
    """A model, which writes the inputs that `calls` lacks."""
    allowed: Collection[tuple[str, str]] = ()
    """Each server and tool for which it may do so although the tool is not marked read-only."""
    fresh: bool = False
    timeout_s: float = CALL_TIMEOUT_S


async def profile(plan: ProfilePlan, say: Callable[[str], None]) -> Profiles:
    """A server or a call that fails is listed in `failures`, and the others go on."""
    run = _Run(plan, say)
    async with Workspace(plan.folder, memory_method=run.memory_method) as workspace:
        listed = await run.list_tools(workspace)
        run.save()
        for name, tools in listed.items():
            await run.profile_server(
                name, tools, ProfileTrials(plan.servers[name], workspace, plan.timeout_s)
            )
    return run.save()


async def profile_with(plan: ProfilePlan, model: ModelSpec | None, say: Callable[[str], None]) -> Profiles:
    if model is None:
        return await profile(plan, say)
    from peakbench.models.client import ModelClient  # Slow to import.

    async with ModelClient(model) as client:

        async def ask(messages: Sequence[Mapping[str, str]]) -> str:
            return (await client.complete(messages)).text

        return await profile(replace(plan, ask=ask), say)


class _Run:
    def __init__(self, plan: ProfilePlan, say: Callable[[str], None]) -> None:
        self.plan, self.say = plan, say
        earlier = _profiles_to_resume(plan)
        self.servers = dict(earlier.servers) if earlier else {}
        self.memory_method = earlier.memory_method if earlier else MEMORY_METHOD
        if self.memory_method != MEMORY_METHOD:
            say(f"note: {plan.out} holds resident sizes, so new figures are too; --fresh measures all anew")
        self.failures: list[ProfileFailure] = []

    def save(self) -> Profiles:
        profiles = Profiles(
            machine=describe_machine(),
            method=describe_method(self.memory_method),
            memory_method=self.memory_method,
            servers=self.servers,
            failures=tuple(self.failures),
        )
        write_profiles(self.plan.out, profiles)
        return profiles

    async def list_tools(self, workspace: Workspace) -> dict[str, dict[str, ToolInfo]]:
        """Starts every server once, so that a misspelt tool is refused before any call is made."""
        listed = {}
        for name, spec in self.plan.servers.items():
            try:
                async with await connect(spec, workspace) as server:
                    listed[name] = server.tools
                    new = ServerProfile(
                        identity=spec.identity, resident=await server.resident(), startup_s=server.startup_s
                    )
            except ServerError as error:
                self._fail(name, None, error)
                continue
            if self.plan.fresh or name not in self.servers or self.servers[name].identity != spec.identity:
                self.servers[name] = new
        named = [(call.server, call.tool) for call in self.plan.calls]
        named += [(call.server, each.tool) for call in self.plan.calls for each in call.setup]
        for name, tool in (*named, *self.plan.allowed):
            if name in listed and tool not in listed[name]:
                raise InputError(f"the server {name!r} has no tool {tool!r}{suggestion(tool, listed[name])}")
        return listed

    async def profile_server(self, name: str, tools: Mapping[str, ToolInfo], trials: ProfileTrials) -> None:
        given: dict[str, list[InputProfile]] = {}
        for call in self.plan.calls:
            if call.server == name:
                given.setdefault(call.tool, []).append(
                    InputProfile(arguments=call.arguments, setup=call.setup)
                )
        open_to_model = [tool for tool in tools if tools[tool].read_only or (name, tool) in self.plan.allowed]
        wanted = dict.fromkeys([*given, *(open_to_model if self.plan.ask else [])])
        if self.plan.ask and (left := [tool for tool in tools if tool not in wanted]):
            self.say(f"{name}: not marked read-only, so left out unless --tool names them: {', '.join(left)}")
        for tool in wanted:
            await self._profile_tool(name, tools[tool], given.get(tool, []), tool in open_to_model, trials)
        # Tools that an earlier run measured were not named in this one, so they are not called now.
        candidate = overlap_candidate(
            {n: tool for n, tool in self.servers[name].tools.items() if n in wanted}
        )
        if candidate and self.servers[name].overlaps_calls is None:
            try:
                self._note(name, overlaps_calls=await trials.overlaps(*candidate), overlap_tool=candidate[0])
            except (CallFailed, ServerError) as error:
                self.say(f"{name}: could not tell whether it overlaps calls: {error}")

    async def _profile_tool(
        self, name: str, tool: ToolInfo, given: list[InputProfile], open_to_model: bool, trials: ProfileTrials
    ) -> None:
        earlier = self.servers[name].tools.get(tool.name)
        known = {_key(each): each for each in earlier.inputs} if earlier else {}
        wanted = {_key(each): each for each in given}
        ask = self.plan.ask if open_to_model else None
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
        tools = self.servers[name].tools | {tool.name: sum_up_tool(tool, inputs)}
        self.servers[name] = server = sum_up_server(self.servers[name], tools)
        self._note(name, unmeasured=server.unmeasured if trials.unmeasured is None else trials.unmeasured)

    def _note(self, name: str, **facts: object) -> None:
        self.servers[name] = self.servers[name].model_copy(update=facts)
        self.save()

    def _fail(self, name: str, tool: str | None, error: object) -> None:
        self.failures.append(ProfileFailure(server=name, tool=tool, error=str(error)))
        self.say(f"{name}/{tool}: {error}" if tool else str(error))


def _key(given: InputProfile) -> str:
    return arguments_key(given.model_dump(mode="json", include={"arguments", "setup"}))


def read_earlier(out: Path) -> Profiles | None:
    if out.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{out}: profiles are written as JSON; choose a name that ends in .json")
    if not out.exists() or not out.stat().st_size:
        return None
    try:
        return read_profiles(out)
    except InputError as error:
        raise InputError(f"{error}\n{out} is not a profiles file, so it is left as it is") from None


def _profiles_to_resume(plan: ProfilePlan) -> Profiles | None:
    """The earlier figures that new ones may join. One file never mixes machines or memory methods."""
    if (earlier := read_earlier(plan.out)) is None:
        return None
    if earlier.machine == describe_machine():
        # --fresh changes the method only where that loses no other server's figures.
        replaced = plan.fresh and earlier.servers.keys() <= plan.servers.keys()
        return None if replaced and earlier.memory_method != MEMORY_METHOD else earlier
    if not plan.fresh:
        cause = (
            f"was measured on another machine ({earlier.machine})" if earlier.machine else "was not measured"
        )
        raise InputError(f"{plan.out} {cause}; choose another --out, or replace it with --fresh")
    return None
