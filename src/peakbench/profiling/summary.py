"""Profiles as a few lines for a terminal."""

from collections.abc import Collection, Iterator

from peakbench.profiling.calls import INPUTS_PER_TOOL
from peakbench.workflow.figures import median_sample
from peakbench.workflow.profiles import Profiles, ServerProfile, ToolProfile

_OVERLAP = {True: "overlaps calls", False: "serves one call at a time", None: "overlap unknown"}


def summary(profiles: Profiles, names: Collection[str]) -> Iterator[str]:
    servers = {name: server for name, server in profiles.servers.items() if name in names}
    for name, server in servers.items():
        idle = (
            f"{server.resident['memory_mb']:.0f} MB idle" if "memory_mb" in server.resident else "time only"
        )
        yield f"{name}: {idle}, {_OVERLAP[server.overlaps_calls]}"
        yield from _table(server)
        for tool, profile in server.tools.items():
            yield from _cost_by_size(tool, profile)
    tools = [(f"{name}/{n}", tool) for name, server in servers.items() for n, tool in server.tools.items()]
    inputs = [(name, given) for name, tool in tools for given in tool.inputs]
    samples = [sample for _, given in inputs for sample in (*given.cold, *given.warm)]
    for name, given in inputs:
        if given.possible_error:
            yield f"note: {name} may have failed, and then these are not its costs: {given.possible_error}"
        if given.repeat_error:
            yield f"note: {name} has fewer samples, since on a repeat {given.repeat_error}"
    if any(len(tool.inputs) < INPUTS_PER_TOOL for _, tool in tools):
        yield f"note: cost varies with the input, so give each tool {INPUTS_PER_TOOL}, from small to large"
    if disturbed := sum(sample.disturbed for sample in samples):
        yield f"note: other work disturbed {disturbed} of {len(samples)} samples; --fresh measures again"


def _table(server: ServerProfile) -> Iterator[str]:
    rows = [["tool", "inputs", "cold s", "warm s", "cpu", "memory MB", "kept MB", "tags"]]
    for name, tool in server.tools.items():
        seconds = (tool.duration_s, tool.warm.duration_s if tool.warm else None)
        amounts = (tool.demand.get("cpu"), tool.demand.get("memory_mb"), tool.retained_mb)
        figures = [_figure(each, 3) for each in seconds] + [_figure(each, 1) for each in amounts]
        rows.append([name, str(len(tool.inputs)), *figures, " ".join(tool.tags)])
    return _aligned(rows)


def _cost_by_size(name: str, tool: ToolProfile) -> Iterator[str]:
    rows = [[f"{name} at size", "input MB", "cold s", "warm s", "cpu", "memory MB", "kept MB", ""]]
    for given in sorted((each for each in tool.inputs if each.size), key=lambda each: each.size or 0):
        cold, warm_s = median_sample(given.cold), median_sample(given.warm).duration_s if given.warm else None
        figures = [_figure(each, 3) for each in (given.input_mb, cold.duration_s, warm_s)]
        amounts = (cold.demand.get("cpu"), cold.demand.get("memory_mb"), cold.retained_mb)
        rows.append([f"{given.size:,}", *figures, *(_figure(each, 1) for each in amounts), ""])
    return _aligned(rows)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Lays out a heading and its rows, or nothing if there are no rows."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures, tags in rows if rows[1:] else ():
        cells = [figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=False)]
        yield "  ".join(["", name.ljust(widths[0]), *cells, tags]).rstrip()


def _figure(amount: float | None, decimals: int) -> str:
    return "-" if amount is None else f"{amount:.{decimals}f}"
