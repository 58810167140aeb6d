"""What happened when one scheduler played one episode. Scores are derived from it, and never stored."""

from typing import Literal, NamedTuple

from peakbench.core.record import Stored

Ending = Literal["finished", "stalled", "unfinished", "error"]
"""stalled: calls were left, and nothing more would happen. unfinished: it ran out of time or of turns.
error: the scheduler, its provider or a real server failed, so there is no score."""


class Attempt(NamedTuple):
    """One start of one call. Times are milliseconds, and a start-up lies between `started` and `sent`."""

    call: str
    ready: int
    started: int
    sent: int
    ended: int
    outcome: str
    cpu_ms: int
    peak_mb: float


class Stop(NamedTuple):
    """An idle process that the scheduler stopped."""

    at: int
    server: str
    memory_mb: float


class Play(Stored):
    """One scheduler in one episode. It is a line of plays.jsonl, and the last for each of them holds."""

    agent: str = ""
    episode: str = ""
    real: bool = False
    ending: Ending
    error: str | None = None
    end_ms: int = 0
    attempts: list[Attempt] = []
    stops: list[Stop] = []
    memory: list[tuple[int, float]] = []
    """The memory in use at these times, with straight lines between them."""
    turns: int = 0
    warnings: list[str] = []
    """The first few things that the scheduler was told were wrong in its answers."""
    rule: str | None = None
    """For informed, which of its list rules was best."""
    trace: str | None = None
    """For a real play, the name of its trace in the run's folder."""
    code_state: str | None = None
    reads: dict[str, str | None] = {}
    """For a Python scheduler, what it held and read. If either changes, it plays again."""

    @property
    def failures(self) -> int:
        return sum(attempt.outcome != "ok" for attempt in self.attempts)
