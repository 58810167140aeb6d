"""Profiling on a cluster: each server on a node of its own, and the file rewritten as each comes back."""

from collections.abc import Callable
from dataclasses import replace

from peakbench.cluster import Cluster
from peakbench.core.errors import InputError
from peakbench.profiling.profiler import ProfilePlan, Profiler, read_earlier
from peakbench.workflow.profiles import Profiles, write_profiles


async def profile_on(cluster: Cluster, plan: ProfilePlan, say: Callable[[str], None]) -> Profiles:
    """Does what `profile` does, on the cluster's nodes, which must be alike."""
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
