"""Rebuilds the suite `heavy` from its drafts, with its curves. Run: python -m benchmarks.rebuild_heavy

It installs the servers that it needs, and wants an otherwise idle machine. The same command resumes, and
skips each workflow that the folder already holds from the same draft. A new folder is a new measurement.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from peakbench.building.drafts import draft_digest
from peakbench.catalogue.servers import find_entries, is_installed
from peakbench.core.errors import PeakBenchError
from peakbench.profiling.calls import read_calls
from peakbench.workflow.model import Workflow
from peakbench.workflow.profiles import CURVES_FILE
from peakbench.workflow.suite import (
    ABOUT_FILE,
    SHIPPED_SUITES,
    choose,
    load_each,
    load_workflow,
    workflow_files,
    workflow_path,
)

DRAFTS = Path(__file__).parent.parent / "drafts-heavy"


def is_built(draft, out):
    if not (path := workflow_path(out, draft.id)).exists():
        return False
    provenance = load_workflow(path).provenance
    return provenance is not None and provenance.draft == draft_digest(draft)


def peakbench(*arguments):
    return subprocess.call([sys.executable, "-m", "peakbench", *map(str, arguments)])


def rebuild(folder, out, sample, seed, part):
    """Returns the exit status. What fails stops nothing else, and is tried again the next time."""
    drafts = load_each(Workflow, workflow_files(folder))
    chosen = [] if part == "curves" else choose(list(drafts.values()), None, sample, seed)
    due = {file: draft for file, draft in drafts.items() if draft in chosen and not is_built(draft, out)}
    calls = read_calls(folder / "curves") if part == "curves" or not (part or sample) else []
    print(f"{len(chosen) - len(due)} of {len(chosen)} workflows are already built in {out}", flush=True)
    out.mkdir(parents=True, exist_ok=True)
    if not (out / ABOUT_FILE).exists():
        shutil.copyfile(SHIPPED_SUITES["heavy"] / ABOUT_FILE, out / ABOUT_FILE)
    drafted = {workflow_path(out, draft.id) for draft in drafts.values()}
    for file in sorted(set(workflow_files(out)) - drafted):
        print(f"note: {file} has no draft; delete it to take it out of the suite", flush=True)
    statuses = [0]
    steps = [step for draft in due.values() for step in draft.steps.values()]
    entries = find_entries(each.server for each in (*steps, *calls))
    if servers := [entry.name for entry in entries if not is_installed(entry)]:
        statuses.append(peakbench("servers", "install", *servers))
    if due:
        # Timings are cached by series, so that no other folder's are passed off as this one's.
        statuses.append(peakbench("build", *due, "--out", out, "--series", out.resolve(), "--jobs", 2))
    if calls:
        statuses.append(peakbench("profile", "--calls", folder / "curves", "--out", out / CURVES_FILE))
    return max(map(abs, statuses))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/heavy"), help="default: runs/heavy")
    parser.add_argument("--sample", type=int, metavar="N", help="those of `run --sample N`, and no curves")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["workflows", "curves"])
    parser.add_argument("--drafts", type=Path, default=DRAFTS, help="default: drafts-heavy")
    given = parser.parse_args()
    if given.sample is not None and given.sample < 1:
        parser.error("--sample must be 1 or more")
    try:
        sys.exit(rebuild(given.drafts, given.out, given.sample, given.seed, given.only))
    except (PeakBenchError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
