"""The account of one play: what failed, what waited and where the time went, and its timeline."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from peakbench.episodes.episode import Episode
from peakbench.episodes.metrics import TIME_LIMIT_FACTOR, cost_s
from peakbench.episodes.record import Attempt, Play
from peakbench.episodes.results import EpisodeRow
from peakbench.report.episodes.summary import CAUSE_NAMES
from peakbench.report.terminal import say, say_lines
from peakbench.report.timeline import CharacterDrawing
from peakbench.workflow.wording import counted, decimal, limits, listed, quantity, seconds

MAX_DESCRIBED_FAILURES = 5
MAX_DRAWN_WORKFLOWS = 20


def severity(row: EpisodeRow) -> float:
    return -row.score.score if row.score else 1


def explain_play(row: EpisodeRow) -> Iterator[str]:
    """Yields the sentences."""
    episode, play, score = row.episode, row.play, row.score
    machine = limits(episode.limits.limits, episode.limits.windows_s) or "no limits"
    yield (
        f"{counted(len(episode.arrivals), 'workflow')} with {counted(len(episode.calls), 'call')}, "
        f"on a machine with {machine}."
    )
    if not (play and score and row.case.informed):
        yield f"It is unscored, because {row.unscored_because}"
        return
    left = counted(len(episode.calls) - len(play.attempts) + play.failures, "call")
    if play.ending == "stalled":
        yield f"At {_time(play.end_ms)} nothing ran and it started nothing, with {left} left. It scores 0."
    elif play.ending == "unfinished":
        why = f"It ran out of turns, or reached {TIME_LIMIT_FACTOR} times informed's time"
        yield f"{why}, at {_time(play.end_ms)} and with {left} left. It scores 0."
    else:
        best = decimal(cost_s(episode, row.case.informed) or 0, 1)
        yield (
            f"It cost {decimal(score.cost_s or 0, 1)} s for each workflow, and informed {best} s "
            f"by the rule {row.case.informed.rule}, for a score of {score.score:.2f}."
        )
    lost = sorted((row.lost_s or {}).items(), key=lambda part: -part[1])
    if parts := [f"{time_s:,.1f} s to {CAUSE_NAMES[cause]}" for cause, time_s in lost if time_s >= 0.05]:
        gains = [f"{-time_s:,.1f} s on {CAUSE_NAMES[cause]}" for cause, time_s in lost if time_s <= -0.05]
        yield f"Beside informed it lost {listed(parts)}{f', and won back {listed(gains)}' if gains else ''}."
    failed = [one for one in play.attempts if one.outcome != "ok"]
    yield from (_failure(episode, play, one) for one in failed[:MAX_DESCRIBED_FAILURES])
    if len(failed) > MAX_DESCRIBED_FAILURES:
        yield f"There were {len(failed) - MAX_DESCRIBED_FAILURES:,} more failures."
    waited = max(play.attempts, key=lambda one: one.started - one.ready, default=None)
    if waited and waited.started > waited.ready:
        span = f"from {_time(waited.ready)} to {_time(waited.started)}"
        call = episode.calls[waited.call]
        needs = [f"{decimal(units, 3)} of the quota {name}" for name, units in call.quota.items()]
        needs += [f"the lock {name}" for name in call.locks]
        also = f" That call needs {listed(needs)}." if needs else ""
        yield f"The longest wait was that of {_call(episode, waited)}, {span}.{also}"
    yield from (f"It was told: {warning}." for warning in dict.fromkeys(play.warnings))


def show_play(row: EpisodeRow) -> None:
    """Prints the sentences, then each workflow's timeline, above informed's."""
    say(f"{row.agent} in {row.episode.id} ({'real' if row.play and row.play.real else 'simulated'})", "bold")
    say_lines(explain_play(row))
    if not (row.play and row.play.attempts and row.case.informed):
        return
    names = list(row.episode.named_arrivals)[:MAX_DRAWN_WORKFLOWS]
    drawing = CharacterDrawing([*names, "memory"], max(row.play.end_ms, row.case.informed.end_ms))
    for title, play in {row.agent: row.play, "informed (simulated)": row.case.informed}.items():
        say(f"\n{title}", "bold")
        for name in names:
            if own := [one for one in play.attempts if row.episode.calls[one.call].workflow == name]:
                drawing.line(name, _bar(drawing, own), f"{_time(own[0].ready)} to {_time(own[-1].ended)}")
        if limit_mb := row.episode.limits.limits.get("memory_mb"):
            curve = [(start, round(max(low, high))) for (start, low), (_, high) in pairwise(play.memory)]
            peak = max((load for _, load in curve), default=0)
            bar = drawing.load_bar([*curve, (play.end_ms, 0)], max(round(limit_mb), peak))
            drawing.line("memory", bar, f"peak {peak:,} of {quantity('memory_mb', limit_mb)}")
    say("\nA digit counts running calls, + is ten or more, dots are waiting, and ! is a failure.", "dim")


def _bar(drawing: CharacterDrawing, attempts: Sequence[Attempt]) -> str:
    bar = [" "] * drawing.cells
    for cell in range(drawing.cell(min(one.ready for one in attempts)), drawing.cell(attempts[-1].ended) + 1):
        middle = (cell + 0.5) / drawing.scale
        running = sum(one.started <= middle < one.ended for one in attempts)
        is_waiting = any(one.ready <= middle < one.started for one in attempts)
        bar[cell] = "+" if running > 9 else str(running) if running else "·" if is_waiting else " "
    for one in attempts:
        if bar[drawing.cell(one.started)] == " ":  # It is shorter than a cell.
            bar[drawing.cell(one.started)] = "1"
        if one.outcome != "ok":
            bar[drawing.cell(one.ended)] = "!"
    return "".join(bar)


def _failure(episode: Episode, play: Play, failed: Attempt) -> str:
    opening = f"At {_time(failed.ended)}, {_call(episode, failed)}"
    if failed.outcome == "refused":
        return f"{opening} was refused, since its quota was used up."
    # A call that was started in answer to the kill did not run beside it.
    others = sum(one is not failed and one.started < failed.ended <= one.ended for one in play.attempts)
    size = quantity("memory_mb", round(failed.peak_mb))
    if not (others or play.real):
        return (
            f"{opening} was killed at {size}. It ran alone, but idle processes held the rest of the memory."
        )
    return f"{opening} was killed at {size}, while {counted(others, 'other call')} ran."


def _call(episode: Episode, attempt: Attempt) -> str:
    call = episode.calls[attempt.call]
    facts = [call.cost.tool, call.input_mb is not None and f"{decimal(call.input_mb, 1)} MB of input"]
    return f"{call.id} ({', '.join(map(str, known))})" if (known := list(filter(None, facts))) else call.id


def _time(time_ms: int) -> str:
    return seconds(round(time_ms / 1000, 1))
