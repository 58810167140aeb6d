"""The figures of one trial, in the one form that live runs, Harbor jobs and CSV files are read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TrialOutcome:
    """One trial's result. A figure that the source does not give is None."""

    harness: str
    model: str
    task: str
    passed: bool | None
    """None if it is unscored: it broke for a cause outside the pair."""
    cost_usd: float | None = None
    cost_is_partial: bool = False
    """Whether more was spent than `cost_usd`, by an unknown amount."""
    duration_s: float | None = None
    steps: int | None = None
    peak_mb: float | None = None
    slowdown: float | None = None
    findings: Mapping[str, bool] = field(default_factory=dict)
    """Each kind of fault that an audit could judge, and whether it found one."""
    conditions: tuple[str, ...] = ()
    """What sets it apart from a plain trial, such as admission. Trials that differ here are never pooled."""
    scripted: bool = False
    unscored_because: str = ""

    @property
    def pair(self) -> tuple[str, str, tuple[str, ...], bool]:
        return self.harness, self.model, self.conditions, self.scripted


@dataclass
class LoadedTrials:
    """Trials, with notes for the user on how their sources were read."""

    outcomes: list[TrialOutcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
