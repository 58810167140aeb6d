"""The same model across harnesses, and the same harness across models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from peakbench.compare.frontier import Frontier, frontiers
from peakbench.compare.outcome import TrialOutcome
from peakbench.compare.pair import Pair, pairs_of
from peakbench.compare.sources import Sources
from peakbench.core.errors import InputError
from peakbench.live.store import LiveRun
from peakbench.statistics import clear_leads


@dataclass(frozen=True)
class PairGroup:
    """Pairs that differ in one part."""

    varied: Literal["harness", "model"]
    pairs: Sequence[Pair]

    @property
    def fixed(self) -> str:
        return self.pairs[0].model_label if self.varied == "harness" else self.pairs[0].harness_label

    def name(self, pair: Pair) -> str:
        return pair.harness_label if self.varied == "harness" else pair.model_label

    @cached_property
    def leads(self) -> list[tuple[Pair, Pair]]:
        """Each (higher, lower) that a paired test of passes tells apart, on the tasks that both have."""
        found = clear_leads([pair.by_task for pair in self.pairs])
        return [(self.pairs[higher], self.pairs[lower]) for higher, lower in sorted(found)]

    def behind(self, pair: Pair) -> list[Pair]:
        return [lower for higher, lower in self.leads if higher is pair]

    @property
    def winner(self) -> Pair | None:
        """Only one that is ahead of every other."""
        others = len(self.pairs) - 1
        return next((pair for pair in self.pairs if others and len(self.behind(pair)) == others), None)


class Comparison:
    def __init__(
        self, outcomes: Iterable[TrialOutcome], notes: Sequence[str] = (), live_runs: Sequence[LiveRun] = ()
    ) -> None:
        self.pairs = pairs_of(outcomes)
        self.notes, self.live_runs = notes, live_runs

    @classmethod
    def of(cls, sources: Sources) -> "Comparison":
        reading = sources.read()
        if not reading.outcomes:
            raise InputError(
                "; ".join(["no trial has finished yet, so there is nothing to compare", *reading.notes])
            )
        return cls(reading.outcomes, reading.notes, sources.live_runs)

    def name(self, pair: Pair) -> str:
        """With only the parts in which the pairs differ."""
        if len({one.model_label for one in self.pairs}) == 1:
            return pair.harness_label
        if len({one.harness_label for one in self.pairs}) == 1:
            return pair.model_label
        return f"{pair.model_label} in {pair.harness_label}"

    def is_ahead(self, pair: Pair, other: Pair) -> bool:
        """By their contest's test. Two that differ in both parts are tested among all the pairs."""
        shared = [one for one in self.contests if pair in one.pairs and other in one.pairs]
        return other in (shared[0] if shared else self._everyone).behind(pair)

    @cached_property
    def _everyone(self) -> PairGroup:
        return PairGroup("harness", self.pairs)

    @cached_property
    def contests(self) -> list[PairGroup]:
        """Every pair is in one at least. A script is no model, so it is not ranked among models."""
        by_model: dict[object, list[Pair]] = {}
        by_harness: dict[object, list[Pair]] = {}
        for pair in self.pairs:
            by_model.setdefault((pair.model, pair.scripted), []).append(pair)
            by_harness.setdefault((pair.harness, pair.conditions, pair.scripted), []).append(pair)
        of_models = [PairGroup("model", pairs) for pairs in by_harness.values() if len(pairs) > 1]
        shown = {pair for contest in of_models for pair in contest.pairs}
        kept = [pairs for pairs in by_model.values() if len(pairs) > 1 or pairs[0] not in shown]
        return [*(PairGroup("harness", pairs) for pairs in kept), *of_models]

    @cached_property
    def frontiers(self) -> list[Frontier]:
        return frontiers(self.pairs)

    @property
    def unscored(self) -> int:
        return sum(pair.unscored for pair in self.pairs)

    def to_data(self) -> list[dict[str, Any]]:
        steps = {step.point.pair: step for frontier in self.frontiers for step in frontier.steps}
        plotted = {point.pair for frontier in self.frontiers for point in frontier.points}
        return [
            pair.to_data()
            | {
                "ahead_of": [
                    {"harness": lower.harness, "model": lower.model, "conditions": list(lower.conditions)}
                    for contest in self.contests
                    for lower in contest.behind(pair)
                ],
                "on_frontier": pair in steps if pair in plotted else None,
                "one_more_success_usd": steps[pair].price_usd if pair in steps else None,
            }
            for pair in self.pairs
        ]
