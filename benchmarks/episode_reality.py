"""Sets real plays of episodes beside their simulated twins: `python -m benchmarks.episode_reality OUT`.

It measures the episodes' tools on this machine, gives their calls those figures, and plays them for real
under four policies. That takes about 50 minutes and an idle machine. The same command resumes.
"""

import argparse
import random
import sys
from pathlib import Path
from statistics import fmean, median

from benchmarks.rebuild_heavy import DRAFTS, peakbench
from peakbench.core.documents import read_document
from peakbench.core.storage import write_json
from peakbench.episodes.episode import Episode
from peakbench.episodes.metrics import cost_s, score_of, time_limit_ms
from peakbench.episodes.policies import new_policy
from peakbench.episodes.results import EpisodeResults
from peakbench.episodes.samples import tools_of_curves
from peakbench.episodes.simulated import simulate
from peakbench.episodes.sources import export_episodes, find_episodes
from peakbench.workflow.profiles import read_profiles

SAMPLE = Path(__file__).with_name("real_episodes")
POLICIES = ("asap", "serial", "cap-2", "gate")


def measure_tools(episodes, out):
    """Profiles the tools that the episodes call, at the sizes of the shipped curves."""
    used = {(call.cost.server, call.cost.tool) for one in episodes for call in one.calls.values()}
    calls = [call for file in sorted((DRAFTS / "curves").iterdir()) for call in read_document(file)]
    write_json(out / "calls.json", [call for call in calls if (call["server"], call["tool"]) in used])
    if peakbench("profile", "--calls", out / "calls.json", "--out", out / "profiles.json"):
        sys.exit("Some tools were not measured. The same command tries them again.")
    return read_profiles(out / "profiles.json")


def with_figures(episode, profiles):
    """The same calls, arrivals and limits. Each call's figures are a sample of `profiles` at its size."""
    tools, servers = tools_of_curves(profiles)
    measured = {(tool.server, tool.name): tool.calls for tool in tools}
    data, chance = episode.to_data(), random.Random(episode.id)
    for arrival in data["arrivals"]:
        for step in arrival["workflow"]["steps"].values():
            calls = measured[step["server"], step["tool"]]
            figures = min(calls, key=lambda call: abs(call.step.input_mb - step["input_mb"])).draw(chance)
            step["demand"] |= {name: figures.pop(name) for name in ("cpu", "memory_mb")}
            step |= {name: round(figure, 3) for name, figure in figures.items()}
    return Episode(**data | {"servers": {name: servers[name] for name in episode.servers}})


def play(source, out):
    if not (out / "run").exists():
        episodes = find_episodes(source, None, 0, None)
        profiles = measure_tools(episodes, out)
        export_episodes([with_figures(one, profiles) for one in episodes], out / "episodes")
    agents = [word for name in POLICIES for word in ("--agent", name)]
    peakbench("episodes", out / "episodes", "--real", "--yes", *agents, "--out", out / "run")
    return EpisodeResults.load([out / "run"])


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
    parser.add_argument("out", type=Path, help="a folder for the profiles, the episodes and their run")
    parser.add_argument("--episodes", type=Path, default=SAMPLE, help="default: the fixed sample of 20")
    rise = "simulate the twins anew with each such share of a call over which memory grows, to calibrate it"
    parser.add_argument("--rise", type=float, nargs="+", default=[None], help=rise)
    given = parser.parse_args()
    results = play(given.episodes, given.out)
    for rise in given.rise:
        print(f"\n{len(results.unscored)} unscored." + ("" if rise is None else f" Rise {rise}:"), end="\n\n")
        compare(results, rise)


if __name__ == "__main__":
    main()
