"""All the policies on the shipped episodes beside the default run, and ten times the calls."""

import time

from benchmarks.measuring import PEAKBENCH, at_most, typical, usage_of
from peakbench.cli.options import collect_garbage_rarely
from peakbench.episodes.episode import Episode
from peakbench.episodes.informed import play_informed
from peakbench.episodes.policies import DEFAULT_POLICIES, INFORMED, new_policy
from peakbench.episodes.simulated import simulate
from peakbench.episodes.sources import find_episodes

ROUNDS, REPEATS = 3, (5, 50)


def measure(folder):
    rounds = [
        [
            usage_of(PEAKBENCH, command, "--out", f"{command}-{n}", folder=folder)
            for command in ("episodes", "run")
        ]
        for n in range(ROUNDS)
    ]
    episodes, run = map(typical, zip(*rounds, strict=True))
    yield at_most(
        "The policies on the shipped episodes",
        episodes.seconds,
        run.seconds,
        3,
        "{:.2f} s",
        "the default run",
    )
    collect_garbage_rarely()  # As the command does.
    small, large = map(_repeated, REPEATS)
    work, peer = (f"{len(one.calls):,} calls" for one in (large, small))
    times = [min(_seconds(one) for _ in range(ROUNDS)) for one in (large, small)]
    yield at_most(f"The policies on one episode of {work}", *times, 12, "{:.2f} s", peer)


def _repeated(times):
    """A shipped episode's arrivals again and again, each time after `serial` would have finished the last."""
    episode = next(one for one in find_episodes(None, None, 0, None) if one.family == "several-teams")
    period_s, data = simulate(episode, new_policy("serial")).end_ms / 1000, episode.to_data()
    arrivals = [
        one | {"at_s": one.get("at_s", 0) + n * period_s} for n in range(times) for one in data["arrivals"]
    ]
    return Episode(**data | {"arrivals": arrivals})


def _seconds(episode):
    began = time.process_time()
    for name in DEFAULT_POLICIES:
        played = play_informed(episode) if name == INFORMED else simulate(episode, new_policy(name))
        assert played.ending == "finished"
    return time.process_time() - began
