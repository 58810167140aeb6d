"""From the samples of a profile to the figures that stand for a tool and for a server."""

from collections.abc import Mapping, Sequence
from statistics import median, median_low

from peakbench.mcp.results import ToolInfo
from peakbench.workflow.figures import greatest_sample, median_amounts, median_sample, resource_tags
from peakbench.workflow.profiles import InputProfile, ServerProfile, ToolProfile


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
    kept = [tool.greatest.retained_mb for tool in tools.values() if tool.greatest]
    figures = {
        "resident": server.resident | median_amounts([start.resident for start in starts]),
        "startup_s": median(start.startup_s for start in starts) if starts else server.startup_s,
        "retained_mb": max((size for size in kept if size is not None), default=None),
    }
    return ServerProfile.model_validate(dict(server) | figures | {"tools": tools})
