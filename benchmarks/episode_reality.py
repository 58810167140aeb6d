"""Sets real plays of episodes beside their simulated twins: `python -m benchmarks.episode_reality OUT`.

It measures the episodes' tools on this machine, gives their calls those figures, and plays them for real
under four policies. That takes about an hour and an idle machine. The same command resumes.
"""

import argparse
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
from peakbench.workflow.figures import median_amounts
from peakbench.workflow.profiles import read_profiles

SAMPLE = Path(__file__).with_name("real_episodes")
PASSES = 2
POLICIES = ("asap", "serial", "cap-2", "gate")


def measure_tools(episodes, out):
    """Profiles the tools that the episodes call, in passes, since a shared machine's speed drifts."""
    used = {(call.cost.server, call.cost.tool) for one in episodes for call in one.calls.values()}
    calls = [call for file in sorted((DRAFTS / "curves").iterdir()) for call in read_document(file)]
    write_json(out / "calls.json", [call for call in calls if (call["server"], call["tool"]) in used])
    files = [out / f"profiles-{number + 1}.json" for number in range(PASSES)]
    for file in files:
        if peakbench("profile", "--calls", out / "calls.json", "--out", file):
            sys.exit("Some tools were not measured. The same command tries them again.")
    return [read_profiles(file) for file in files]


def with_figures(episode, passes):
    """The same calls, arrivals and limits. Each call has the median figures of all samples at its size."""
    tools = [tool for profiles in passes for tool in tools_of_curves(profiles)[0]]
    data = episode.to_data()
    for step in (step for arrival in data["arrivals"] for step in arrival["workflow"]["steps"].values()):
        calls = [
            min(tool.calls, key=lambda call, step=step: abs(call.step.input_mb - step["input_mb"]))
            for tool in tools
            if (tool.server, tool.name) == (step["server"], step["tool"])
        ]
        figures = median_amounts([call.figures(sample) for call in calls for sample in call.step.samples])
        step["demand"] |= {name: figures.pop(name) for name in ("cpu", "memory_mb")}
        step |= figures
    for name, server in data["servers"].items():
        measured = [profiles.servers[name] for profiles in passes]
        server["startup_s"] = round(median(one.startup_s for one in measured), 3)
        server["resident"] = median_amounts([one.resident for one in measured])
    return Episode(**data)


def play(source, out):
    if not (out / "run").exists():
        episodes = find_episodes(source, None, 0, None)
        passes = measure_tools(episodes, out)
        export_episodes([with_figures(one, passes) for one in episodes], out / "episodes")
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


def compare_real_plays(results, earlier):
    """How far two real plays of the same episode differ, which no simulator can predict."""
    plays = {(row.agent, row.episode.id): row.play for row in earlier.rows if row.score}
    pairs = [
        (row, plays[key])
        for row in results.rows
        if row.score and (key := (row.agent, row.episode.id)) in plays
    ]
    _print_row("The earlier real play, in place of the twin", pairs)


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
    parser.add_argument("--beside", type=Path, metavar="RUN", help="an earlier real run of the same episodes")
    given = parser.parse_args()
    results = play(given.episodes, given.out)
    for rise in given.rise:
        print(f"\n{len(results.unscored)} unscored." + ("" if rise is None else f" Rise {rise}:"), end="\n\n")
        compare(results, rise)
    if given.beside:
        compare_real_plays(results, EpisodeResults.load([given.beside]))


if __name__ == "__main__":
    main()
