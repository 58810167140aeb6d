"""Codex and OpenCode: the files in templates/, each with a pinned copy of its program."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from peakbench.catalogue.entry import InstallRecipe
from peakbench.core.errors import InputError
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.packages import Package
from peakbench.live.harnesses.template import read_template

TEMPLATES = Path(__file__).parent / "templates"


def _installed(pattern: str, package: Package) -> Harness:
    # npm runs no package's scripts for us, so the program is where its platform's package put it.
    programs = sorted((package.folder / "env/node_modules").glob(pattern))
    if not programs:
        raise InputError(f"harness {package.name!r}: {package.pin} has no program for this machine")
    harness = read_template(TEMPLATES / f"{package.name}.yaml", programs[0])
    return replace(harness, identity=package.identity(harness.identity), readable=(package.folder,))


CODING_AGENTS = tuple(
    Package(name, description, InstallRecipe(npm=(pin,)), partial(_installed, pattern))
    for name, description, pin, pattern in (
        ("codex", "OpenAI's Codex, which has a shell.", "@openai/codex@0.177.3", ".bin/codex"),
        ("opencode", "OpenCode, which has a shell.", "opencode-ai@1.19.5", "opencode-*-*/bin/opencode"),
    )
)
