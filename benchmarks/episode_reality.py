"""Sets a real run of episodes beside its simulated twins: `python -m benchmarks.episode_reality RUN`.

The run comes from `peakbench episodes DIR --real`. With `--rise`, the twins are simulated anew with each such
share of a call over which memory grows, which is how the simulator is calibrated.
"""

import argparse
from pathlib import Path
from statistics import fmean, median

from peakbench.episodes.metrics import cost_s, score_of, time_limit_ms
from peakbench.episodes.policies import new_policy
from peakbench.episodes.results import EpisodeResults
from peakbench.episodes.simulated import simulate


def compare(results, rise):
    print("| Policy | Runs | Real score | Simulated score | Median error in cost | Bias | Agree on kills |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    every = []
    for agent in results.agents:
        pairs = [(row, _twin(row, rise)) for row in agent.rows if row.score]
        every += pairs
        _print_row(f"`{agent.name}`", pairs)
    _print_row("All", every)


def _twin(row, rise):
    if rise is None:
        return row.twin
    return simulate(row.episode, new_policy(row.agent), time_limit_ms(row.case.informed), rise)


def _print_row(name, pairs):
    costs = [(cost_s(row.episode, twin), row.score.cost_s) for row, twin in pairs]
    errors = [simulated / real - 1 if simulated and real else float("inf") for simulated, real in costs]
    cells = [
        len(pairs),
        f"{fmean(row.score.score for row, _ in pairs):.2f}",
        f"{fmean(score_of(row.episode, twin, row.case.informed).score for row, twin in pairs):.2f}",
        f"{median(map(abs, errors)):.0%}",
        f"{median(errors):+.0%}",
        f"{fmean(_had_kill(row.play) == _had_kill(twin) for row, twin in pairs):.0%}",
    ]
    print(f"| {name} | {' | '.join(map(str, cells))} |")


def _had_kill(play):
    return any(attempt.outcome == "killed" for attempt in play.attempts)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.episode_reality", description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--rise", type=float, nargs="+", default=[None])
    given = parser.parse_args()
    results = EpisodeResults.load([given.run])
    for rise in given.rise:
        print(f"\n{len(results.unscored)} unscored." + ("" if rise is None else f" Rise {rise}:"), end="\n\n")
        compare(results, rise)


if __name__ == "__main__":
    main()
