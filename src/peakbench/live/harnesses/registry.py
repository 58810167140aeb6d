"""Finding the harness that a user names."""

import sys
from pathlib import Path

from peakbench.core.errors import InputError, suggestion
from peakbench.core.storage import fingerprint
from peakbench.live import reference
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.packages import PACKAGES
from peakbench.live.harnesses.template import ENDINGS, read_template
from peakbench.live.reference.settings import REFERENCE, Settings

# The reference harness is known by a digest of its source, so that editing it makes a different run.
# After an edit that changes no decision of it, put the new digest here, and stored runs still resume.
SAME_BEHAVIOUR = {"46961754": "f7ffff73"}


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
