"""The scored rows of one or more runs of episodes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from peakbench.core.errors import InputError
from peakbench.core.storage import distinct
from peakbench.episodes.episode import Episode
from peakbench.episodes.metrics import CAUSES, EpisodeScore, cost_by_cause, cost_s, score_of
from peakbench.episodes.policies import INFORMED
from peakbench.episodes.record import Play
from peakbench.episodes.store import EpisodeRun, PlayKey
from peakbench.evaluation.manifest import AgentRecord
from peakbench.evaluation.results import AgentResults
from peakbench.evaluation.store import Reply
from peakbench.statistics import Key

_NOT_PLAYED = {"answers": "it waits for its player's next turn; see `peakbench play`"}


@dataclass(eq=False)
class EpisodeCase:
    """An episode, with informed's simulated play of it."""

    episode: Episode
    fingerprint: str
    informed: Play | None

    @cached_property
    def informed_by_cause(self) -> dict[str, float]:
        return cost_by_cause(self.episode, self.informed) if self.informed else {}


@dataclass(eq=False)
class EpisodeRow:
    """One agent in one episode."""

    agent: str
    case: EpisodeCase
    play: Play | None
    unscored_because: str = ""
    twin: Play | None = None
    """For a real play, the same scheduler's simulated one."""
    replies: Sequence[Reply] = field(default_factory=list)

    @property
    def episode(self) -> Episode:
        return self.case.episode

    @cached_property
    def score(self) -> EpisodeScore | None:
        return self.score_at(None)

    def score_at(self, failure_cost_s: float | None) -> EpisodeScore | None:
        """The score of the same play, had a failure cost so much."""
        if self.unscored_because or not (self.play and self.case.informed):
            return None
        return score_of(self.episode, self.play, self.case.informed, failure_cost_s)

    @cached_property
    def lost_s(self) -> dict[str, float] | None:
        """What it cost more than informed, by cause. None unless it finished."""
        if not (self.play and self.score and self.score.finished):
            return None
        own = cost_by_cause(self.episode, self.play)
        return {cause: round(own[cause] - self.case.informed_by_cause[cause], 3) + 0 for cause in CAUSES}

    def to_data(self) -> dict[str, Any]:
        score, play, informed = self.score, self.play, self.case.informed
        data = {
            "agent": self.agent,
            "episode": self.episode.id,
            "family": self.episode.family,
            "status": "scored" if score else "unscored",
            "real": bool(play and play.real),
            "ending": play and play.ending,
            "reason": self.unscored_because or None,
            **{name: getattr(score, name, None) for name in ("score", "cost_s", "failures", "turns")},
            "informed_cost_s": informed and cost_s(self.episode, informed),
            "lost_s": self.lost_s,
            "warnings": play.warnings if play else [],
        }
        if self.twin:
            data |= {
                "simulated_cost_s": cost_s(self.episode, self.twin),
                "simulated_failures": self.twin.failures,
            }
        if self.replies:
            costs = [reply.cost_usd for reply in self.replies]
            data["cost_usd"] = None if None in costs else sum(filter(None, costs))
        return data


class EpisodeResults:
    """The rows of one or more runs, by agent. A policy that several runs hold is shown once."""

    def __init__(self) -> None:
        self.runs: list[EpisodeRun] = []
        self.with_references: list[AgentResults[EpisodeRow]] = []
        self.real = False

    @classmethod
    def load(cls, folders: Iterable[Path]) -> Self:
        results = cls()
        for run in map(EpisodeRun, distinct(folders)):
            results.add(run, run.episodes().values(), run.plays())
        return results

    @property
    def agents(self) -> list[AgentResults[EpisodeRow]]:
        return [agent for agent in self.with_references if not agent.reference]

    @property
    def rows(self) -> list[EpisodeRow]:
        return [row for agent in self.agents for row in agent.rows]

    @property
    def unscored(self) -> list[EpisodeRow]:
        return [row for row in self.rows if row.score is None]

    def key(self, row: EpisodeRow) -> Key:
        """Identifies a row's episode across runs."""
        return Key(row.episode.id, row.case.fingerprint)

    def add(self, run: EpisodeRun, episodes: Iterable[Episode], plays: Mapping[PlayKey, Play]) -> None:
        manifest, replies = run.manifest(), run.replies()
        if self.runs and _yardstick(run) != _yardstick(self.runs[0]):
            cause = "one is real and one simulated, or they were played under different versions of the rules"
            raise InputError(f"{self.runs[0].folder} and {run.folder} cannot be ranked together: {cause}")
        self.runs.append(run)
        self.real = manifest.real
        cases = [
            EpisodeCase(one, manifest.fingerprints[one.id], plays.get((INFORMED, one.id, False)))
            for one in episodes
        ]
        references = [AgentRecord(name=name, kind="baseline") for name in manifest.references]
        for record in (*manifest.agents, *references):
            rows = []
            for case in cases:
                key = record.name, case.episode.id
                play, twin = plays.get((*key, self.real)), plays.get((*key, False)) if self.real else None
                reason = (
                    _NOT_PLAYED.get(record.kind, "it has not been played yet") if not play else play.error
                )
                rows.append(EpisodeRow(record.name, case, play, reason or "", twin, replies.get(key, ())))
            self._merge(AgentResults(record.name, record, record in references, rows), run)

    def _merge(self, new: AgentResults[EpisodeRow], run: EpisodeRun) -> None:
        """Joins an agent to its namesake, unless an episode would count twice or they are not the same."""
        new.folders, new.replies = [str(run.folder)], [reply for row in new.rows for reply in row.replies]
        namesakes = [agent for agent in self.with_references if agent.record.name == new.name]
        for known in namesakes:
            have = set(map(self.key, known.rows))
            added = [row for row in new.rows if self.key(row) not in have]
            is_policy = new.record.kind == "baseline" and not self.real
            is_same = known.record == new.record or known.reference or new.reference
            if is_same and (is_policy or len(added) == len(new.rows)):
                known.rows, known.replies = known.rows + added, known.replies + new.replies
                known.reference &= new.reference
                return
        self.with_references.append(new)
        for agent in (*namesakes, new) if namesakes else ():
            agent.name = f"{agent.record.name} ({agent.folders[0]})"
            for row in agent.rows:
                row.agent = agent.name


def _yardstick(run: EpisodeRun) -> tuple[bool, int, int]:
    manifest = run.manifest()
    return manifest.real, manifest.rules_version, manifest.informed_version
