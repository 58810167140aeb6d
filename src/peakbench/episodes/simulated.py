"""Plays an episode on the simulator."""

import math
from collections.abc import Callable, Generator

from peakbench.core.units import tenths
from peakbench.episodes.episode import Episode
from peakbench.episodes.playthrough import Answer, Playthrough, State
from peakbench.episodes.record import Play
from peakbench.simulation import SimulatedMachine

RULES_VERSION = 1
"""Raised whenever the same answers would play out differently."""
MEMORY_RISE = 0.7
"""The share of a start-up or call over which memory grows to its peak."""

Decide = Callable[[State], Answer]
Turns = Generator[State, Answer | None, Play]


class _MeteredMachine(SimulatedMachine):
    def running(self) -> list[State]:
        slowdown = self.slowdown
        return [
            {
                "id": call,
                "started_s": round(one.started_ms) / 1000,
                "memory_mb": tenths(one.memory_mb),
                "cpu": round(one.cpu / slowdown, 2),
                "starting": one.sent_ms is None,
            }
            for call, one in self.busy.items()
        ]

    def idle_processes(self) -> list[State]:
        return [
            {"id": one.id, "server": one.cost.server, "memory_mb": tenths(one.memory_mb)}
            for one in self.idle.values()
        ]


def turns(
    episode: Episode, limit_ms: float = math.inf, rise: float = MEMORY_RISE, brief: bool = False
) -> Turns:
    """Yields each state, is sent each answer, and returns what happened. An answer of None gives up.

    An answer takes effect at once, or else after its `thinking_s`, during which the episode goes on.
    `brief` saves time for a scheduler that reads only what `Playthrough.observe_briefly` shows.
    """
    limits = episode.limits.limits
    machine = _MeteredMachine(limits.get("cpu", math.inf), limits.get("memory_mb", math.inf), rise)
    play = Playthrough(episode, machine)
    observe = play.observe_briefly if brief else play.observe

    def run_until(until_ms: float) -> None:
        _, ends = machine.advance(until_ms := min(until_ms, play.next_ms))
        if ends or machine.now_ms >= until_ms:
            play.update(round(machine.now_ms), ends)

    while not (play.finished or play.stalled):
        if play.must_ask:
            if (answer := (yield observe())) is None:
                break
            if thinking_s := answer.get("thinking_s"):
                until_ms = min(machine.now_ms + 1000 * thinking_s, limit_ms)
                while machine.now_ms < until_ms and not play.finished:
                    run_until(until_ms)
            play.obey(answer)
        elif machine.now_ms < limit_ms:
            run_until(limit_ms)
        else:
            break
    return play.record(_memory_curve(machine))


def simulate(
    episode: Episode,
    decide: Decide,
    limit_ms: float = math.inf,
    rise: float = MEMORY_RISE,
    brief: bool = False,
) -> Play:
    """Plays the whole episode with one scheduler."""
    game = turns(episode, limit_ms, rise, brief)
    state = next(game)
    while True:
        answer = decide(state)
        try:
            state = game.send(answer)
        except StopIteration as end:
            play: Play = end.value
            return play


def _memory_curve(machine: SimulatedMachine) -> list[tuple[int, float]]:
    points: list[tuple[int, float]] = []
    for span in machine.spans:
        start = round(span.start_ms), round(span.start_mb)
        if not points or points[-1] != start:
            points.append(start)
        points.append((round(span.end_ms), round(span.end_mb)))
    return points
