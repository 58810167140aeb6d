"""All the policies on the shipped episodes beside the default run, and ten times the calls."""

import time

from benchmarks.measuring import PEAKBENCH, Finding, at_most, typical, usage_of
from peakbench.cli.options import collect_garbage_rarely
from peakbench.episodes.episode import Episode
from peakbench.episodes.informed import play_informed
from peakbench.episodes.policies import DEFAULT_POLICIES, INFORMED, play_policy
from peakbench.episodes.sources import find_episodes

ROUNDS = 3


def measure(folder):
    rounds = [
        [
            usage_of(PEAKBENCH, command, "--out", f"{command}-{n}", folder=folder)
            for command in ("episodes", "run")
        ]
        for n in range(ROUNDS)
    ]
    episodes, run = map(typical, zip(*rounds, strict=True))
    work = "The policies on the shipped episodes"
    yield at_most(work, episodes.seconds, run.seconds, 3, "{:.2f} s", "the default run")

    collect_garbage_rarely()  # As the command does.
    episode = next(one for one in find_episodes(None, None, 0, None) if one.family == "several-teams")
    # With a shorter period the slowest policy falls ever further behind, and its failures multiply.
    period_s = max(_play(episode, name).end_ms for name in DEFAULT_POLICIES) / 1000
    large, small = (_repeated(episode, times, period_s) for times in (200, 20))
    work = f"The policies on one episode of {len(large.calls):,} calls"
    times = _seconds(large, small, DEFAULT_POLICIES)
    yield at_most(work, *times, 12, "{:.2f} s", f"{len(small.calls):,} calls")

    large, small = (_repeated(episode, times, 0) for times in (50, 5))
    large_s, small_s = _seconds(large, small, [name for name in DEFAULT_POLICIES if name != "asap"])
    yield Finding(
        f"All but `asap` on {len(large.calls):,} calls that wait at once",
        f"{large_s:.2f} s ({large_s / small_s:.0f} times)",
        f"{len(small.calls):,} calls: {small_s:.2f} s",
    )


def _repeated(episode, times, period_s):
    data = episode.to_data()
    arrivals = [
        one | {"at_s": one.get("at_s", 0) + n * period_s} for n in range(times) for one in data["arrivals"]
    ]
    return Episode(**data | {"arrivals": arrivals})


def _play(episode, name):
    played = play_informed(episode) if name == INFORMED else play_policy(episode, name)
    assert played.ending == "finished"
    return played


def _seconds(large, small, names):
    """The least CPU time of each episode, in alternating rounds."""

    def once(episode):
        began = time.process_time()
        for name in names:
            _play(episode, name)
        return time.process_time() - began

    return map(min, zip(*((once(large), once(small)) for _ in range(ROUNDS)), strict=True))
