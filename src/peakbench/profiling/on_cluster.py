"""Profiling on a cluster: each server on a node of its own, and the file rewritten as each comes back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from peakbench.cluster import Cluster
from peakbench.core.errors import InputError
from peakbench.core.scratch import scratch_folder
from peakbench.models.spec import ModelSpec
from peakbench.profiling.profiler import ProfilePlan, profile_with, read_earlier
from peakbench.system.machine import describe_machine
from peakbench.workflow.profiles import Profiles, ServerProfile, write_profiles


@dataclass(frozen=True)
class _Order:
    plan: ProfilePlan
    """For one server."""
    model: ModelSpec | None
    earlier: Profiles | None


async def profile_on(
    cluster: Cluster, plan: ProfilePlan, model: ModelSpec | None, say: Callable[[str], None]
) -> Profiles:
    earlier = read_earlier(plan.out)
    kept = (earlier or Profiles(servers={})).model_copy(update={"failures": ()})
    if earlier and not earlier.machine and not plan.fresh:
        raise InputError(f"{plan.out} was not measured; choose another --out, or replace it with --fresh")

    def orders() -> Iterator[_Order]:
        for name, spec in plan.servers.items():
            calls = [call for call in plan.calls if call.server == name]
            allowed = [one for one in plan.allowed if one[0] == name]
            own = {name: kept.servers[name]} if name in kept.servers else {}
            so_far = kept.model_copy(update={"servers": own, "failures": ()}) if kept.machine else None
            yield _Order(replace(plan, servers={name: spec}, calls=calls, allowed=allowed), model, so_far)

    replaceable = plan.fresh or not earlier
    async for done in cluster.map(_profile_server, orders()):
        found, lines = done.result
        for line in lines:
            say(line)
        if (found.machine, found.memory_method) != (kept.machine, kept.memory_method):
            if not replaceable:
                raise _unlike(plan, kept.machine, found.machine)
            kept = found.model_copy(update={"servers": {}, "failures": ()})
        replaceable = False
        servers = {
            name: _marked(server, kept.servers.get(name), done.node) for name, server in found.servers.items()
        }
        news = {"servers": kept.servers | servers, "failures": (*kept.failures, *found.failures)}
        write_profiles(plan.out, kept := kept.model_copy(update=news))
    return kept


async def _profile_server(order: _Order) -> tuple[Profiles, list[str]]:
    plan, earlier = order.plan, order.earlier
    if not plan.folder.is_dir():
        raise InputError(f"there is no folder {plan.folder}; the calls' workspace must be on every node")
    if earlier and earlier.machine != describe_machine() and not plan.fresh:
        raise _unlike(plan, earlier.machine, describe_machine())
    lines: list[str] = []
    with scratch_folder() as folder:
        if earlier:
            write_profiles(folder / "profiles.json", earlier)
        return await profile_with(
            replace(plan, out=folder / "profiles.json"), order.model, lines.append
        ), lines


def _unlike(plan: ProfilePlan, first: str, second: str) -> InputError:
    cause = f"{plan.out} holds figures from one kind of machine ({first}), and a node is another ({second})"
    return InputError(f"{cause}; use nodes that are alike, and another --out or --fresh")


def _marked(server: ServerProfile, before: ServerProfile | None, node: str | None) -> ServerProfile:
    """With the node's name on each input that it measured."""
    old = [one for tool in before.tools.values() for one in tool.inputs] if before else []
    tools = {}
    for name, tool in server.tools.items():
        inputs = tuple(one if one in old else one.model_copy(update={"node": node}) for one in tool.inputs)
        tools[name] = tool.model_copy(update={"inputs": inputs})
    return server.model_copy(update={"tools": tools})
