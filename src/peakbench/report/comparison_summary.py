"""What a comparison of pairs shows, in sentences and in a terminal."""

from collections import Counter
from collections.abc import Iterator

from peakbench.compare.comparison import Comparison, PairGroup
from peakbench.compare.live_runs import ADMISSION
from peakbench.compare.pair import Pair
from peakbench.core.errors import first_few
from peakbench.report.comparison_tables import comparison_tables, dollars
from peakbench.report.terminal import console, say, show, text

_MOST_NAMED = 3
_FEWEST_TASKS = 6  # Five differences all have one sign by chance in 2 of 32 cases, which is over 5%.


def sentences(comparison: Comparison) -> list[str]:
    said = [_verdict(contest) for contest in comparison.contests]
    said += [*_costs(comparison), *_overloads(comparison)]
    if any(pair.scripted for pair in comparison.pairs):
        said.append(
            "A scripted model plays a known solution: it shows the harness's work, and no model's skill."
        )
    return said


def caveats(comparison: Comparison) -> list[str]:
    reasons = Counter(
        (comparison.name(pair), one.unscored_because[:300])
        for pair in comparison.pairs
        for one in pair.outcomes
        if one.passed is None
    )
    said = [f"{name}: {count:,} unscored: {why}" for (name, why), count in reasons.most_common(5)]
    if any(not frontier.tasks for frontier in comparison.frontiers):
        said.append("There is no frontier for pairs that have no task in common to all; compare fewer.")
    return [*said, *comparison.notes]


def show_comparison(comparison: Comparison, brief: bool = False) -> None:
    console().print(text("\n".join(sentences(comparison)) + "\n", "bold"), soft_wrap=True)
    for table in () if brief else comparison_tables(comparison):
        show(table)
    for line in caveats(comparison):
        say(line)


def _verdict(contest: PairGroup) -> str:
    pairs, first = contest.pairs, contest.pairs[0]
    fixed = "the scripted model" if contest.fixed == "scripted" else contest.fixed
    opening = f"{'With' if contest.varied == 'harness' else 'In'} {fixed}"
    if len(pairs) == 1:
        return f"{opening}, {contest.name(first)} passed {first.passed:,} of {len(first.scored):,} trials."
    others = _entrants(contest)
    rates = sorted(pair.pass_rate.mean for pair in pairs if pair.pass_rate)
    if not rates:
        return f"{opening}, none of the {others} has a scored trial."
    spread = (
        f"{rates[0]:.0%}" if f"{rates[0]:.0%}" == f"{rates[-1]:.0%}" else f"{rates[0]:.0%} to {rates[-1]:.0%}"
    )
    said = f"{opening}, {others} pass {spread} of their trials"
    if contest.winner:
        return f"{said}, and a paired test finds {contest.name(contest.winner)} the best."
    if not contest.leads:
        few = max(len(pair.tasks) for pair in pairs) < _FEWEST_TASKS
        cause = f"needs {_FEWEST_TASKS} different tasks at least" if few else "tells none apart"
        return f"{said}. No winner: a paired test {cause}."
    beaten = list(dict.fromkeys(contest.name(lower) for _, lower in contest.leads))
    return f"{said}. No single winner, but a paired test finds {first_few(beaten, _MOST_NAMED)} behind."


def _entrants(contest: PairGroup) -> str:
    """With admission or an interruption, a harness is in the contest again but is no further harness."""
    count, harnesses = len(contest.pairs), {pair.harness for pair in contest.pairs}
    if contest.varied == "model":
        return f"{count:,} models"
    named = f"{len(harnesses):,} harnesses" if len(harnesses) > 1 else contest.pairs[0].harness
    return named if len(harnesses) == count else f"{count:,} set-ups of {named}"


def _overloads(comparison: Comparison) -> Iterator[str]:
    for admission, how in ((False, "Without admission"), (True, "With admission")):
        judged = [
            one.findings["overload"]
            for pair in comparison.pairs
            for one in pair.scored
            if "overload" in one.findings and (ADMISSION in pair.conditions) == admission
        ]
        if judged:
            yield f"{how}, {sum(judged):,} of {len(judged):,} trials overloaded memory or a quota."


def _costs(comparison: Comparison) -> Iterator[str]:
    def cost(pair: Pair) -> str:
        bound = "at least " if pair.cost_coverage < 1 else ""
        return f"{bound}{dollars(pair.cost_per_success_usd)} ({comparison.name(pair)})"

    for frontier in comparison.frontiers:
        priced = sorted(
            (pair for pair in frontier.pairs if pair.cost_per_success_usd is not None),
            key=lambda pair: pair.cost_per_success_usd or 0,
        )
        if len({dollars(pair.cost_per_success_usd) for pair in priced}) > 1:
            yield f"A success costs from {cost(priced[0])} to {cost(priced[-1])}."
