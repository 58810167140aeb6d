"""Runs one of ours against its rivals under a memory limit, and prints the table."""

import itertools
import statistics

RUNS, UNLEARNED_RUNS = 10, 3


def run_in_turn(results, rivals, ours, measure):
    """Adds to the journal `results` the runs that it lacks. A rival is out at its first failed run.

    `measure(contestant, run)` gives the kills, the peak, and the seconds, which are None if the run failed.
    """
    rows, unlearned = list(results.read()), f"{ours}, unlearned"
    for number, contestant in itertools.product(range(RUNS), [*rivals, ours, unlearned]):
        own = [row for row in rows if row["contestant"] == contestant]
        is_out = contestant in rivals and any(row["seconds"] is None for row in own)
        if not is_out and len(own) <= number < (UNLEARNED_RUNS if contestant == unlearned else RUNS):
            rows.append({"contestant": contestant, "run": number, **measure(contestant, number)})
            results.append(rows[-1])
            print(rows[-1], flush=True)


def print_table(results, ours, target):
    rows, medians, out_at_once = list(results.read()), {}, []
    print("| Contestant | Survived | Most MB | Seconds, median (range) |\n|---|---|--:|---|")
    for contestant in dict.fromkeys(row["contestant"] for row in rows):
        own = [row for row in rows if row["contestant"] == contestant]
        times = [row["seconds"] for row in own if row["seconds"]]
        if not times and not contestant.startswith(ours):
            out_at_once.append(contestant)
            continue
        if len(times) == RUNS:
            medians[contestant] = statistics.median(times)
        took = f"{statistics.median(times):.2f} ({min(times):.2f}-{max(times):.2f})" if times else "-"
        print(f"| {contestant} | {len(times)}/{len(own)} | {max(row['peak_mb'] for row in own)} | {took} |")
    if out_at_once:
        print(f"| {', '.join(out_at_once)} | 0/1 each | | - |")
    own_s = medians.pop(ours, None)
    if own_s and medians:
        best = min(medians, key=medians.get)
        print(f"\n{ours} takes {own_s / medians[best]:.2f} of the time of {best}; the target is {target}.\n")
    else:
        print(f"\n{'No rival has' if own_s else f'{ours} has not'} survived {RUNS} runs.\n")
