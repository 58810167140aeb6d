"""The harnesses that a user can name: the reference harness, pinned third-party ones, and templates."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from peakbench.catalogue.entry import InstallRecipe
from peakbench.catalogue.servers import holds_installed, stamp_in
from peakbench.core.documents import read_as
from peakbench.core.errors import InputError, command_line, suggestion
from peakbench.core.storage import cache_folder, fingerprint
from peakbench.live import reference
from peakbench.live.harnesses.harness import ENDINGS, Harness, Template, read_template
from peakbench.live.reference.settings import REFERENCE, Settings
from peakbench.models.spec import Api

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}
# So high that only the trial's limits apply. A call may wait long for admission.
_NO_LIMITS = {"PEAKBENCH_STEPS": "1000000", "PEAKBENCH_PATIENCE_S": "86400"}
_HERE = Path(__file__).parent
# The reference harness is known by a digest of its source, so that editing it makes a different run.
# After an edit that changes no decision of it, put the new digest here, and stored runs still resume.
SAME_BEHAVIOUR = {"2c5ec24e": "f7ffff73"}


@dataclass(frozen=True)
class Package:
    """A framework, which runs its script in drivers/, or a coding agent, which has a file in templates/."""

    name: str
    description: str
    pins: tuple[str, ...]
    program: str = ""
    """For a coding agent, the pattern of its program under node_modules."""

    @property
    def recipe(self) -> InstallRecipe:
        return InstallRecipe(npm=self.pins) if self.program else InstallRecipe(pip=self.pins)

    @property
    def template(self) -> Path:
        return _HERE / "templates" / f"{self.name}.yaml"

    @property
    def api(self) -> Api:
        return (read_as(Template, self.template).api if self.program else None) or "chat"

    @property
    def folder(self) -> Path:
        return cache_folder("harnesses").resolve() / self.name

    @property
    def installed(self) -> bool:
        return holds_installed(self.folder, self.recipe)

    def harness(self) -> Harness:
        """Say how to start it. Raises InputError if it is not installed."""
        if not self.installed:
            remedy = command_line("harnesses", "install", self.name)
            raise InputError(f"harness {self.name!r} is not installed: run `{remedy}`")
        harness, setup = self._coding_agent() if self.program else self._framework()
        digest = fingerprint([stamp_in(self.folder, self.recipe).name, setup])
        identity = f"{self.pins[0]} ({digest[:8]})"
        return replace(harness, identity=identity, former_identity="", readable=(self.folder,), api=self.api)

    def _framework(self) -> tuple[Harness, list[object]]:
        driver = _HERE / "drivers" / f"{self.name.replace('-', '_')}_driver.py"
        # -I keeps the workspace out of the module path.
        command = (str(self.folder / "env/bin/python"), "-I", "-B", "-X", "utf8", str(driver))
        return Harness(self.name, command, NO_TELEMETRY | _NO_LIMITS), [driver.read_text("utf-8"), _NO_LIMITS]

    def _coding_agent(self) -> tuple[Harness, list[object]]:
        # We run no npm package's scripts, so the program is where its platform's package put it.
        if not (programs := sorted((self.folder / "env/node_modules").glob(self.program))):
            raise InputError(f"harness {self.name!r}: {self.pins[0]} has no program for this machine")
        harness = read_template(self.template, programs[0])
        return harness, [harness.former_identity]


_ALL = (
    Package("openai-agents", "The OpenAI Agents SDK's Runner.", ("openai-agents==0.28.0",)),
    Package("langchain", "LangChain's create_agent.", ("langchain[mcp,openai]==1.7.1",)),
    Package("pydantic-ai", "Pydantic AI's Agent.", ("pydantic-ai-slim[mcp,openai]==2.82.0",)),
    Package("smolagents", "smolagents' ToolCallingAgent.", ("smolagents[mcp,openai]==1.26.0", "mcp<2")),
    Package(
        "claude-code",
        "Anthropic's Claude Code, which has a shell.",
        ("@anthropic-ai/claude-code@2.1.357",),
        "@anthropic-ai/claude-code-*/claude",
    ),
    Package(
        "gemini-cli", "Google's Gemini CLI, which has a shell.", ("@google/gemini-cli@0.72.0",), ".bin/gemini"
    ),
    Package("codex", "OpenAI's Codex, which has a shell.", ("@openai/codex@0.177.3",), ".bin/codex"),
    Package("opencode", "OpenCode, which has a shell.", ("opencode-ai@1.19.5",), "opencode-*-*/bin/opencode"),
)
PACKAGES = {package.name: package for package in _ALL}


def resolve(name: str) -> Harness:
    """Return the harness of that name or file. Raises InputError if it is unknown or not installed."""
    kind, _, settings = (part.strip() for part in name.partition(":"))
    if kind == REFERENCE:
        return _reference(Settings.parse(settings))
    if name.lower().endswith(ENDINGS):
        return read_template(Path(name))
    if kind not in PACKAGES:
        raise InputError(f"unknown harness {kind!r}{suggestion(kind, [REFERENCE, *PACKAGES])}")
    if settings:
        raise InputError(f"harness {name!r}: only {REFERENCE} has settings")
    return PACKAGES[kind].harness()


def _reference(settings: Settings) -> Harness:
    files = sorted(Path(reference.__file__).parent.glob("*.py"))
    digest = fingerprint([file.read_text(encoding="utf-8") for file in files])[:8]
    return Harness(
        name=settings.name,
        # -P keeps the workspace, which is its working folder, out of the module path.
        command=(sys.executable, "-P", "-B", "-X", "utf8", "-m", reference.__name__, str(settings)),
        identity=f"{REFERENCE} ({SAME_BEHAVIOUR.get(digest, digest)})",
        shows_costs=settings.costs == "shown",
        reads_checks=settings.verify == "checks",
    )
