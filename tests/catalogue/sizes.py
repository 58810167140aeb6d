"""Measures the installed servers, and rewrites their sizes in the package and their table in the manual.

python -m tests.catalogue.sizes
"""

import re
import subprocess
from pathlib import Path

from peakbench.catalogue.pins import sizes
from peakbench.catalogue.servers import CATALOGUE, folder_of, is_installed

MANUAL = Path(__file__).parents[2] / "docs/catalogue.md"
HEADER = '''"""Each server's installed size, measured on x86-64 Linux by `python -m tests.catalogue.sizes`."""

SIZES_MB = {
'''


def measure():
    """A server that is not installed here keeps its last figure."""
    found = dict(sizes.SIZES_MB)
    for entry in filter(is_installed, CATALOGUE.values()):
        found[entry.name] = int(subprocess.check_output(["du", "-sm", folder_of(entry)]).split()[0])
    return {name: found[name] for name in sorted(found.keys() & CATALOGUE.keys())}


def table(sizes_mb):
    rows = ["| Name | Category | Package | Licence | Back end | Needs | MB | Stateful |", "|---" * 8 + "|"]
    for name, entry in sorted(CATALOGUE.items()):
        backend = f"{entry.backend.name} ({entry.backend.licence})" if entry.backend else ""
        needs = ", ".join([*entry.needs, *["the service"] * entry.uses_service])
        cells = [f"`{name}`", entry.category, f"`{entry.package}`", entry.licence, backend, needs]
        cells += [str(sizes_mb.get(name, "unknown")), "yes" * entry.stateful]
        rows += [f"| {' | '.join(cells)} |"] * entry.third_party
    return "".join(f"{row}\n" for row in rows)


if __name__ == "__main__":
    measured = measure()
    lines = "".join(f'    "{name}": {size},\n' for name, size in measured.items())
    Path(sizes.__file__).write_text(f"{HEADER}{lines}}}\n")
    MANUAL.write_text(re.sub(r"\| Name \| Category \|.*\n(\|.*\n)+", table(measured), MANUAL.read_text()))
