"""What a comparison of pairs shows, in sentences and in a terminal."""

from collections import Counter
from collections.abc import Iterator

from peakbench.compare.comparison import Comparison, PairGroup
from peakbench.compare.live_runs import ADMISSION
from peakbench.compare.pair import Pair
from peakbench.report.comparison_tables import comparison_tables
from peakbench.report.table import MAX_LISTED_REASONS, MAX_REASON_LENGTH, dollars, number
from peakbench.report.terminal import say_lines, show
from peakbench.statistics import fewest_workflows
from peakbench.workflow.wording import counted, listed

MAX_LISTED_PAIRS = 3


def sentences(comparison: Comparison) -> list[str]:
    """Say who is best in each group of rivals, and how sure that is. The first stands alone as a title."""
    said = []
    if not comparison.rivals:
        said.append("No pair is ranked, since none has a score for every trial.")
    elif comparison.rivals[0].pairs[0].scripted and not all(pair.scripted for pair in comparison.pairs):
        said.append("No real model is ranked, since none has a score for every trial.")
    for group in comparison.rivals:
        first, *rest = _verdict(group if len(group.contests) > 1 else group.contests[0])
        tasks = f"{name.capitalize()}: " if (name := comparison.task_set_name(group)) else ""
        own = [tasks + first, *rest, *_costs(comparison, group), " ".join(_overloads(group))]
        said += filter(None, own) if group is comparison.rivals[0] else [" ".join(own).strip()]
    if any(map(comparison.task_set_name, comparison.rivals)):
        said.append("Pairs that ran different tasks are not compared with each other.")
    if unranked := [f"{comparison.name(pair)} ({_lack(comparison, pair)})" for pair in comparison.incomplete]:
        said.append(f"Not ranked: {listed(unranked, MAX_LISTED_PAIRS)}.")
    if any(pair.scripted for pair in comparison.pairs):
        said.append("A scripted model plays a known solution: it shows the harness's work, not a model's.")
    return said


def caveats(comparison: Comparison) -> list[str]:
    """List the commonest reasons for unscored trials, then the notes on how the sources were read."""
    reasons = Counter(
        (comparison.name(pair), one.unscored_because[:MAX_REASON_LENGTH])
        for pair in comparison.pairs
        for one in pair.outcomes
        if one.passed is None
    ).most_common(MAX_LISTED_REASONS)
    return [*(f"{name}: {count:,} unscored: {why}" for (name, why), count in reasons), *comparison.notes]


def show_comparison(comparison: Comparison, brief: bool = False) -> None:
    say_lines([*sentences(comparison), ""], "bold")
    for table in () if brief else comparison_tables(comparison):
        show(table)
    say_lines(caveats(comparison))


def _verdict(group: PairGroup) -> Iterator[str]:
    """Say who is best, then how sure that is. Only the paired test makes a winner."""
    first, *others = group.pairs
    name, fixed = group.name(first), "the scripted model" if group.fixed == "scripted" else group.fixed
    opening = {"harness": f"With {fixed}, ", "model": f"In {fixed}, ", "both": ""}[group.varied]
    passed = f"passed {first.passed:,} of {counted(len(first.scored), 'trial')}"
    rate = first.pass_rate
    interval = f" (95% interval: {rate.low:.0%} to {rate.high:.0%})" if rate and rate.low is not None else ""
    if not others:
        yield f"{opening}{name} {passed}{interval}."
    elif group.winner:
        yield f"{opening}{name} is the best of {_entrants(group)}."
        yield f"It {passed}{interval}, and a paired test finds it ahead of every other."
    else:
        rates = " to ".join(dict.fromkeys(number(pair.rate, ".0%").text for pair in (others[-1], first)))
        spread = f"{opening}{_entrants(group)} pass {rates} of their trials"
        if len(first.tasks) < (needed := fewest_workflows(len(group.pairs))):
            yield f"{spread}. No winner: a paired test needs {needed} different tasks at least."
            return
        close = [group.name(pair) for pair in others if pair not in group.behind(first)]
        yield f"{spread}. No winner."
        test = f"a paired test cannot tell it from {listed(close, MAX_LISTED_PAIRS)}"
        yield f"{name} {passed}{interval}, but {test}."
        if beaten := [group.name(pair) for pair in others if any(pair is low for _, low in group.leads)]:
            yield f"The test does find {listed(beaten, MAX_LISTED_PAIRS)} behind."


def _entrants(group: PairGroup) -> str:
    """Count the entrants. With admission or an interruption, a harness enters again as another set-up."""
    count, harnesses = len(group.pairs), {pair.harness for pair in group.pairs}
    if group.varied != "harness":
        kind = "models" if group.varied == "model" else "pairs of a model and a harness"
        return f"{count:,} {kind}"
    named = f"{len(harnesses):,} harnesses" if len(harnesses) > 1 else group.pairs[0].harness
    return named if len(harnesses) == count else f"{count:,} set-ups of {named}"


def _lack(comparison: Comparison, pair: Pair) -> str:
    if missing := comparison.missing_tasks[pair]:
        return f"{len(pair.tasks):,} of {len(pair.tasks_tried) + missing:,} tasks scored"
    return f"{len(pair.scored):,} of {counted(len(pair.outcomes), 'trial')} scored"


def _overloads(group: PairGroup) -> Iterator[str]:
    for admission, how in ((False, "Without admission"), (True, "With admission")):
        judged = [
            one.findings["overload"]
            for pair in group.pairs
            for one in pair.scored
            if "overload" in one.findings and (ADMISSION in pair.conditions) == admission
        ]
        if judged:
            yield f"{how}, {sum(judged):,} of {counted(len(judged), 'trial')} overloaded memory or a quota."


def _costs(comparison: Comparison, group: PairGroup) -> Iterator[str]:
    def cost(pair: Pair) -> str:
        return f"{dollars(pair.cost_per_success_usd, pair.cost_coverage < 1)} ({comparison.name(pair)})"

    priced = [pair for pair in group.pairs if pair.cost_per_success_usd is not None]
    priced.sort(key=lambda pair: pair.cost_per_success_usd or 0)
    if len({dollars(pair.cost_per_success_usd).text for pair in priced}) > 1:
        yield f"A success costs from {cost(priced[0])} to {cost(priced[-1])}."
