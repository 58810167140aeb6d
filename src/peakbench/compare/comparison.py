"""Which pairs of a model and a harness are rivals, and which of them are clearly ahead."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from peakbench.compare.pair import Pair, TrialOutcome, pairs_of
from peakbench.compare.sources import Sources
from peakbench.core.errors import InputError
from peakbench.core.grouping import grouped
from peakbench.live.store import LiveRun
from peakbench.statistics import clear_leads
from peakbench.workflow.wording import counted


@dataclass(frozen=True, eq=False)
class PairGroup:
    """Pairs that ran the same tasks, best first, and the part in which they differ."""

    varied: Literal["harness", "model", "both"]
    pairs: Sequence[Pair]
    leads: frozenset[tuple[Pair, Pair]]
    """Each (higher, lower) of these pairs that the paired test tells apart."""

    @property
    def fixed(self) -> str:
        """The name of the part that they share."""
        return self.pairs[0].model_label if self.varied == "harness" else self.pairs[0].harness_label

    def name(self, pair: Pair) -> str:
        return {"harness": pair.harness_label, "model": pair.model_label, "both": pair.label}[self.varied]

    def behind(self, pair: Pair) -> list[Pair]:
        return [other for other in self.pairs if (pair, other) in self.leads]

    @property
    def winner(self) -> Pair | None:
        """The first pair, if it is clearly ahead of every other."""
        first, *others = self.pairs
        return first if others and self.behind(first) == others else None

    @cached_property
    def contests(self) -> list["PairGroup"]:
        """One model across harnesses, then one harness across models. Every pair is in one at least."""
        by_harness = grouped(self.pairs, lambda pair: pair.harness_label).values()
        of_models = [self._part("model", pairs) for pairs in by_harness if len(pairs) > 1]
        shown = {pair for contest in of_models for pair in contest.pairs}
        by_model = grouped(self.pairs, lambda pair: pair.model).values()
        kept = [pairs for pairs in by_model if len(pairs) > 1 or pairs[0] not in shown]
        return [*(self._part("harness", pairs) for pairs in kept), *of_models]

    @cached_property
    def priced(self) -> list[Pair]:
        """The pairs with a known cost, cheapest first; none unless there are two and one spent money."""
        priced = [pair for pair in self.pairs if pair.spent_usd is not None]
        priced.sort(key=lambda pair: (pair.task_cost_usd, -pair.task_rate))
        return priced if len(priced) > 1 and any(pair.spent_usd for pair in priced) else []

    @cached_property
    def frontier(self) -> dict[Pair, Pair | None]:
        """The pairs that no other beats in both cost and success, each with the next cheaper of them.

        A pair whose cost is only a lower bound beats no other.
        """
        frontier: dict[Pair, Pair | None] = {}
        for pair in self.priced:
            rate, cost = pair.task_rate, pair.task_cost_usd
            known = [(one.task_rate, one.task_cost_usd) for one in frontier if one.cost_coverage == 1]
            if not any(point[0] >= rate and point != (rate, cost) for point in known):
                frontier[pair] = next((one for one in reversed(frontier) if one.task_rate < rate), None)
        return frontier

    def one_more_success_usd(self, pair: Pair) -> float | None:
        """Return the added cost over the added successes, on moving up the frontier to this pair."""
        if (cheaper := self.frontier.get(pair)) is None:
            return None
        return (pair.task_cost_usd - cheaper.task_cost_usd) / (pair.task_rate - cheaper.task_rate)

    def _part(self, varied: Literal["harness", "model"], pairs: Sequence[Pair]) -> "PairGroup":
        return PairGroup(varied, pairs, frozenset(lead for lead in self.leads if set(lead) <= set(pairs)))


class Comparison:
    """All the pairs of some trials, sorted into groups of rivals and those that are incomplete.

    Rivals have a score for every trial, ran the same tasks, and are all real or all scripted. Real groups
    come first, then those with more tasks. No test, table or chart crosses from one group to another.
    """

    def __init__(
        self, outcomes: Iterable[TrialOutcome], notes: Sequence[str] = (), live_runs: Sequence[LiveRun] = ()
    ) -> None:
        self.notes, self.live_runs = notes, live_runs
        pairs = sorted(pairs_of(outcomes), key=lambda pair: (pair.scripted, -len(pair.tasks_tried)))
        self.missing_tasks = {pair: _missing_tasks(pair, pairs) for pair in pairs}
        self.incomplete = [pair for pair in pairs if pair.unscored or self.missing_tasks[pair]]
        complete = [pair for pair in pairs if pair not in self.incomplete]
        self.rivals = list(map(_tested, grouped(complete, lambda pair: (pair.scripted, pair.tasks)).values()))
        self.pairs = [*(pair for group in self.rivals for pair in group.pairs), *self.incomplete]

    @classmethod
    def of(cls, sources: Sources) -> "Comparison":
        loaded = sources.read()
        if not loaded.outcomes:
            cause = "no trial has finished yet, so there is nothing to compare"
            raise InputError("; ".join([cause, *loaded.notes]))
        return cls(loaded.outcomes, loaded.notes, sources.live_runs)

    def name(self, pair: Pair) -> str:
        """Name a pair by only the parts in which the pairs differ."""
        if len({one.model_label for one in self.pairs}) == 1:
            return pair.harness_label
        return pair.model_label if len({one.harness_label for one in self.pairs}) == 1 else pair.label

    def task_set_name(self, group: PairGroup) -> str:
        """Name the group's tasks, as in "task set 2 (10 tasks)". Empty if all groups ran the same."""
        task_sets = list(dict.fromkeys(one.pairs[0].tasks for one in self.rivals))
        tasks = group.pairs[0].tasks
        name = f"task set {task_sets.index(tasks) + 1} ({counted(len(tasks), 'task')})"
        return name if len(task_sets) > 1 else ""

    @property
    def unscored(self) -> int:
        return sum(pair.unscored for pair in self.pairs)

    def to_data(self) -> list[dict[str, Any]]:
        return [pair.to_data() | self._place_data(pair) for pair in self.pairs]

    def _place_data(self, pair: Pair) -> dict[str, Any]:
        group = next((group for group in self.rivals if pair in group.pairs), None)
        return {
            "complete": group is not None,
            "missing_tasks": self.missing_tasks[pair],
            "group": group and self.rivals.index(group) + 1,
            "ahead_of": [
                {"harness": lower.harness, "model": lower.model, "conditions": list(lower.conditions)}
                for lower in (group.behind(pair) if group else ())
            ],
            "on_frontier": pair in group.frontier if group and pair in group.priced else None,
            "one_more_success_usd": group and group.one_more_success_usd(pair),
        }


def _missing_tasks(pair: Pair, pairs: Sequence[Pair]) -> int:
    """Count the tasks that a pair lacks, if it ran only part of another's and so has no rival."""
    others = [other.tasks_tried for other in pairs if other is not pair and other.scripted == pair.scripted]
    if pair.tasks_tried in others:
        return 0
    return max((len(tasks - pair.tasks_tried) for tasks in others if tasks > pair.tasks_tried), default=0)


def _tested(pairs: Sequence[Pair]) -> PairGroup:
    """Test all the rivals as one family, so that more tables do not mean more false winners.

    The test weighs tasks equally and the pass rate weighs trials, so uneven repeats can make them disagree.
    A lead counts only where they agree.
    """
    found = [(pairs[higher], pairs[lower]) for higher, lower in clear_leads([one.by_task for one in pairs])]
    return PairGroup("both", pairs, frozenset((one, other) for one, other in found if one.rate > other.rate))
