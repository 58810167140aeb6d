"""The standings of runs of episodes, and the sentences that sum them up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from statistics import fmean
from typing import Any

from peakbench.episodes.metrics import CAUSES
from peakbench.episodes.policies import INFORMED
from peakbench.episodes.results import EpisodeResults, EpisodeRow
from peakbench.evaluation.results import AgentResults
from peakbench.report.metrics import EPISODES, Metric
from peakbench.report.standing import BaseStanding, Spending, rank, ranked
from peakbench.report.table import MAX_LISTED_REASONS, MAX_REASON_LENGTH
from peakbench.statistics import fewest_workflows
from peakbench.workflow.wording import counted, listed

FAILURE_COSTS_S = (0, 10, 60)
CAUSE_NAMES = dict(zip(CAUSES, ("failures", "idle capacity", "start-ups", "contention"), strict=True))


class EpisodeStanding(BaseStanding[EpisodeResults, EpisodeRow]):
    """One agent, over all its episodes."""

    @property
    def metrics(self) -> Mapping[str, Metric]:
        return EPISODES

    @property
    def main_metric(self) -> str:
        return "score"

    @property
    def lost_s(self) -> dict[str, float]:
        """The mean cost above informed's, by cause, over the episodes that it finished."""
        parts = [row.lost_s for row in self.rows if row.lost_s]
        return {cause: fmean(one[cause] for one in parts) for cause in CAUSES if parts}

    def score_at(self, failure_cost_s: float) -> float:
        return fmean(score.score for row in self.rows if (score := row.score_at(failure_cost_s)))

    def in_family(self, family: str) -> "EpisodeStanding":
        rows = [row for row in self.rows if row.episode.family == family]
        return EpisodeStanding(self.results, self.agent, self.setting, rows)


def episode_standings(
    results: EpisodeResults, agents: Iterable[AgentResults[EpisodeRow]]
) -> list[EpisodeStanding]:
    setting = "real" if results.real else "simulated"
    return [EpisodeStanding(results, agent, setting, agent.rows, listed=True) for agent in agents]


class EpisodeSummary:
    """The standings of one or more runs of episodes, in the leaderboard's order."""

    def __init__(self, results: EpisodeResults) -> None:
        self.results = results
        self.standings = rank(episode_standings(results, results.with_references))
        self.board = ranked(self.standings)
        self.episodes = list({results.key(row): row.episode for row in results.rows}.values())
        self.families = list(dict.fromkeys(filter(None, (episode.family for episode in self.episodes))))
        self.spending = [Spending.of(one.label, one.agent.replies) for one in self.standings if one.is_paid]

    def answer(self) -> list[str]:
        """Says who is best, and how sure that is. The first sentence stands alone as a title."""
        rivals = [one for one in self.board if one.agent.name != INFORMED]
        own = [one for one in rivals if not one.agent.reference]
        count, how = counted(len(self.episodes), "episode"), "real" if self.results.real else "simulated"
        if not (best := next(iter([one for one in own if not one.is_baseline] or own or self.board), None)):
            return [f"No agent has a score on all {count} yet."]
        if best.agent.reference:
            names = [one.label for one in self.standings if not one.agent.reference]
            return [f"Some episodes are unscored for {listed(names, 6)}. The reasons are given below."]
        sentences = [
            f"{best.label} scores {best.figure('score')} on {count.replace(' ', f' {how} ')}, "
            "where 1 is a scheduler that knows every cost."
        ]
        others = [one for one in rivals if one is not best]
        relations = {
            "ahead of": [one.label for one in others if one.label in best.ahead_of],
            "behind": [one.label for one in others if best.label in one.ahead_of],
        }
        if found := [f"{relation} {listed(names, 6)}" for relation, names in relations.items() if names]:
            sentences.append(f"A paired test puts it {', and '.join(found)}.")
        if tied := [one.label for one in others if one.label in best.tied_with]:
            needed = fewest_workflows(len(self.board))
            sentences.append(
                f"A paired test needs at least {needed} episodes to tell so many agents apart."
                if len(self.episodes) < needed
                else f"The test cannot tell it from {listed(tied, 6)}."
            )
        if (lost := best.lost_s) and max(lost.values()) >= 0.05:
            cause = max(lost, key=lost.__getitem__)
            sentences.append(f"It loses most to {CAUSE_NAMES[cause]}: {lost[cause]:.1f} s for each workflow.")
        return sentences

    def caveats(self) -> Iterator[str]:
        """Lists the commonest reasons for unscored episodes, unfinished ones, and mistakes in answers."""
        counts: Counter[tuple[str, str]] = Counter()
        warned: dict[str, str] = {}
        for row in self.results.rows:
            if row.score is None:
                counts[row.agent, f"unscored, because {row.unscored_because[:MAX_REASON_LENGTH]}"] += 1
            elif row.play and not row.score.finished:
                counts[row.agent, f"{row.play.ending}, for a score of 0"] += 1
            if row.play and row.play.warnings:
                first = warned.setdefault(row.agent, row.play.warnings[0][:MAX_REASON_LENGTH])
                counts[row.agent, f"with a mistake in an answer, such as: {first}"] += 1
        for (agent, words), count in counts.most_common(2 * MAX_LISTED_REASONS):
            yield f"{agent}: {counted(count, 'episode')} {words}"

    def to_data(self) -> dict[str, Any]:
        return {
            "format": 1,
            "real": self.results.real,
            "runs": [
                {"folder": str(run.folder), "informed_version": run.manifest().informed_version}
                for run in self.results.runs
            ],
            "answer": self.answer(),
            "unscored": len(self.results.unscored),
            "episodes": [self._standing_data(one) for one in self.standings],
            "spending": list(map(asdict, self.spending)),
        }

    def _standing_data(self, one: EpisodeStanding) -> dict[str, Any]:
        scores = {family: one.in_family(family).score for family in self.families}
        return one.to_data() | {
            "lost_s": one.lost_s,
            "families": {family: score and asdict(score) for family, score in scores.items()},
            "score_by_failure_cost_s": {
                str(price): one.score_at(price) for price in FAILURE_COSTS_S if one.scored
            },
        }
