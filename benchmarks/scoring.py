"""The default run, and scoring 8 stored agents again: whole commands, on the shipped suite."""

from benchmarks.measuring import PEAKBENCH, timed, under, usage_of
from benchmarks.scripted_agents import AGENTS, stored_run


def default_run(folder):
    usage = usage_of(PEAKBENCH, "run", folder=folder)
    yield timed("The default run: time", usage.seconds, 10)
    yield under("The default run: memory", usage.peak_mb, 300, "{:.0f} MB")


def again(folder):
    usage = usage_of(PEAKBENCH, "report", stored_run(folder), folder=folder)
    yield timed(f"Scoring {AGENTS} stored agents again: time", usage.seconds, 10)
    yield under(f"Scoring {AGENTS} stored agents again: memory", usage.peak_mb, 500, "{:.0f} MB")
