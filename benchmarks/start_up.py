"""`peakbench --help` beside `inspect --help`."""

from benchmarks.measuring import INSPECT, PEAKBENCH, at_most, typical, usage_of

ROUNDS = 3


def measure(folder):
    rounds = [[usage_of(one, "--help", folder=folder) for one in (PEAKBENCH, INSPECT)] for _ in range(ROUNDS)]
    ours, theirs = map(typical, zip(*rounds, strict=True))
    yield at_most("`--help`", ours.seconds, theirs.seconds, 1 / 10, "{:.2f} s", "`inspect --help`")
