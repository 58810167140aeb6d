"""Measures speed and memory, each beside its peer. The exit status is 1 if a target is missed."""

import argparse
import platform
import sys
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from peakbench.system.machine import describe_machine

ROWS = {
    "inspect": "samples:beside_inspect",
    "concurrency": "samples:beside_the_ideal",
    "help": "start_up:measure",
    "optimum": "optimum:measure",
    "run": "scoring:default_run",
    "rescore": "scoring:again",
    "steps": "growth:steps",
    "replies": "growth:replies",
    "episodes": "episodes:measure",
    "gate": "gate_overhead:measure",
    "page": "report_page:measure",
    "import": "transcripts:measure",
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default: all")
    rows = dict.fromkeys(parser.parse_args().rows or ROWS)
    if unknown := [row for row in rows if row not in ROWS]:
        parser.error(f"unknown row {unknown[0]!r}; choose from {', '.join(ROWS)}")
    print(f"{describe_machine()}, Python {platform.python_version()}\n")
    print("| Row | Work | PeakBench | Beside | Target |\n|---|---|---|---|---|")
    missed = False
    with TemporaryDirectory() as scratch:
        for row in rows:
            for *cells, met in resolve_name(f"benchmarks.{ROWS[row]}")(Path(scratch)):
                print(f"| `{row}` | {' | '.join(cells)}{'' if met else ': **missed**'} |", flush=True)
                missed |= not met
    sys.exit(missed)


main()
