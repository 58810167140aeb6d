"""From what a user types to a harness that is ready to start."""

import sys
from pathlib import Path

from peakbench.core.errors import InputError, command_line, suggestion
from peakbench.core.storage import fingerprint
from peakbench.live import reference
from peakbench.live.harnesses.coding_agents import CODING_AGENTS
from peakbench.live.harnesses.frameworks import FRAMEWORKS
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.packages import Package
from peakbench.live.harnesses.template import ENDINGS, read_template
from peakbench.live.reference.settings import REFERENCE, Settings

PACKAGES = {package.name: package for package in (*FRAMEWORKS, *CODING_AGENTS)}


def resolve(name: str) -> Harness:
    """Raises InputError, with what to do about it, if the harness is unknown or not installed."""
    kind, _, settings = (part.strip() for part in name.partition(":"))
    if kind == REFERENCE:
        return _reference(Settings.parse(settings))
    if name.lower().endswith(ENDINGS):
        return read_template(Path(name))
    if kind not in PACKAGES:
        raise InputError(f"unknown harness {kind!r}{suggestion(kind, [REFERENCE, *PACKAGES])}")
    if settings:
        raise InputError(f"harness {name!r}: only {REFERENCE} has settings")
    if not PACKAGES[kind].installed:
        remedy = command_line("harnesses", "install", kind)
        raise InputError(f"harness {kind!r} is not installed: run `{remedy}`")
    return PACKAGES[kind].harness(PACKAGES[kind])


def find_package(name: str) -> Package:
    if name not in PACKAGES:
        raise InputError(f"there is no harness {name!r} to install{suggestion(name, PACKAGES)}")
    return PACKAGES[name]


def _reference(settings: Settings) -> Harness:
    files = sorted(Path(reference.__file__).parent.glob("*.py"))
    digest = fingerprint([file.read_text(encoding="utf-8") for file in files])
    return Harness(
        name=settings.name,
        # -P keeps the workspace, which is its working folder, out of the module path.
        command=(sys.executable, "-P", "-B", "-X", "utf8", "-m", reference.__name__, str(settings)),
        identity=f"{REFERENCE} ({digest[:8]})",
        shows_costs=settings.costs == "shown",
        reads_checks=settings.verify == "checks",
    )
