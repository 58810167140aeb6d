"""How far a second measurement of a seeded sample moves the suite's figures and verdicts.

python -m benchmarks.repeatability drafts          the sample's drafts, for `peakbench build`
python -m benchmarks.repeatability compare DIR     the shipped figures against those in DIR

With --suite heavy the sample is 20 workflows, which `rebuild_heavy --sample 20 --out DIR` measures again.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import peakbench
from benchmarks.reality import markdown
from peakbench.scoring.machines import derive_machines
from peakbench.workflow.suite import SHIPPED_SUITES, choose

SUITES = {"peakbench": ("drafts", 30), "heavy": ("drafts-heavy", 20)}
"""Each suite's folder of drafts, and the size of its sample."""
POLICIES = ("asap", "serial", "cap-2", "cap-4", "longest", "critical-path", "pressure", "optimal")
LONG_S = 0.1


def sample(suite, count):
    """The workflows of `run --sample`. A smaller sample is part of each larger one."""
    return choose(suite.workflows, limit=None, sample=count, seed=0)


def spread_rows(pairs):
    steps = [(first, second, step) for first, second in pairs for step in first.steps]
    durations = [
        (first.steps[step].duration_s, second.steps[step].duration_s) for first, second, step in steps
    ]
    figures = {
        f"Duration, {LONG_S} s or more": ("s", [pair for pair in durations if pair[0] >= LONG_S]),
        "Duration, shorter": ("s", [pair for pair in durations if pair[0] < LONG_S]),
    }
    for title, resource, unit in (("Memory load", "memory_mb", "MB"), ("CPU load", "cpu", "cores")):
        loads = [(first.load(step)[resource], second.load(step)[resource]) for first, second, step in steps]
        figures[title] = (unit, loads)
    for title, (unit, values) in figures.items():
        if not values:
            continue
        first, second = np.array(values).T
        ratios = second[first > 0] / first[first > 0] - 1
        differences = (f"{amount:.2g} {unit}" for amount in np.percentile(abs(second - first), [50, 90]))
        shares = (f"{share:.0%}" for share in np.percentile(abs(ratios), [50, 90]))
        yield [title, len(values), *differences, *shares, f"{np.median(ratios):+.0%}"]


def verdicts(first, second, policy, capacity):
    """Solved at first; when scheduled anew on the second figures; and with the first delays kept."""
    delays = peakbench.schedule(first, policy, capacity)
    answers = ((first, delays), (second, peakbench.schedule(second, policy, capacity)), (second, delays))
    return [peakbench.score_schedule(workflow, answer, capacity).solved for workflow, answer in answers]


def flip_rows(pairs, machines):
    rows = []
    for policy in POLICIES:
        cases = [verdicts(*pair, policy, capacity) for pair in pairs for capacity in machines.values()]
        before, anew, kept = np.array(cases).T
        rows.append([f"`{policy}`", len(cases), before.sum(), (before != anew).sum(), (before != kept).sum()])
    cases, solved, *flips = np.array([row[1:] for row in rows]).sum(axis=0)
    return [*rows, ["all", cases, solved, *(f"{count} ({count / cases:.1%})" for count in flips)]]


def compare(suite, folder, count):
    again = {workflow.id: workflow for workflow in peakbench.load_suite(folder).workflows}
    if missing := [workflow.id for workflow in sample(suite, count) if workflow.id not in again]:
        sys.exit(f"{folder} lacks {', '.join(missing)}")
    pairs = [(workflow, again[workflow.id]) for workflow in sample(suite, count)]
    same = sum(first.needs == second.needs for first, second in pairs)
    yield f"{len(pairs)} workflows of {suite.name}, of which {same} have the same graph both times."
    columns = ["Figure", "Steps", "Median difference", "90th percentile", "Median share", "90th", "Bias"]
    yield markdown(columns, spread_rows(pairs))
    columns = ["Policy", "Cases", "Solved at first", "Flips, scheduled anew", "Flips, first delays kept"]
    yield markdown(columns, flip_rows(pairs, derive_machines(suite.workflows)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["drafts", "compare"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/second"))
    parser.add_argument("--suite", choices=SUITES, default="peakbench")
    parser.add_argument("--sample", type=int, help="default: 30, and 20 for heavy")
    given = parser.parse_args()
    suite, (drafts, count) = peakbench.load_suite(SHIPPED_SUITES[given.suite]), SUITES[given.suite]
    if given.stage == "drafts":
        print(*(f"{drafts}/{workflow.id}.yaml" for workflow in sample(suite, given.sample or count)))
    else:
        print(*compare(suite, given.folder, given.sample or count), sep="\n\n")
