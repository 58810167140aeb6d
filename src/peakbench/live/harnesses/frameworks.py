"""The agent frameworks. Each runs its script in drivers/, under its own Python."""

from pathlib import Path

from peakbench.catalogue.entry import InstallRecipe
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.packages import Package

_DRIVERS = Path(__file__).parent / "drivers"
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}
# Out of reach, so that the trial's limits are the only ones. A call may wait long for admission.
_SAME_FOR_ALL = {"PEAKBENCH_STEPS": "1000000", "PEAKBENCH_PATIENCE_S": "86400"}


def _driven(package: Package) -> Harness:
    driver = _DRIVERS / f"{package.name.replace('-', '_')}_driver.py"
    return Harness(
        name=package.name,
        # Isolated, so that no file in the workspace is ever imported.
        command=(str(package.folder / "env/bin/python"), "-I", "-B", "-X", "utf8", str(driver)),
        env=NO_TELEMETRY | _SAME_FOR_ALL,
        identity=package.identity(driver.read_text(encoding="utf-8"), _SAME_FOR_ALL),
        readable=(package.folder,),
    )


FRAMEWORKS = tuple(
    Package(name, description, InstallRecipe(pip=tuple(pins)), _driven)
    for name, description, *pins in (
        ("openai-agents", "The OpenAI Agents SDK's Runner.", "openai-agents==0.28.0"),
        ("langchain", "LangChain's create_agent.", "langchain[mcp,openai]==1.7.1"),
        ("pydantic-ai", "Pydantic AI's Agent.", "pydantic-ai-slim[mcp,openai]==2.82.0"),
        ("smolagents", "smolagents' ToolCallingAgent.", "smolagents[mcp,openai]==1.26.0", "mcp<2"),
    )
)
