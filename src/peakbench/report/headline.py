"""The report's first sentences: who is best, how sure that is, and what the baselines are."""

from collections import Counter
from collections.abc import Iterator, Sequence

from peakbench.evaluation.settings import POLICY
from peakbench.report.standing import ranked
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import MAX_REASON_LENGTH
from peakbench.scheduling.policies import OPTIMAL
from peakbench.statistics import fewest_workflows
from peakbench.workflow.wording import counted, listed

MAX_LISTED_AGENTS = 4
_WHAT_IT_WAS_TOLD = {
    POLICY: "",
    "blind": " when told nothing of resources",
    "rasc": " when told the capacity and each step's cost",
    "history": " when told only what each tool cost elsewhere",
}
_BASELINES = {
    "asap": "starting everything at once (asap)",
    "serial": "one step at a time (serial)",
    "critical-path": "the longest chain first (critical-path)",
    OPTIMAL: "the best schedule found (optimal)",
}


def answer(summary: Summary) -> list[str]:
    """Return the sentences. The first stands alone as a title, and is never about an incomplete agent."""
    standings = [*summary.scheduling, *summary.planning]
    if not any(one.scored for one in standings if not one.agent.reference):
        return ["No case has been scored yet.", *_unranked(standings)]
    schedulers, planners = _contenders(summary.scheduling), _contenders(summary.planning)
    sentences: list[str] = []
    planning: list[str] = []
    if any(not one.agent.reference for one in summary.scheduling):
        sentences += _verdict(schedulers, summary.scheduling) if schedulers else [_none_ranked("schedulers")]
        sentences += _scheduling_baselines(summary, schedulers)
    if any(not one.agent.reference for one in summary.planning):
        if not planners:
            planning.append(_none_ranked("planners"))
        elif not (sentences and all(one.is_baseline for one in planners)):
            planning += _verdict(planners, summary.planning)
        planning += _planning_baselines(summary)
    sentences += [" ".join(planning)] if sentences else planning
    return list(filter(None, [*sentences, *_unranked(standings)]))


def _none_ranked(agents: str) -> str:
    return f"None of the run's {agents} is ranked, since none has a score on every case."


def _cannot_tell(one: Standing, others: str, board: Sequence[Standing]) -> str:
    """Word a test that found no lead, with the reason if the sample allowed none."""
    needed = fewest_workflows(len(ranked(board)))
    if len({row.workflow.id for row in one.rows}) < needed:
        return f"needs {needed} workflows at least to tell {one.agent.name} from {others}, whatever the gap"
    return f"cannot tell {one.agent.name} from {others}"


def _unranked(standings: Sequence[Standing]) -> Iterator[str]:
    """Say who lacks scores, how many, and the commonest reason."""
    if not (apart := [one for one in standings if one.listed and not one.rank]):
        return
    counts = [f"{one.agent.name} ({one.setting}) has {one.coverage}" for one in apart]
    reasons = Counter(row.unscored_because for one in apart for row in one.rows if row.score is None)
    why = [f"Most often, {reason[:MAX_REASON_LENGTH].rstrip('.')}." for reason, _ in reasons.most_common(1)]
    yield " ".join([f"Not ranked, for lack of scored cases: {listed(counts, MAX_LISTED_AGENTS)}.", *why])


def _contenders(standings: Sequence[Standing]) -> list[Standing]:
    """Return those who compete, best first: the user's own agents if any, and all in one setting."""
    named = [one for one in ranked(standings) if not one.agent.reference]
    own = [one for one in named if not one.is_baseline]
    field = own or [one for one in named if one.agent.name != OPTIMAL] or named
    settings = [one.setting for one in field]
    setting = max(settings, key=lambda name: (settings.count(name), name == "rasc"), default=None)
    return [one for one in field if one.setting == setting]


def _verdict(contenders: Sequence[Standing], board: Sequence[Standing]) -> Iterator[str]:
    """Say who has the best score, then how sure that is. Only the paired test makes a winner."""
    first, *others = contenders
    name, score = first.agent.name, first.figure(first.main_metric).brief
    if first.setting == "plan":
        noun, has = "planner", f"an edge F1 of {score}"
    else:
        noun = "rule" if first.is_baseline else "scheduler"
        has = f"{score} solved" + _WHAT_IT_WAS_TOLD.get(first.setting, f" in the setting {first.setting}")
    close = [one.agent.name for one in others if one.label not in first.ahead_of]
    if close:
        level = "shares" if others[0].rank == first.rank else "has"
        yield f"No clear best {noun}: {name} {level} the top score, {has}."
        test = f", and a paired test {_cannot_tell(first, listed(close, MAX_LISTED_AGENTS), board)}"
    elif others:
        yield f"{name} is the best {noun}, with {has}."
        test = f", and a paired test finds {name} ahead of every other"
    else:
        yield f"{name} has {has}."
        test = ""
    workflows = counted(len({row.workflow.id for row in first.rows}), "workflow")
    if score.low is None or score.high is None:
        yield f"That rests on {workflows}, too few for an interval or a test."
    else:
        style = first.metrics[first.main_metric].style
        yield f"Over {workflows}, the 95% interval is {score.low:{style}} to {score.high:{style}}{test}."


def _scheduling_baselines(summary: Summary, contenders: Sequence[Standing]) -> Iterator[str]:
    """Say what the usual baselines are and score, and where the best of the user's agents stands."""
    found = {one.agent.name: one for one in ranked(summary.scheduling) if one.setting == POLICY}
    solved = {name: one.figure("headline").brief for name, one in found.items()}
    scores = [f"{solved[name]} for {rule}" for name, rule in _BASELINES.items() if name in found]
    if scores:
        yield f"The baselines are fixed rules that read the true figures. Solved is {listed(scores)}."
    if (rule := found.get("critical-path")) and contenders and not (best := contenders[0]).is_baseline:
        if rule.label in best.tied_with:
            yield f"A paired test {_cannot_tell(best, 'critical-path', summary.scheduling)}."
        else:
            side = "ahead of" if rule.label in best.ahead_of else "behind"
            yield f"A paired test finds {best.agent.name} {side} critical-path."


def _planning_baselines(summary: Summary) -> Iterator[str]:
    if rules := [one for one in ranked(summary.planning) if one.is_baseline]:
        best = rules[0].figure("edge_f1").brief
        yield f"The planning baselines guess the graph by fixed rules, for an edge F1 of {best} at most."
